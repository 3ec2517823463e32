"""One bit for each element of a small list or matrix, saying whether it equals some constant.

    self.used[c] = True         also sets bit c of a word
    not self.used[c + k]        for all lanes at once: ~(word >> k)

A vector load of bytes that were stored a moment ago must wait for them; a word need not. Shadows are
rebuilt at the start of each slice, so nothing else knows of them.
"""

from typing import NamedTuple

from ..ir import Access, Atom, Block, Function, Op
from ..layout import Layout, Layouts
from .facts import Facts

MAX_BITS = 4096


class Shadow(NamedTuple):
    """Bit `row * pitch + column` is set if that element's leaf `part` equals `value`."""

    layout: Layout
    part: int
    value: int
    rows: int
    columns: int
    pitch: int

    @property
    def words(self) -> int:
        return (self.rows * self.pitch + 63) // 64


class Writer:
    """Appends operations to a block."""

    def __init__(self, block: Block) -> None:
        self.block = block

    def op(self, name: str, leaf: str, *args: Atom, detail: object = None) -> Op:
        self.block.ops.append(Op(name, leaf, list(args), detail))
        return self.block.ops[-1]

    def word(self, name: str, a: Atom, b: Atom) -> Atom:
        if name in ("add", "sub", "or") and b == 0:
            return a
        return b if name in ("add", "or") and a == 0 else self.op(name, "i64", a, b)

    def test(self, name: str, a: Atom, b: Atom, leaf: str = "i64") -> Op:
        return self.op("icmp", "i1", a, b, detail=(name, leaf))

    def intrinsic(self, name: str, *args: Atom, leaves: list[str] | None = None) -> Op:
        leaves = leaves or ["i64"] * len(args)
        return self.op("foreign", leaves[0], *args, detail=(f"llvm.{name}", leaves))


class Shadows:
    """The shadows of one build."""

    def __init__(self, functions: list[Function], layouts: Layouts, facts: Facts) -> None:
        self.functions, self.layouts, self.facts = functions, layouts, facts
        self.kept: set[Shadow] = set()
        self.untracked: set[Layout] = set()  # stored to in ways whose place is not known
        for op in (op for function in functions for op in function.ops()):
            if op.name == "move":
                self.untracked.add(layouts[op.detail[0]])
            elif op.name == "store" and self.row(layouts[op.detail.ref], op.args[1]) is None:
                self.untracked.add(layouts[op.detail.ref])

    def row(self, layout: Layout, holder: Atom) -> Atom | None:
        """Which of the layout's buffers this is, if that is known."""
        if self.facts.is_single(layout):
            return 0
        return holder.args[0] if isinstance(holder, Op) and holder.name == "row" else None

    def of(self, access: Access, value: int) -> Shadow | None:
        layout = self.layouts[access.ref]
        pin = self.facts.pins.get(layout)
        if not pin or not layout.is_buffer or layout.storage or layout in self.untracked or not pin.rows:
            return None
        pitch = 1 << (pin.rows - 1).bit_length()
        if pin.objects == 1 or pin.objects * pin.rows <= 64 < pin.objects * pitch:  # one word is better still
            pitch = pin.rows
        if pin.objects * pitch > MAX_BITS:
            return None
        return Shadow(layout, access.part, value, pin.objects, pin.rows, pitch)

    def install(self) -> None:
        """Make the code keep the shadows that are used."""
        for shadow in sorted(self.kept, key=lambda shadow: (shadow.layout.entry, shadow.part, shadow.value)):
            self.facts.cold -= 8 * (shadow.words + 2)  # with a spare word on each side
            self.facts.shadows[shadow] = self.facts.cold + 8
        for block in (block for function in self.functions for block in function.blocks()):
            ops, block.ops = block.ops, []
            for op in ops:
                block.ops.append(op)
                for shadow in self.facts.shadows if op.name == "store" else ():
                    if shadow.layout is self.layouts[op.detail.ref] and shadow.part == op.detail.part:
                        row = self.row(shadow.layout, op.args[1])
                        assert row is not None
                        _update(Writer(block), shadow, row, op.args[2], op.args[0])
        for shadow in self.facts.shadows:
            self._rebuild(self.functions[0], shadow)

    def _rebuild(self, entry: Function, shadow: Shadow) -> None:
        start, turn = Block(), Block()
        at = Op("phi", "i64", [0], [start, turn])
        w, turn.phis = Writer(turn), [at]
        row, column = w.word("udiv", at, shadow.columns), w.word("urem", at, shadow.columns)
        holder = w.op("row", "ptr", row, detail=shadow.layout)
        leaf = shadow.layout.leaves[shadow.part]
        _update(
            w,
            shadow,
            row,
            column,
            w.op("load", leaf, holder, column, detail=Access(shadow.layout.ref, "item", shadow.part)),
        )
        at.args.append(w.word("add", at, 1))
        turn.condition = w.test("ult", at.args[1], shadow.rows * shadow.columns)
        start.targets, turn.targets = [turn], [turn, entry.entry]
        entry.entry = start


def _update(w: Writer, shadow: Shadow, row: Atom, column: Atom, value: Atom) -> None:
    bit = w.word("add", w.word("mul", row, shadow.pitch), column)
    at = w.word("lshr", bit, 6) if shadow.words > 1 else 0
    flag = w.word("shl", 1, w.word("and", bit, 63))
    old = w.op("shadow", "i64", at, detail=shadow)
    equal = w.test("eq", value, shadow.value, shadow.layout.leaves[shadow.part])
    new = w.op("select", "i64", equal, w.word("or", old, flag), w.word("and", old, w.word("xor", flag, -1)))
    w.op("shadow", "", at, new, detail=shadow)


def stretch(w: Writer, shadow: Shadow, row: Atom, column: Atom, step: int, width: int) -> Atom:
    """The bits of `width` elements from this one on, upwards or downwards."""
    bit = w.word("add", w.word("mul", row, shadow.pitch), column)
    at = w.word("lshr", bit, 6) if shadow.words > 1 else 0
    word, places = w.op("shadow", "i64", at, detail=shadow), w.word("and", bit, 63)
    spills = shadow.words > 1 and (shadow.rows == 1 or shadow.pitch > 64)
    beyond = w.op("shadow", "i64", w.word("add", at, step), detail=shadow) if spills else 0
    if step > 0:
        return w.intrinsic("fshr", beyond, word, places) if spills else w.word("lshr", word, places)
    places = w.word("xor", places, 63)
    return w.intrinsic(
        "bitreverse", w.intrinsic("fshl", word, beyond, places) if spills else w.word("shl", word, places)
    )
