"""Checks that an object can be searched: it has the methods, and no other search has it in mid-tree."""

import weakref
from typing import Any

from .errors import ContractError

REQUIRED = ("candidates", "apply", "undo", "is_complete")
OPTIONAL = ("snapshot", "is_dead_end", "state_key")  # those that any search may call

_busy: dict[int, object] = {}
_wrapped: dict[Any, list[int]] = {}  # for a search on a wrapper, the ids of the problems inside
_broken: dict[int, tuple[str, object]] = {}


def validate(problem: Any) -> None:
    """Raise `ContractError` unless the object follows the protocol."""
    name = type(problem).__name__
    if isinstance(problem, type):
        raise ContractError(f"{problem.__name__} is a class; pass an instance: {problem.__name__}(...)")
    missing = [method + "()" for method in REQUIRED if not hasattr(problem, method)]
    if missing:
        raise ContractError(f"{name} is not a problem: it has no {' and no '.join(missing)}")
    for method in REQUIRED + OPTIONAL:
        hook(problem, method)
    if callable(getattr(problem, "extends_solutions", False)):
        raise ContractError(f"{name}.extends_solutions must be True or False, not a method")


def hook(problem: Any, name: str) -> Any:
    """The problem's method of this name, or None if it is optional and absent.

    A search asks only for the hooks that it calls, so a class may keep a number in `upper_bound`.
    """
    value = getattr(problem, name, None)
    if not callable(value) and (value is not None or name in REQUIRED):
        owner = type(problem).__name__
        raise ContractError(f"{owner}.{name} must be a method, but its type is {type(value).__name__}")
    return value


def claim(problem: Any, search: object) -> None:
    """Reserve the problem for one search, until `release`.

    A problem that it wraps is reserved only while the search is suspended, as a hook may search that one.
    """
    for layer in _layers(problem):
        if id(layer) in _broken:
            raise ContractError(
                f"this {type(layer).__name__} is in an unknown state, because {_broken[id(layer)][0]} "
                "was cut short in an earlier search; make a new one"
            )
        holder = _busy.setdefault(id(layer), search) if layer is problem else _busy.get(id(layer), search)
        around = [other for other, inner in _wrapped.copy().items() if id(layer) in inner]
        if holder is not search or any(other.since is None for other in around):
            raise ContractError(
                f"this {type(layer).__name__} is in the middle of another search; "
                "finish or close that iterator first, or search a copy"
            )
    if layer is not problem:
        _wrapped[search] = [*map(id, _layers(problem)[1:])]


def _layers(problem: Any) -> list[Any]:
    layers = [problem]
    while hasattr(type(layers[-1]), "_wraps") and hasattr(layers[-1], "problem"):
        layers.append(layers[-1].problem)
    return layers


def release(problem: Any, search: object) -> None:
    _wrapped.pop(search, None)
    if _busy.get(id(problem)) is search:
        del _busy[id(problem)]


def condemn(problem: Any, culprit: str) -> None:
    """Refuse all later searches on this object, and on any that it wraps."""
    for layer in _layers(problem):
        _condemn(layer, culprit)


def _condemn(problem: Any, culprit: str) -> None:
    key = id(problem)
    try:
        _broken[key] = culprit, weakref.ref(problem, lambda _: _broken.pop(key, None))
    except TypeError:  # it has __slots__: keep it alive, so that its id stays its own
        _broken[key] = culprit, problem
