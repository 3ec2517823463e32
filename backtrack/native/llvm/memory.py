"""Loads, stores and allocation."""

from ..ir import OUT_OF_MEMORY, UNUSUAL, Access, Atom, Op
from ..layout import CONTROL, HEADER, OVERREAD, Layout, is_stop
from ..library.registry import is_model
from .writer import Writer

STACK_BYTES, STACK_ITEMS = 1024, 64
"""The most that a buffer takes on the stack."""

_STORAGE = {"b": "i8", "h": "i16", "i": "i32", "q": "i64", "d": "double"}


def stored_as(layout: Layout, leaf: str) -> str:
    """A leaf's type in memory."""
    return _STORAGE[layout.storage.lower()] if layout.storage else "i8" if leaf == "i1" else leaf


class MemoryWriter(Writer):
    def _base(self, op: Op) -> None:
        self.names[op] = "%base"

    def _root(self, op: Op) -> None:
        self.names[op] = self.at("%base", self.facts.pins[self.layouts.root].offset if self.facts.pins else 0)

    def _row(self, op: Op) -> None:
        pin = self.facts.pins[op.detail]
        first, size = self.at("%base", pin.offset), op.detail.size(pin.rows)
        self.define(op, f"getelementptr [{size} x i8], ptr {first}, i64 {self.use(op.args[0])}")

    def _shadow(self, op: Op) -> None:
        words = self.at("%base", self.facts.shadows[op.detail])
        word = self.value(f"getelementptr i64, ptr {words}, i64 {self.use(op.args[0])}")
        rest = f"ptr {word}, align 8, !tbaa {self.module.tag(op.detail)}"
        self.lines.append(
            f"{self.name(op)} = load i64, {rest}" if op.leaf else f"store i64 {self.use(op.args[1])}, {rest}"
        )

    def _control(self, op: Op) -> None:
        word = self.at("%base", 8 * CONTROL.index(op.detail))
        self.define(op, f"load volatile i64, ptr {word}, !tbaa {self.module.tag('control')}")

    def _stack(self, op: Op) -> None:
        pointer = self.value(self.call("llvm.stacksave.p0", "ptr", [], []))
        self.define(op, f"ptrtoint ptr {pointer} to i64")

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
        return self.value(
            f"getelementptr inbounds [{layout.row.size} x i8], ptr {start}, i64 {self.use(index)}"
        )

    def access(self, access: Access, leaf: str, holder: Atom, index: Atom | None = None) -> tuple[str, str]:
        """The type in memory, and the rest of a load or store."""
        layout = self.layouts[access.ref]
        pointer = self.pointer(layout, holder, layout.offset(access.field, access.part), index)
        stored = stored_as(layout, leaf)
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

    def _prefetch(self, op: Op) -> None:
        pointer = self.pointer(self.layouts[op.detail], op.args[0], HEADER, op.args[1])
        leaves, args = ["ptr", "i32", "i32", "i32"], [pointer, "1", "3", "1"]  # to write, and to keep near
        self.lines.append(self.call("llvm.prefetch.p0", "void", leaves, args))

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

    def _collect(self, op: Op) -> None:
        bits, at, code = self.use(op.args[1]), self.use(op.args[2]), op.args[3]
        rest = self.access(op.detail, "i64", op.args[0])[1]
        self.guard(self.value(f"icmp ult i64 {at}, 64"), code)
        old, new = self.value(f"load i64, {rest}"), self.value(f"shl i64 {bits}, {at}")
        self.guard(self.value(f"icmp eq i64 {self.value(f'lshr i64 {old}, {at}')}, 0"), code)
        self.guard(self.value(f"icmp eq i64 {self.value(f'lshr i64 {new}, {at}')}, {bits}"), code)
        self.lines.append(f"store i64 {self.value(f'or i64 {old}, {new}')}, {rest}")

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
                self._store(
                    Op("store", "", [0.0 if leaf == "double" else 0, op], Access(layout.ref, field, part))
                )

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
            self.define(op, f"call preserve_mostcc ptr @regrow(ptr %base, i64 {count}, {old}, {shape})")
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
            self.lines.append(
                f"call void @llvm.memset.p0.i64(ptr {start}, i8 0, i64 {body}, i1 0), !tbaa {tag}"
            )
        if not room:
            self.names[op] = made
            return
        self.lines.append(f"br label %{after}")
        heap = self.label
        self.start(after)
        local = self.on_stack(layout.size(room), OVERREAD * layout.overread)
        self.define(op, f"phi ptr [{local}, %{before}], [{made}, %{heap}]")
