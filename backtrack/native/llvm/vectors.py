"""The operations that `optimize.lanes` adds."""

from ..ir import Op
from ..layout import Layout
from .memory import MemoryWriter, stored_as


class VectorWriter(MemoryWriter):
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
        width, stored = int(count), stored_as(layout, leaf)
        back = 0 if step > 0 else (width - 1) * -step
        offset = layout.offset(access.field, access.part) - back * (
            8 if stored in ("ptr", "double") else int(stored[1:]) // 8
        )
        start = self.at(
            self.pointer(layout, op.args[0], offset),
            self.value(f"mul i64 {self.use(op.args[1])}, {layout.row.size}"),
        )
        whole = f"<{width * abs(step)} x {stored}>"
        loaded = self.value(
            f"load {whole}, ptr {start}, align 1, !tbaa {self.module.tag((layout, access.field))}"
        )
        picks = ", ".join(f"i32 {back + lane * step}" for lane in range(width))
        picked = self.value(f"shufflevector {whole} {loaded}, {whole} poison, <{width} x i32> <{picks}>")
        self.widen(op, layout, f"<{width} x {stored}>", self.value(f"freeze <{width} x {stored}> {picked}"))

    def widen(self, op: Op, layout: Layout, stored: str, value: str) -> None:
        if stored == op.leaf:
            self.names[op] = value
        elif op.leaf.endswith("i1>"):
            self.define(op, f"icmp ne {stored} {value}, zeroinitializer")
        else:
            self.define(
                op, f"{'sext' if (layout.storage or '').islower() else 'zext'} {stored} {value} to {op.leaf}"
            )
