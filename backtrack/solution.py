"""Turning the state at which a problem stands into a solution that the caller may keep."""

from collections.abc import Callable, Collection
from itertools import chain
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
    try:
        return copied(solution, problem)
    except (TypeError, RecursionError) as error:
        raise ContractError(
            f"snapshot() returned a {type(solution).__name__} that cannot be copied ({error}); "
            "return plain data, such as a list"
        ) from error


def copied(value: Any, problem: Any = None) -> Any:
    """A deep copy, quick for the usual rows and boards. `problem` is the one whose snapshot it is."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if kind is list or kind is tuple:
        if _ATOMS.issuperset(map(type, value)):
            return value[:]
        if all(type(row) in (list, tuple) and _ATOMS.issuperset(map(type, row)) for row in value):
            return kind([row[:] for row in value])
    elif kind is set or kind is frozenset:
        if _unchanging(value):
            return value.copy()
    elif kind is dict and _unchanging(value) and _unchanging(value.values()):
        return value.copy()
    if hasattr(getattr(problem, "snapshot", None), "gives_states"):
        return tuple(map(_state, value))
    from copy import deepcopy

    return deepcopy(value)


def _state(state: Any) -> Any:
    """A state of `from_successors` as itself, since a graph's node equals no copy; a list is still copied."""
    try:
        hash(state)
    except TypeError:
        return copied(state)
    return state


def _unchanging(items: Collection[Any]) -> bool:
    """Whether the items are all atoms, or all tuples of atoms."""
    kinds = set(map(type, items))
    return kinds <= _ATOMS or (kinds == {tuple} and _ATOMS.issuperset(map(type, chain.from_iterable(items))))
