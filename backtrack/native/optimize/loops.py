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

    def counter(self, header: Block) -> tuple[Op, Op, Block] | None:
        """For a loop `while index < stop: ...; index += 1`: the test, the index and the block before."""
        test, body = header.condition, self.loops[header]
        if not isinstance(test, Op) or test.detail != ("slt", "i64"):
            return None
        index = test.args[0]
        entries = [source for source in self.sources[header] if source not in body]
        if not isinstance(index, Op) or index not in header.phis or len(entries) != 1:
            return None
        if header.targets[0] not in body or header.targets[1] in body:
            return None
        for step in (phi_argument(index, latch) for latch in self.sources[header] if latch in body):
            if not isinstance(step, Op) or step.name not in ("add", "add nsw") or step.args != [index, 1]:
                return None
        return test, index, entries[0]

    def turns(self, header: Block) -> int | None:
        """The most turns of such a loop, if its ends are constants."""
        if not (counter := self.counter(header)):
            return None
        test, index, entry = counter
        start, stop = phi_argument(index, entry), test.args[1]
        return stop - start if isinstance(start, int) and isinstance(stop, int) else None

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
