"""Control flow and arithmetic."""

import struct
from collections.abc import Callable

from ..ir import CASTS, UNUSUAL, Atom, Block, Function, Op
from ..types import MAX_BITS
from .module import Module

WIDE = frozenset(f"i{1 << power}" for power in range(10, MAX_BITS.bit_length()))


def _returns(function: Function) -> str:
    leaves = function.result.leaves if function.result else ()
    return f"{{{', '.join(['i64', *leaves])}}}" if leaves else "i64"


def _literal(atom: int | float, leaf: str) -> str:
    if leaf == "double":
        return "0x" + struct.pack(">d", atom).hex()
    if leaf == "ptr":
        return "null"
    return str(int(atom)) if abs(atom) < 1 << 63 else f"u0x{int(atom) % (1 << int(leaf[1:])):x}"


class Writer:
    """Writes one function. Each operation has a method of its name; arithmetic and casts share theirs."""

    def __init__(self, module: Module, function: Function) -> None:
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
        self.order = {block: number for number, block in enumerate(blocks)}
        labels = {block: f"b{number}" for block, number in self.order.items()}
        parameters = [f"{op.leaf} {self.name(op)}" for op in self.function.parameters]
        bodies, ends = {}, {}
        for block in blocks:
            self.lines, self.label = [], labels[block]
            for op in [*self.stack_check(blocks), *block.ops] if block is blocks[0] else block.ops:
                method: Callable[[Op], None] = getattr(self, "_" + op.name, self.plain)
                method(op)
            self.finish(block, labels)
            bodies[block], ends[block] = self.lines, self.label
        self.lines = []
        for block in blocks:
            self.start(labels[block])
            for phi in block.phis:
                pairs = (
                    f"[{self.use(a, phi.leaf)}, %{ends[source]}]" for a, source in zip(phi.args, phi.detail)
                )
                self.lines.append(f"{self.name(phi)} = phi {phi.leaf} {', '.join(pairs)}")
            self.lines += bodies[block]
        for code, label in self.failures.items():
            self.start(label)
            self.leave([code])
        name = self.module.names[self.function]
        base = f"ptr align 8 dereferenceable({self.facts.hot}) %base"
        linkage = "" if name == "@entry" else "internal fastcc "
        traits = "nounwind" + " cold noinline optsize" * self.function.cold
        head = f"define {linkage}{self.returns} {name}({', '.join([base, *parameters])}) {traits} {{"
        return "\n".join([head, *self.allocas, "br label %b0", *self.lines, "}"])

    def stack_check(self, blocks: list[Block]) -> list[Op]:
        """A hundred frames of the engine fit on any stack, but not those of a draft or of very wide ints."""
        ops = [op for block in blocks for op in block.ops]
        if not any(op.name == "call" and op.detail is self.function for op in ops):
            return []
        if not self.module.is_draft and not WIDE.intersection(op.leaf for op in ops):
            return []
        stack, floor = Op("stack", "i64", []), Op("control", "i64", [], "floor")
        fits = Op("icmp", "i1", [stack, floor], ("sgt", "i64"))
        return [stack, floor, fits, Op("check", "", [fits, UNUSUAL])]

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
                result = self.value(
                    f"insertvalue {self.returns} {result}, {leaf} {self.use(atom, leaf)}, {at}"
                )
        self.lines.append(f"ret {self.returns} {result}")

    def finish(self, block: Block, labels: dict[Block, str]) -> None:
        targets = ", ".join(f"label %{labels[target]}" for target in block.targets)
        if not targets:
            self.leave(block.returns or [UNUSUAL])
        elif block.condition is None:
            self.lines.append(f"br {targets}{self.loop_hint(block)}")
        else:
            cold = [target.hint == "cold" and not target.phis for target in block.targets]
            odds = ", !prof !0" if cold == [False, True] else ", !prof !4" if cold == [True, False] else ""
            self.lines.append(f"br i1 {self.use(block.condition, 'i1')}, {targets}{odds}")

    def loop_hint(self, block: Block) -> str:
        header = block.targets[0]
        if not header.hint or self.order[header] > self.order[block]:
            return ""
        return f", !llvm.loop {self.module.loop(header)}"

    # Arithmetic

    def plain(self, op: Op) -> None:
        first = op.args[0]
        if op.name == "sdiv" and op.leaf != "i64":
            self.wide_division(op)
        elif op.name in CASTS:
            source = first.leaf if isinstance(first, Op) else op.detail or "i1"
            self.define(op, f"{op.name} {source} {self.use(first, source)} to {op.leaf}")
        else:
            self.define(op, f"{op.name} {op.leaf} {', '.join(self.use(arg, op.leaf) for arg in op.args)}")

    def wide_division(self, op: Op) -> None:
        """In a function of its own, so that LLVM cannot narrow it to 128 bits and call a missing helper."""
        name, wide = f"sdiv.{op.leaf}", op.leaf
        self.define(op, self.call(name, wide, [wide, wide], [self.use(arg, wide) for arg in op.args]))
        head = f"define {wide} @{name}({wide} %a, {wide} %b) noinline"
        self.module.declarations[name] = f"{head} {{\n%r = sdiv {wide} %a, %b\nret {wide} %r\n}}"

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
        if not op.detail:
            self.guard(inside, op.args[2])
            return self.define(op, f"add i64 {index}, 0")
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
        self.define(
            op,
            f"call fastcc {_returns(callee)} {self.module.names[callee]}({', '.join(['ptr %base', *args])})",
        )

    def _result(self, op: Op) -> None:
        made = op.args[0]
        assert isinstance(made, Op)
        if (returns := _returns(made.detail)) == "i64":
            self.names[op] = self.name(made)
        else:
            self.define(op, f"extractvalue {returns} {self.name(made)}, {op.detail}")
