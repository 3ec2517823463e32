"""Loops of a few constant turns, such as those over a table of directions, are written out.

Then the table's entries become constants. LLVM would do it on request, but warns on stderr when it cannot.
"""

from typing import Any

from ..ir import Block, Function, Op
from .loops import Graph, phi_argument

MAX_TURNS, MAX_OPS = 9, 600


def unroll(function: Function) -> None:
    graph = Graph(function)
    for header, body in graph.loops.items():
        turns = graph.turns(header) or 0
        is_inner = not any(block in graph.loops for block in body - {header})
        has_one_exit = all(target in body for block in body - {header} for target in block.targets)
        is_small = sum(len(block.ops) for block in body) * turns <= MAX_OPS
        if 2 < turns <= MAX_TURNS and is_inner and has_one_exit and is_small and not header.hint:
            entry = next(source for source in graph.sources[header] if source not in body)
            for _ in range(turns):
                entry = _peel(graph.sorted(body), entry)


def _peel(body: list[Block], entry: Block) -> Block:
    """Put one turn before the loop, and return its new entry. LLVM drops a loop with no turns left."""
    header = body[0]
    blocks, after = {block: Block() for block in body}, Block()
    values: dict[Any, Any] = {phi: phi_argument(phi, entry) for phi in header.phis}

    def new(atom: Any) -> Any:
        return values.get(atom, atom) if isinstance(atom, Op) else atom

    def merged(phi: Op) -> Op:
        pairs = [
            (new(atom), blocks[source]) for atom, source in zip(phi.args, phi.detail) if source in blocks
        ]
        return Op("phi", phi.leaf, [atom for atom, _ in pairs], [source for _, source in pairs])

    for old, block in blocks.items():
        if old is not header:
            block.phis = [merged(phi) for phi in old.phis]
            values.update(zip(old.phis, block.phis))
        for op in old.ops:
            values[op] = Op(op.name, op.leaf, [new(arg) for arg in op.args], op.detail)
            block.ops.append(values[op])
        block.condition = None if old is header else new(old.condition)
        block.targets = [
            after if target is header else blocks[target] for target in old.targets if target in blocks
        ]
    after.phis, after.targets = [merged(phi) for phi in header.phis], [header]
    for phi, value in zip(header.phis, after.phis):
        at = phi.detail.index(entry)
        phi.args[at], phi.detail[at] = value, after
    entry.targets = [blocks[header] if target is header else target for target in entry.targets]
    return after
