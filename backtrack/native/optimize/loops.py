"""The loops of a function, and what they touch."""

from collections.abc import Iterable
from typing import Any

from ..ir import Block, Function, Op, reachable


class Graph:
    """A function's blocks in order, their predecessors, and its loops by header."""

    def __init__(self, function: Function) -> None:
        self.order = function.blocks()
        self.sources: dict[Block, list[Block]] = {block: [] for block in self.order}
        for block in self.order:
            for target in block.targets:
                self.sources[target].append(block)
        self.position = position = {block: at for at, block in enumerate(self.order)}
        self.home: dict[Op, Block] = {op: block for block in self.order for op in block.phis + block.ops}
        self.loops: dict[Block, set[Block]] = {}
        for header in self.order:
            waiting = [source for source in self.sources[header] if position[source] >= position[header]]
            if waiting:
                body = self.loops[header] = {header}
                while waiting:
                    if (block := waiting.pop()) not in body:
                        body.add(block)
                        waiting += self.sources[block]

    def sorted(self, blocks: Iterable[Block]) -> list[Block]:
        return sorted(blocks, key=self.position.__getitem__)


def written(ops: Iterable[Op]) -> set[Any] | None:
    """The (ref, field) pairs that these operations may store to; None for anywhere."""
    places: set[Any] = set()
    ops = list(ops)
    callees = {function for op in ops if op.name == "call" for function in reachable(op.detail)}
    for op in [*ops, *(op for function in callees for op in function.ops())]:
        if op.name == "store":
            places.add((op.detail.ref.find(), op.detail.field))
        elif op.name == "move":
            places.add((op.detail[0].find(), "item"))
        elif op.name == "poke":
            return None
    return places


def phi_argument(phi: Op, source: Block) -> Any:
    return phi.args[phi.detail.index(source)]
