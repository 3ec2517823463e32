"""Evaluating the start of a loop's body for many turns at once, one turn to a lane.

A value is the same in all lanes (an atom), a `Ramp`, a `Vector`, or for booleans a `Mask`. Branches
become masks of the lanes that take them. Nothing is stored, and wherever a lane might fail, the code
leaves for `bail`, where the turns run one by one as they were written.
"""

from typing import Any, NamedTuple

from ..ir import Access, Atom, Block, Op
from ..layout import OVERREAD, is_stop
from . import shadows
from .loops import Graph, phi_argument
from .shadows import Shadow, Shadows, Writer

SMALL = 1 << 31
"""Sums of a few numbers below this cannot overflow."""

_LANEWISE = {"add", "sub", "mul", "and", "or", "xor", "shl", "ashr", "lshr", "fadd", "fsub", "fmul"}
_HARMLESS = _LANEWISE | {
    "icmp",
    "fcmp",
    "select",
    "zext",
    "sext",
    "trunc",
    "overflows",
    "root",
    "sitofp",
    "control",
}
_SIZES = {"i1": 1, "i32": 4, "i64": 8, "double": 8, "ptr": 8}


class Ramp(NamedTuple):
    start: Atom
    step: int


class Vector(NamedTuple):
    op: Op


class Mask(NamedTuple):
    bits: Atom


class Element(NamedTuple):
    """What a load gives that is made only once its use is known: a comparison may do with a shadow."""

    load: Op
    holder: Any
    at: Ramp


class Unsuited(Exception):
    """This block must run one turn at a time."""


class TooWide(Exception):
    """So many lanes would read too far past a buffer's end."""


Edge = tuple[Block, Block]


class Lanes(Writer):
    """Writes the code for some blocks, starting in `block`.

    Attributes:
        edges: For each edge out of those blocks, the lanes that take it.
        buffers: The layouts that are read side by side.
    """

    def __init__(self, graph: Graph, shadows: Shadows, loop: set[Block], written: set[Any], width: int):
        self.graph, self.loop, self.written, self.width = graph, loop, written, width
        self.shadows, self.layouts = shadows, shadows.layouts
        self.block, self.bail = Block(), Block()
        self.values: dict[Op, Any] = {}
        self.edges: dict[Edge, Atom] = {}
        self.small: set[Atom] = set()
        self.buffers: list[Any] = []
        self.last: Atom = 0  # the highest lane in use
        self.certain: Atom = 0  # a mask that is known not to be empty
        self.active: Atom = 0
        self.varies = False  # some branch goes different ways in different lanes
        self.lengths: list[int] = []  # of the lists that are read side by side
        self.used: set[Shadow] = set()

    # Writing

    def fork(self, condition: Atom, otherwise: Block) -> None:
        onward = Block()
        self.block.condition, self.block.targets = condition, [onward, otherwise]
        self.block = onward

    def guard(self, condition: Atom) -> None:
        self.fork(self.intrinsic("expect", condition, 1, leaves=["i1", "i1"]), self.bail)

    def guard_lanes(self, good: Atom) -> None:
        self.guard(self.test("eq", self.word("and", self.active, self.word("xor", good, -1)), 0))

    def wide(self, leaf: str) -> str:
        if leaf not in _SIZES:
            raise Unsuited
        return f"<{self.width} x {leaf}>"

    def vector(self, value: Any, leaf: str) -> Op:
        if isinstance(value, Vector):
            return value.op
        if isinstance(value, Element):
            return self.stretch(*value)
        if isinstance(value, Mask):
            return self.op(
                "bitcast", self.wide("i1"), self.op("trunc", f"i{self.width}", value.bits, detail="i64")
            )
        if not isinstance(value, Ramp):
            return self.op("splat", self.wide(leaf), value)
        steps = self.op("ramp", self.wide(leaf), detail=[lane * value.step for lane in range(self.width)])
        return self.op("add", self.wide(leaf), self.vector(value.start, leaf), steps)

    def mask(self, value: Any) -> Atom:
        if isinstance(value, Mask):
            return value.bits
        return self.op("sext", "i64", value) if isinstance(value, Op) else -int(value)

    def masked(self, flags: Op) -> Mask:
        return Mask(self.op("zext", "i64", self.op("bitcast", f"i{self.width}", flags)))

    def value(self, atom: Atom) -> Any:
        if not isinstance(atom, Op) or self.graph.home.get(atom) not in self.loop:
            return atom
        if atom not in self.values:
            raise Unsuited
        return self.values[atom]

    # Control flow

    def run(self, blocks: list[Block]) -> None:
        """Raises `Unsuited` with the block that is."""
        done: set[Block] = set()
        for block in blocks:
            if block not in done:
                try:
                    inner = self.graph.loops.get(block)
                    self.inner_loop(block, inner) if inner else self.straight(block)
                    done |= inner or set()
                except Unsuited:
                    raise Unsuited(block) from None

    def arriving(self, block: Block) -> dict[Block, Atom]:
        edges = {s: self.edges.pop((s, block)) for s in self.graph.sources[block] if (s, block) in self.edges}
        self.active = 0
        for lanes in edges.values():
            self.active = self.word("or", self.active, lanes)
        return edges

    def straight(self, block: Block) -> None:
        *others, (last, _) = self.arriving(block).items()
        for phi in block.phis:
            try:
                value = self.value(phi_argument(phi, last))
                for source, lanes in others:
                    value = self.select(Mask(lanes), self.value(phi_argument(phi, source)), value, phi.leaf)
                self.values[phi] = value
            except Unsuited:  # it matters only if it is used
                pass
        self.operations(block)
        self.branches(block)

    def operations(self, block: Block) -> None:
        for op in block.ops:
            self.values[op] = self.operation(op, [self.value(arg) for arg in op.args])

    def branches(self, block: Block) -> None:
        if not block.targets:
            raise Unsuited
        ways = [self.active]
        if block.condition is not None:
            condition = self.value(block.condition)
            self.varies |= isinstance(condition, Mask)
            taken = self.word("and", self.active, self.mask(condition))
            ways = [taken, self.word("xor", self.active, taken)]
        self.edges.update({(block, target): lanes for target, lanes in zip(block.targets, ways)})

    def inner_loop(self, header: Block, body: set[Block]) -> None:
        """It runs as a loop, on one counter for all lanes, while any lane is still in it."""
        latches = [source for source in self.graph.sources[header] if source in body]
        entering = self.arriving(header)
        if len(latches) != 1 or len(entering) != 1 or header.condition is None or header.targets[1] in body:
            raise Unsuited
        exits = [
            (block, target)
            for block in self.graph.sorted(body)
            for target in block.targets
            if target not in body
        ]
        outside = set(self.values), set(self.small), self.certain
        top, after = Block(), Block()
        gone = [Op("phi", "i64", [], []) for _ in exits]
        after.phis = gone

        def leave_unless(condition: Atom, lanes: list[Atom]) -> None:
            for phi, bits in zip(gone, lanes):
                phi.args.append(bits)
                phi.detail.append(self.block)
            self.fork(condition, after)

        if self.active is not self.certain:
            leave_unless(self.test("ne", self.active, 0), [0] * len(exits))
        starts = [self.value(phi_argument(phi, *entering)) for phi in header.phis]
        leaves = [phi.leaf for phi in header.phis] + ["i64"] * (1 + len(exits))
        firsts = [*starts, self.active, *[0] * len(exits)]
        top.phis = [Op("phi", leaf, [first], [self.block]) for leaf, first in zip(leaves, firsts)]
        self.block.targets, self.block = [top], top
        self.values.update(zip(header.phis, top.phis))
        self.active = self.certain = top.phis[len(starts)]
        left: list[Atom] = list(top.phis[len(starts) + 1 :])
        self.operations(header)
        condition = self.value(header.condition)
        if any(isinstance(value, tuple) for value in [condition, *starts]):
            raise Unsuited
        leave_unless(condition, [self.active, *left[1:]])
        self.edges[header, header.targets[0]] = self.active
        self.run(self.graph.sorted(body - {header}))
        left[1:] = [self.word("or", bits, self.edges.pop(edge)) for bits, edge in zip(left[1:], exits[1:])]
        staying = self.edges.pop((latches[0], header))
        nexts = [self.value(phi_argument(phi, latches[0])) for phi in header.phis]
        if any(isinstance(value, tuple) for value in nexts):
            raise Unsuited
        leave_unless(self.test("ne", staying, 0), left)
        for phi, atom in zip(top.phis, [*nexts, staying, *left]):
            phi.args.append(atom)
            phi.detail.append(self.block)
        self.block.targets, self.block = [top], after
        self.values = {op: value for op, value in self.values.items() if op in outside[0]}
        self.small, self.certain = outside[1:]
        self.edges.update(zip(exits, gone))

    # Operations

    def operation(self, op: Op, args: list[Any]) -> Any:
        name = op.name.removesuffix(" nsw")
        varying = any(isinstance(arg, tuple) for arg in args)
        if name == "load":
            return self.load(op, *args)
        if name == "position":
            return self.position(*args[:2])
        if name == "check":
            return self.guard_lanes(args[0].bits) if isinstance(args[0], Mask) else self.guard(args[0])
        if name == "foreign" and op.detail[0] == "llvm.expect":
            return args[0]
        if name not in _HARMLESS and (varying or name != "row"):
            raise Unsuited
        if not varying:
            made = self.op(name, op.leaf, *args, detail=op.detail)
            return self.op("freeze", op.leaf, made) if "sh" in name else made
        if name == "overflows":
            return self.overflows(op.detail[0], *args)
        if name == "select":
            return self.select(*args, op.leaf)  # type: ignore[call-arg]
        if op.leaf == "i1" and name in _LANEWISE:
            return Mask(self.op(name, "i64", *map(self.mask, args)))
        if name in ("icmp", "fcmp"):
            test, leaf = op.detail
            for element, other in args, args[::-1]:
                if test in ("eq", "ne") and isinstance(element, Element) and type(other) is int:
                    if equal := self.equals(element, other):
                        return equal if test == "eq" else Mask(self.word("xor", equal.bits, -1))
            sides = (self.vector(arg, leaf) for arg in args)
            return self.masked(self.op(name, self.wide("i1"), *sides, detail=(test, self.wide(leaf))))
        if name in ("add", "sub", "mul") and op.leaf == "i64" and (ramp := self.ramp(name, *args)):
            return ramp if ramp.step else ramp.start
        leaves = [arg.leaf if isinstance(arg, Op) else op.leaf for arg in op.args]
        made = self.op(name, self.wide(op.leaf), *map(self.vector, args, leaves))
        return Vector(self.op("freeze", made.leaf, made) if "sh" in name else made)

    def ramp(self, name: str, a: Any, b: Any) -> Ramp | None:
        if isinstance(a, Vector | Element) or isinstance(b, Vector | Element):
            return None
        x, y = (side if isinstance(side, Ramp) else Ramp(side, 0) for side in (a, b))
        if name != "mul":
            made = Ramp(
                self.word(name, x.start, y.start), x.step + y.step if name == "add" else x.step - y.step
            )
        elif factor := next((side for side in (a, b) if isinstance(side, int) and abs(side) < 256), None):
            made = Ramp(self.word(name, x.start, y.start), (x.step + y.step) * factor)
        else:
            return None
        if name != "mul" and self.is_small(x.start) and self.is_small(y.start):
            self.small.add(made.start)
        return made if abs(made.step) < 1 << 16 else None

    def is_small(self, atom: Atom) -> bool:
        return atom in self.small if isinstance(atom, Op) else abs(atom) < SMALL

    def overflows(self, name: str, *sides: Any) -> Any:
        """Never, given operands so small that it cannot."""
        for side in sides:
            if isinstance(side, Vector | Element):
                moved = self.op("add", self.wide("i64"), self.vector(side, "i64"), self.vector(SMALL, "i64"))
                fits = self.op(
                    "icmp", self.wide("i1"), moved, self.vector(2 * SMALL, "i64"), detail=("ult", moved.leaf)
                )
                self.guard_lanes(self.masked(fits).bits)
                continue
            atom = side.start if isinstance(side, Ramp) else side
            if name == "mul" or not self.is_small(atom):
                self.guard(self.test("ult", self.word("add", atom, SMALL // 2), SMALL))
                self.small.add(atom)
        return 0

    def select(self, condition: Any, a: Any, b: Any, leaf: str) -> Any:
        if a is b:
            return a
        if leaf == "i1":
            x, y = self.mask(a), self.mask(b)
            return Mask(self.word("xor", y, self.word("and", self.mask(condition), self.word("xor", x, y))))
        flags = self.vector(condition, "i1")
        return Vector(self.op("select", self.wide(leaf), flags, self.vector(a, leaf), self.vector(b, leaf)))

    def position(self, index: Any, size: Any) -> Any:
        if isinstance(index, Ramp) and not isinstance(size, tuple):
            end = self.word("add", index.start, self.word("mul", self.last, index.step))
            self.guard(self.op("and", "i1", self.test("ult", index.start, size), self.test("ult", end, size)))
            return index
        if isinstance(index, tuple) or isinstance(size, tuple):
            raise Unsuited
        self.guard(self.test("ult", index, size))
        return index

    def load(self, op: Op, holder: Any, index: Any = None) -> Any:
        access: Access = op.detail
        layout = self.layouts[access.ref]
        if (layout.ref, access.field) in self.written or is_stop(access):
            raise Unsuited
        if isinstance(holder, tuple) or isinstance(index, Vector | Element):
            raise Unsuited  # scattered loads cost more than the branches that they would save
        if self.shadows.facts.is_single(layout):
            holder = 0  # its address is known
        if self.active is not self.certain:  # perhaps no lane gets here
            by = op.args[1] if index is not None else None
            if by is not None and not (isinstance(by, Op) and by.name == "position"):
                raise Unsuited
            if isinstance(holder, Op) and holder.name != "row":
                self.guard(self.test("ne", holder, 0, "ptr"))
        if not isinstance(index, Ramp):
            return self.op("load", op.leaf, holder, *([] if index is None else [index]), detail=access)
        element = Element(op, holder, index)
        return self.truth(element) if op.leaf == "i1" else element

    def truth(self, element: Element) -> Mask:
        return self.equals(element, 1) or self.masked(self.stretch(*element))

    def equals(self, element: Element, value: int) -> Mask | None:
        """Whether the elements equal a constant, if a shadow can tell."""
        load, holder, index = element
        shadow = self.shadows.of(load.detail, value)
        row = shadow and self.shadows.row(shadow.layout, holder)
        if shadow is None or row is None or abs(index.step) != 1:
            return None
        self.used.add(shadow)
        self.lengths.append(shadow.columns)
        return Mask(shadows.stretch(self, shadow, row, index.start, index.step, self.width))

    def stretch(self, load: Op, holder: Any, index: Any) -> Op:
        layout = self.layouts[load.detail.ref]
        size = layout.row.size if layout.storage else _SIZES.get(load.leaf)
        if not size or layout.row.size % size or abs(index.step) * layout.row.size > 32:
            raise Unsuited
        if self.width * abs(index.step) * layout.row.size > OVERREAD:
            raise TooWide
        self.buffers.append(layout)
        if layout in self.shadows.facts.sizes:
            self.lengths.append(self.shadows.facts.sizes[layout])
        step = index.step * layout.row.size // size
        return self.op("stretch", self.wide(load.leaf), holder, index.start, detail=(load.detail, step))
