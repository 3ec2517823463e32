"""The engine's two helpers that lean on Python's run time: reading candidates, and copying a snapshot."""

from enum import Enum
from typing import Any

from ... import engine, solution
from .lists import List
from .moves import Collector, Moves
from .primitives import is_plain, is_short, is_temporary, moves_are_bits, notice, refuse, require, unrolled
from .registry import implements


@implements(engine.listed)
def listed(candidates: Any, limit: int) -> Any:
    if moves_are_bits():
        word = candidates if isinstance(candidates, Moves) else _as_bits(candidates)
        require(len(word) <= limit)
        return word
    if isinstance(candidates, list):
        require(len(candidates) <= limit)
        if is_temporary(candidates):  # one record, whichever return made the list, can live in registers
            return List(0, candidates)
        return list(candidates)
    moves: list[Any] = []
    for move in candidates:
        require(len(moves) < limit)
        notice(move)
        moves.append(move)
    return moves


def _as_bits(candidates: Any) -> Any:
    collector = Collector()
    for move in candidates:
        collector.append(move)
    return collector.moves()


@implements(solution.copied)
def copied(value: Any, problem: Any = None) -> Any:
    if value is None or isinstance(value, (int, float, complex, str, bytes, range, Enum)):
        return value
    if isinstance(value, frozenset):
        return value if is_plain(value) else frozenset([copied(item) for item in value])
    if is_short(value):
        row: Any = ()
        for at in unrolled(len(value)):
            row += (copied(value[at]),)
        return row if type(value) is tuple else type(value)(*row)
    if isinstance(value, list):
        return [copied(item) for item in value]
    if isinstance(value, tuple):
        return tuple([copied(item) for item in value])
    if type(value) is dict:
        return {copied(key): copied(item) for key, item in value.items()}
    if isinstance(value, set):
        return set([copied(item) for item in value])
    if hasattr(value, "_copied"):  # a model that knows how
        return value._copied()
    refuse("copying this kind of snapshot is not supported")
