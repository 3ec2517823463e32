"""Turning the state at which a problem stands into a solution that the caller may keep."""

from collections.abc import Callable
from typing import Any

from .cursor import Cursor
from .errors import ContractError

_ATOMS = frozenset({int, bool, float, complex, str, bytes, type(None)})


def taker(problem: Any) -> Callable[[Any, Cursor], Any]:
    """The function that takes this problem's solutions."""
    return take_path if getattr(problem, "snapshot", None) is None else take_snapshot


def take_path(problem: Any, cursor: Cursor) -> tuple[Any, ...]:
    return tuple(cursor.path)


def take_snapshot(problem: Any, cursor: Cursor) -> Any:
    solution = problem.snapshot()
    if solution is None:
        raise ContractError("snapshot() returned None; is a return missing?")
    return copied(solution)


def copied(value: Any) -> Any:
    """A deep copy, quick for the usual rows and boards."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if kind is list or kind is tuple:
        if _ATOMS.issuperset(map(type, value)):
            return value[:]
        if all(type(row) in (list, tuple) and _ATOMS.issuperset(map(type, row)) for row in value):
            return kind([row[:] for row in value])
    from copy import deepcopy

    return deepcopy(value)
