"""IR to LLVM's text.

    load self.row       %v7.p = getelementptr i8, ptr %base, i64 88
                        %v7 = load i64, ptr %v7.p, !tbaa !4

Every function takes the base address first and returns a failure code beside its result.
"""

import struct
from collections.abc import Callable

from .ir import CASTS, OUT_OF_MEMORY, UNUSUAL, Access, Atom, Block, Function, Op
from .layout import CONTROL, HEADER, OVERREAD, Layout, Layouts, is_stop
from .library.registry import is_model
from .optimize.facts import Facts

STACK_BYTES, STACK_ITEMS = 1024, 64
"""The most that a buffer takes on the stack."""

_STORAGE = {"b": "i8", "h": "i16", "i": "i32", "q": "i64", "d": "double"}

_PRELUDE = """
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal ptr @allocate(ptr %base, i64 %bytes, i64 %header) alwaysinline nounwind {{
  %top.p = getelementptr i8, ptr %base, i64 {top}
  %limit.p = getelementptr i8, ptr %base, i64 {limit}
  %made = load ptr, ptr %top.p, !tbaa {tag}
  %next = getelementptr i8, ptr %made, i64 %bytes
  %limit = load ptr, ptr %limit.p, !tbaa {tag}
  %fits = icmp ule ptr %next, %limit
  br i1 %fits, label %done, label %full, !prof !0
full:
  store volatile i64 0, ptr %base, !tbaa {tag}
  %end.p = getelementptr i8, ptr %base, i64 {end}
  %end = load ptr, ptr %end.p, !tbaa {tag}
  %spare = icmp ule ptr %next, %end
  br i1 %spare, label %done, label %none
none:
  ret ptr null
done:
  store ptr %next, ptr %top.p, !tbaa {tag}
  store i64 %header, ptr %made, !tbaa {tag}
  %real = icmp ne ptr %made, null
  call void @llvm.assume(i1 %real)
  ret ptr %made
}}
declare void @llvm.assume(i1)

define internal coldcc ptr @regrow(
  ptr %base, i64 %count, ptr %old, i64 %size, i64 %stride, i64 %entry, i1 %pointers
) cold noinline nounwind {{
  %sane = icmp ult i64 %count, 2147483648
  br i1 %sane, label %make, label %none
make:
  %body = mul i64 %count, %stride
  %padded = add i64 %body, 15
  %bytes = and i64 %padded, -8
  %high = shl i64 %count, 32
  %header = or i64 %high, %entry
  %made = call ptr @allocate(ptr %base, i64 %bytes, i64 %header)
  %real = icmp ne ptr %made, null
  br i1 %real, label %fill, label %none
fill:
  %to = getelementptr i8, ptr %made, i64 8
  %from = getelementptr i8, ptr %old, i64 8
  %cleared = select i1 %pointers, i64 %body, i64 0
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %cleared, i1 0)
  %used = mul i64 %size, %stride
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %used, i1 0)
  ret ptr %made
none:
  ret ptr null
}}

!0 = !{{!"branch_weights", i32 4000, i32 1}}
!1 = !{{}}
!2 = !{{!"heap"}}
!3 = !{{i64 0, i64 2147483648}}
"""


def text(functions: list[Function], layouts: Layouts, facts: Facts) -> str:
    """A module in which the first function is `entry`."""
    module = _Module(functions, layouts, facts)
    bodies = [_Writer(module, function).write() for function in functions]
    import os
    if os.environ.get("TWICE"):
        for i, body in enumerate(bodies):
            name = module.names[functions[i]]
            if body.count(name + "(") == 2:
                head, rest = body.split("\n", 1)
                bodies[i] = head + "\n" + rest.replace(name + "(", name + "b(") + "\n" + head.replace(name + "(", name + "b(").replace("nounwind", "nounwind alwaysinline") + "\n" + rest
    words = {name: 8 * at for at, name in enumerate(CONTROL)}
    prelude = _PRELUDE.format(tag=module.tag("control"), **words)
    return "\n".join([prelude, *bodies, *module.declarations.values(), *module.metadata])


class _Module:
    def __init__(self, functions: list[Function], layouts: Layouts, facts: Facts) -> None:
        self.names = {function: f"@f{number}" for number, function in enumerate(functions)}
        self.names[functions[0]] = "@entry"
        self.layouts = layouts
        self.facts = facts
        self.declarations: dict[str, str] = {}
        self.metadata: list[str] = []
        self.tags: dict[object, str] = {}

    def tag(self, key: object) -> str:
        """Accesses with different tags never touch the same memory."""
        if key not in self.tags:
            number = 4 + len(self.metadata)
            self.metadata.append(f'!{number} = !{{!"t{number}", !2, i64 0}}')
            self.metadata.append(f"!{number + 1} = !{{!{number}, !{number}, i64 0}}")
            self.tags[key] = f"!{number + 1}"
        return self.tags[key]

    def table(self, layout: Layout) -> str:
        name, data = f"@table{layout.entry}", self.facts.tables[layout]
        data = bytes(OVERREAD * layout.overread + HEADER) + data + bytes(OVERREAD * layout.overread)
        escaped = "".join(f"\\{byte:02x}" for byte in data)
        self.declarations[name] = f'{name} = private constant [{len(data)} x i8] c"{escaped}", align 8'
        return name


def _returns(function: Function) -> str:
    leaves = function.result.leaves if function.result else ()
    return f"{{{', '.join(['i64', *leaves])}}}" if leaves else "i64"


def _stored(layout: Layout, leaf: str) -> str:
    """A leaf's type in memory."""
    return _STORAGE[layout.storage.lower()] if layout.storage else "i8" if leaf == "i1" else leaf


def _literal(atom: int | float, leaf: str) -> str:
    if leaf == "double":
        return "0x" + struct.pack(">d", atom).hex()
    if leaf == "ptr":
        return "null"
    return str(int(atom)) if abs(atom) < 1 << 63 else f"u0x{int(atom) % (1 << int(leaf[1:])):x}"


class _Writer:
    """Writes one function. Each operation has a method of its name; arithmetic and casts share theirs."""

    def __init__(self, module: _Module, function: Function) -> None:
        self.module, self.function = module, function
        self.layouts, self.facts = module.layouts, module.facts
        self.returns = _returns(function)
        self.names: dict[Op, str] = {}
        self.allocas: list[str] = []
        self.lines: list[str] = []
        self.failures: dict[int, str] = {}
        self.label = ""
        self.count = 0

    def write(self) -> str:
        blocks = self.function.blocks()
        labels = {block: f"b{number}" for number, block in enumerate(blocks)}
        parameters = [f"{op.leaf} {self.name(op)}" for op in self.function.parameters]
        bodies, ends = {}, {}
        for block in blocks:
            self.lines, self.label = [], labels[block]
            for op in block.ops:
                method: Callable[[Op], None] = getattr(self, "_" + op.name, self.plain)
                method(op)
            self.finish(block, labels)
            bodies[block], ends[block] = self.lines, self.label
        self.lines = []
        for block in blocks:
            self.start(labels[block])
            for phi in block.phis:
                pairs = (f"[{self.use(a, phi.leaf)}, %{ends[source]}]" for a, source in zip(phi.args, phi.detail))
                self.lines.append(f"{self.name(phi)} = phi {phi.leaf} {', '.join(pairs)}")
            self.lines += bodies[block]
        for code, label in self.failures.items():
            self.start(label)
            self.leave([code])
        name = self.module.names[self.function]
        base = f"ptr align 8 dereferenceable({self.facts.hot}) %base"
        linkage = "" if name == "@entry" else "internal fastcc "
        head = f"define {linkage}{self.returns} {name}({', '.join([base, *parameters])}) nounwind {{"
        return "\n".join([head, *self.allocas, "br label %b0", *self.lines, "}"])

    # Small parts

    def fresh(self) -> str:
        self.count += 1
        return f"v{self.count}"

    def name(self, op: Op) -> str:
        if op not in self.names:
            self.names[op] = "%" + self.fresh()
        return self.names[op]

    def use(self, atom: Atom, leaf: str = "i64") -> str:
        return self.name(atom) if isinstance(atom, Op) else _literal(atom, leaf)

    def define(self, op: Op, instruction: str) -> None:
        self.lines.append(f"{self.name(op)} = {instruction}")

    def value(self, instruction: str) -> str:
        name = "%" + self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return name

    def start(self, label: str) -> None:
        self.label = label
        self.lines.append(f"{label}:")

    def at(self, pointer: str, offset: int | str) -> str:
        return self.value(f"getelementptr i8, ptr {pointer}, i64 {offset}")

    def guard(self, condition: str, code: Atom) -> None:
        onward = self.fresh()
        failure = self.fresh() if isinstance(code, Op) else self.failures.setdefault(int(code), f"fail{code}")
        self.lines.append(f"br i1 {condition}, label %{onward}, label %{failure}, !prof !0")
        if isinstance(code, Op):
            self.start(failure)
            self.leave([code])
        self.start(onward)

    def leave(self, atoms: list[Atom]) -> None:
        result = self.use(atoms[0])
        if self.returns != "i64":
            result = "zeroinitializer"
            for at, (atom, leaf) in enumerate(zip(atoms, self.returns[1:-1].split(", "))):
                result = self.value(f"insertvalue {self.returns} {result}, {leaf} {self.use(atom, leaf)}, {at}")
        self.lines.append(f"ret {self.returns} {result}")

    def finish(self, block: Block, labels: dict[Block, str]) -> None:
        targets = ", ".join(f"label %{labels[target]}" for target in block.targets)
        if not targets:
            self.leave(block.returns or [UNUSUAL])
        elif block.condition is None:
            self.lines.append(f"br {targets}")
        else:
            self.lines.append(f"br i1 {self.use(block.condition, 'i1')}, {targets}")

    # Arithmetic

    def plain(self, op: Op) -> None:
        first = op.args[0]
        if op.name in ("sdiv", "sitofp") and (wide := getattr(first, "leaf", op.leaf))[1:].isdigit() and wide != "i64":
            self.apart(op, wide)
        elif op.name in CASTS:
            source = first.leaf if isinstance(first, Op) else op.detail or "i1"
            self.define(op, f"{op.name} {source} {self.use(first, source)} to {op.leaf}")
        else:
            self.define(op, f"{op.name} {op.leaf} {', '.join(self.use(arg, op.leaf) for arg in op.args)}")

    def apart(self, op: Op, wide: str) -> None:
        """In a function of its own, so that LLVM cannot narrow it to 128 bits and call a missing helper."""
        name, parameters = f"{op.name}.{wide}", ["%a", "%b"][: len(op.args)]
        self.define(op, self.call(name, op.leaf, [wide] * len(op.args), [self.use(a, wide) for a in op.args]))
        operands = f"{wide} {', '.join(parameters)}{' to double' * (op.name == 'sitofp')}"
        head = f"define {op.leaf} @{name}({', '.join(f'{wide} {p}' for p in parameters)}) noinline"
        self.module.declarations[name] = f"{head} {{\n%r = {op.name} {operands}\nret {op.leaf} %r\n}}"

    def _icmp(self, op: Op) -> None:
        test, leaf = op.detail
        self.define(op, f"{op.name} {test} {leaf} {', '.join(self.use(arg, leaf) for arg in op.args)}")

    _fcmp = _icmp

    def _select(self, op: Op) -> None:
        condition, *choices = op.args
        both = ", ".join(f"{op.leaf} {self.use(choice, op.leaf)}" for choice in choices)
        self.define(op, f"select {getattr(condition, 'leaf', 'i1')} {self.use(condition, 'i1')}, {both}")

    def call(self, name: str, result: str, leaves: list[str], args: list[str]) -> str:
        self.module.declarations[name] = f"declare {result} @{name}({', '.join(leaves)})"
        return f"call {result} @{name}({', '.join(map(' '.join, zip(leaves, args)))})"

    def _overflows(self, op: Op) -> None:
        name, leaf = op.detail
        args, pair = [self.use(arg, leaf) for arg in op.args], f"{{{leaf}, i1}}"
        made = self.value(self.call(f"llvm.s{name}.with.overflow.{leaf}", pair, [leaf, leaf], args))
        self.define(op, f"extractvalue {pair} {made}, 1")

    def _foreign(self, op: Op) -> None:
        name, leaves = op.detail
        args = [self.use(arg, leaf) for arg, leaf in zip(op.args, leaves)]
        if isinstance(name, int):
            listed = ", ".join(map(" ".join, zip(leaves, args)))
            return self.define(op, f"call {op.leaf} inttoptr (i64 {name} to ptr)({listed})")
        if name.startswith("llvm."):
            name += ".f64" if leaves[0] == "double" else f".{leaves[0]}"
        exactly = "" if name.startswith("llvm.") else " nobuiltin"  # LLVM would turn pow(x, 0.5) into sqrt
        self.define(op, self.call(name, op.leaf, leaves, args) + exactly)

    # Control

    def _check(self, op: Op) -> None:
        self.guard(self.use(op.args[0], "i1"), op.args[1])

    def _position(self, op: Op) -> None:
        index, size = self.use(op.args[0]), self.use(op.args[1])
        before, negative, after = self.label, self.fresh(), self.fresh()
        inside = self.value(f"icmp ult i64 {index}, {size}")
        self.lines.append(f"br i1 {inside}, label %{after}, label %{negative}, !prof !0")
        self.start(negative)
        wrapped = self.value(f"add i64 {index}, {size}")
        self.guard(self.value(f"icmp ult i64 {wrapped}, {size}"), op.args[2])
        self.lines.append(f"br label %{after}")
        negative = self.label
        self.start(after)
        self.define(op, f"phi i64 [{index}, %{before}], [{wrapped}, %{negative}]")

    def _call(self, op: Op) -> None:
        callee: Function = op.detail
        args = [f"{p.leaf} {self.use(arg, p.leaf)}" for p, arg in zip(callee.parameters, op.args)]
        self.define(op, f"call fastcc {_returns(callee)} {self.module.names[callee]}({', '.join(['ptr %base', *args])})")

    def _result(self, op: Op) -> None:
        made = op.args[0]
        assert isinstance(made, Op)
        if (returns := _returns(made.detail)) == "i64":
            self.names[op] = self.name(made)
        else:
            self.define(op, f"extractvalue {returns} {self.name(made)}, {op.detail}")

    # Memory

    def _base(self, op: Op) -> None:
        self.names[op] = "%base"

    def _root(self, op: Op) -> None:
        self.names[op] = self.at("%base", self.facts.pins[self.layouts.root].offset if self.facts.pins else 0)

    def _row(self, op: Op) -> None:
        pin = self.facts.pins[op.detail]
        first, size = self.at("%base", pin.offset), op.detail.size(pin.rows)
        self.define(op, f"getelementptr [{size} x i8], ptr {first}, i64 {self.use(op.args[0])}")

    def _shadow(self, op: Op) -> None:
        word = self.value(f"getelementptr i64, ptr {self.at('%base', self.facts.shadows[op.detail])}, i64 {self.use(op.args[0])}")
        rest = f"ptr {word}, align 8, !tbaa {self.module.tag(op.detail)}"
        self.lines.append(f"{self.name(op)} = load i64, {rest}" if op.leaf else f"store i64 {self.use(op.args[1])}, {rest}")

    def _control(self, op: Op) -> None:
        word = self.at("%base", 8 * CONTROL.index(op.detail))
        self.define(op, f"load volatile i64, ptr {word}, !tbaa {self.module.tag('control')}")

    def _set(self, op: Op) -> None:
        word = self.at("%base", 8 * CONTROL.index(op.detail))
        self.lines.append(f"store i64 {self.use(op.args[0])}, ptr {word}, !tbaa {self.module.tag('control')}")

    def _peek(self, op: Op) -> None:
        self.define(op, f"load i64, ptr {self.value(f'inttoptr i64 {self.use(op.args[0])} to ptr')}, align 1")

    def _poke(self, op: Op) -> None:
        pointer = self.value(f"inttoptr i64 {self.use(op.args[0])} to ptr")
        self.lines.append(f"store i64 {self.use(op.args[1])}, ptr {pointer}, align 1")

    def pointer(self, layout: Layout, atom: Atom, offset: int, index: Atom | None = None) -> str:
        """The address of a leaf. That of a pinned object does not depend on the pointer."""
        if layout in self.facts.tables:
            start = self.at(self.module.table(layout), offset + OVERREAD * layout.overread)
        elif self.facts.is_single(layout):
            start = self.at("%base", self.facts.pins[layout].offset + offset)
        else:
            start = self.at(self.use(atom, "ptr"), offset)
        if index is None:
            return start
        return self.value(f"getelementptr inbounds [{layout.row.size} x i8], ptr {start}, i64 {self.use(index)}")

    def access(self, access: Access, leaf: str, holder: Atom, index: Atom | None = None) -> tuple[str, str]:
        """The type in memory, and the rest of a load or store."""
        layout = self.layouts[access.ref]
        pointer = self.pointer(layout, holder, layout.offset(access.field, access.part), index)
        stored = _stored(layout, leaf)
        align = layout.row.size if layout.storage else {"i8": 1, "i32": 4}.get(stored, 8)
        return stored, f"ptr {pointer}, align {align}, !tbaa {self.module.tag((layout, access.field))}"

    def _load(self, op: Op) -> None:
        access: Access = op.detail
        layout = self.layouts[access.ref]
        if is_stop(access):
            return self.define(op, f"load volatile i64, ptr %base, !tbaa {self.module.tag('control')}")
        stored, rest = self.access(access, op.leaf, *op.args)
        if access.field not in layout.written and not layout.allocated:
            rest += ", !invariant.load !1"
        if access.field == "size" and is_model(layout.cls) and stored == "i64":
            rest += ", !range !3"
        if stored == op.leaf:
            return self.define(op, f"load {stored}, {rest}")
        loaded = self.value(f"load {stored}, {rest}")
        cast = "trunc nuw" if op.leaf == "i1" else "sext" if (layout.storage or "").islower() else "zext"
        self.define(op, f"{cast} {stored} {loaded} to {op.leaf}")

    def _store(self, op: Op) -> None:
        access: Access = op.detail
        leaf = self.layouts[access.ref].fields[access.field].leaves[access.part]
        stored, rest = self.access(access, leaf, *op.args[1:])
        value = self.use(op.args[0], leaf)
        if stored != leaf:
            value = self.value(f"{'zext' if leaf == 'i1' else 'trunc'} {leaf} {value} to {stored}")
        self.lines.append(f"store {stored} {value}, {rest}")

    def _matching(self, op: Op) -> None:
        ref, test = op.detail
        layout = self.layouts[ref]
        pointer = self.pointer(layout, op.args[0], HEADER, op.args[1])
        row = self.value(f"load <16 x i8>, ptr {pointer}, align 1, !tbaa {self.module.tag((layout, 'item'))}")
        byte = self.value(f"trunc i64 {self.use(op.args[2])} to i8")
        one = self.value(f"insertelement <16 x i8> poison, i8 {byte}, i32 0")
        each = self.value(f"shufflevector <16 x i8> {one}, <16 x i8> poison, <16 x i32> zeroinitializer")
        found = self.value(f"icmp {test} <16 x i8> {row}, {each}")
        self.define(op, f"zext i16 {self.value(f'bitcast <16 x i1> {found} to i16')} to i64")

    def _move(self, op: Op) -> None:
        target, source = (self.layouts[ref] for ref in op.detail)
        to = self.pointer(target, op.args[0], HEADER, op.args[1])
        start = self.pointer(source, op.args[2], HEADER, op.args[3])
        size = self.value(f"mul i64 {self.use(op.args[4])}, {target.row.size}")
        self.lines.append(f"call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {start}, i64 {size}, i1 0)")

    def on_stack(self, size: int, margin: int = 0) -> str:
        name = "%" + self.fresh()
        self.allocas.append(f"{name}.whole = alloca [{size + 2 * margin} x i8], align 8")
        self.allocas.append(f"{name} = getelementptr i8, ptr {name}.whole, i64 {margin}")
        return name

    def on_heap(self, size: int | str, header: int | str) -> str:
        made = self.value(f"call ptr @allocate(ptr %base, i64 {size}, i64 {header})")
        self.guard(self.value(f"icmp ne ptr {made}, null"), OUT_OF_MEMORY)
        return made

    def _new(self, op: Op) -> None:
        layout = self.layouts[op.detail]
        size = layout.size()
        self.names[op] = self.on_heap(size, 1 << 32 | layout.entry) if layout.escapes else self.on_stack(size)
        for field, kind in layout.fields.items():
            for part, leaf in enumerate(kind.leaves):
                self._store(Op("store", "", [0.0 if leaf == "double" else 0, op], Access(layout.ref, field, part)))

    def stack_room(self, layout: Layout | None, owner: Layout | None) -> int:
        """How many elements of a buffer with this owner can go on the stack."""
        if layout is None or owner is None or owner.escapes:
            return 0
        return min(STACK_ITEMS, STACK_BYTES // max(1, layout.row.size))

    def _room(self, op: Op) -> None:
        owner = self.layouts[op.detail]
        buffers = [held for held in self.layouts.held(owner) if held.is_buffer]
        least = min((self.stack_room(held, owner) for held in buffers), default=0) or 2
        self.define(op, self.call("llvm.smax.i64", "i64", ["i64"] * 2, [self.use(op.args[0]), str(least)]))

    def _buffer(self, op: Op) -> None:
        ref, owner = op.detail
        layout, count = self.layouts[ref], self.use(op.args[0])
        if len(op.args) > 1:
            old = f"ptr {self.use(op.args[2], 'ptr')}, i64 {self.use(op.args[1])}"
            shape = f"i64 {layout.row.size}, i64 {layout.entry}, i1 {int('ptr' in layout.leaves)}"
            self.define(op, f"call coldcc ptr @regrow(ptr %base, i64 {count}, {old}, {shape})")
            return self.guard(self.value(f"icmp ne ptr {self.name(op)}, null"), OUT_OF_MEMORY)
        before, heap, after = self.label, self.fresh(), self.fresh()
        if room := self.stack_room(layout, owner and self.layouts[owner]):
            fits = self.value(f"icmp ule i64 {count}, {room}")
            self.lines.append(f"br i1 {fits}, label %{after}, label %{heap}, !prof !0")
            self.start(heap)
        self.guard(self.value(f"icmp ult i64 {count}, {1 << 31}"), UNUSUAL)
        body = self.value(f"mul nuw i64 {count}, {layout.row.size}")
        size = self.value(f"and i64 {self.value(f'add nuw i64 {body}, {HEADER + 7}')}, -8")
        made = self.on_heap(size, self.value(f"or i64 {self.value(f'shl i64 {count}, 32')}, {layout.entry}"))
        if "ptr" in layout.leaves:  # the collector must not find stale bytes
            tag = self.module.tag((layout, "item"))
            start = self.at(made, HEADER)
            self.lines.append(f"call void @llvm.memset.p0.i64(ptr {start}, i8 0, i64 {body}, i1 0), !tbaa {tag}")
        if not room:
            self.names[op] = made
            return
        self.lines.append(f"br label %{after}")
        heap = self.label
        self.start(after)
        local = self.on_stack(layout.size(room), OVERREAD * layout.overread)
        self.define(op, f"phi ptr [{local}, %{before}], [{made}, %{heap}]")

    # Vectors

    def _splat(self, op: Op) -> None:
        width, leaf = op.leaf[1:-1].split(" x ")
        one = self.value(f"insertelement {op.leaf} poison, {leaf} {self.use(op.args[0], leaf)}, i64 0")
        self.define(op, f"shufflevector {op.leaf} {one}, {op.leaf} poison, <{width} x i32> zeroinitializer")

    def _ramp(self, op: Op) -> None:
        self.names[op] = f"<{', '.join(f'i64 {number}' for number in op.detail)}>"

    def _stretch(self, op: Op) -> None:
        """Every `step`th leaf from an element on, as one wide load."""
        access, step = op.detail
        layout, (count, leaf) = self.layouts[access.ref], op.leaf[1:-1].split(" x ")
        width, stored = int(count), _stored(layout, leaf)
        back = 0 if step > 0 else (width - 1) * -step
        offset = layout.offset(access.field, access.part) - back * (8 if stored in ("ptr", "double") else int(stored[1:]) // 8)
        start = self.at(self.pointer(layout, op.args[0], offset), self.value(f"mul i64 {self.use(op.args[1])}, {layout.row.size}"))
        whole = f"<{width * abs(step)} x {stored}>"
        loaded = self.value(f"load {whole}, ptr {start}, align 1, !tbaa {self.module.tag((layout, access.field))}")
        picks = ", ".join(f"i32 {back + lane * step}" for lane in range(width))
        picked = self.value(f"shufflevector {whole} {loaded}, {whole} poison, <{width} x i32> <{picks}>")
        self.widen(op, layout, f"<{width} x {stored}>", self.value(f"freeze <{width} x {stored}> {picked}"))

    def widen(self, op: Op, layout: Layout, stored: str, value: str) -> None:
        if stored == op.leaf:
            self.names[op] = value
        elif op.leaf.endswith("i1>"):
            self.define(op, f"icmp ne {stored} {value}, zeroinitializer")
        else:
            self.define(op, f"{'sext' if (layout.storage or '').islower() else 'zext'} {stored} {value} to {op.leaf}")
