"""Moves, solutions and keys as values that can be kept, hashed and compared."""

from cmath import isclose
from collections.abc import Container
from typing import Any

from .image import ATOMS, attributes_of, items_of, layout

_EXACT = ATOMS - {float, complex}
_DEEPEST = 60


def frozen(value: Any, by_identity: Container[int] = ()) -> Any:
    """A hashable stand-in for the value as it is now. Equal contents give equal stand-ins.

    The order of sets and dicts is ignored. Objects whose `id` is in `by_identity` stand only for themselves.
    """
    kind = type(value)
    if kind in _EXACT or (kind is tuple and _EXACT.issuperset(map(type, value))):
        return value
    return _freeze(value, by_identity, {}, 0)


def _freeze(value: Any, by_identity: Container[int], met: dict[int, Any], depth: int) -> Any:
    kind = type(value)
    if kind in _EXACT:
        return value
    shape = layout(kind)
    if shape is None:
        return _opaque(value)
    if id(value) in by_identity:
        return id, id(value)
    if id(value) in met:  # a second way to an object: following each would take exponential time
        return met[id(value)][1]
    if depth > _DEEPEST:
        return ...
    met[id(value)] = value, (kind, len(met))

    def each(parts: Any) -> tuple[Any, ...]:
        if _EXACT.issuperset(map(type, parts)):
            return tuple(parts)
        return tuple([_freeze(part, by_identity, met, depth + 1) for part in parts])

    items = each(items_of(value, shape))
    result: Any
    if shape.form == "dict":
        pairs = zip(items[: len(items) // 2], items[len(items) // 2 :])
        if hasattr(value, "__missing__"):  # a Counter's zero entry is no entry
            result = dict, frozenset(pair for pair in pairs if pair[1] not in _NOTHING)
        else:
            result = dict, frozenset(pairs)
    elif isinstance(value, set | frozenset):
        result = set, frozenset(items)
    else:
        result = items if kind is tuple else (kind, items)
    if attributes := attributes_of(value, shape):
        names = sorted(attributes)
        return result, tuple(names), each([attributes[name] for name in names])
    met[id(value)] = value, result
    return result


_NOTHING: tuple[Any, ...] = (0, (list, ()), (set, frozenset()), (dict, frozenset()))


def _opaque(value: Any) -> Any:
    if type(value).__module__ == "numpy" and hasattr(value, "item"):
        value = value.item()
    if isinstance(value, float | complex) and value != value:
        return "nan", float
    try:
        hash(value)
    except TypeError:
        return type(value), repr(value)
    return value


def alike(a: Any, b: Any, noise: float = 1e-9) -> bool:
    """Whether two frozen values are equal but for float rounding. `noise` is what still counts as zero."""
    if a == b:
        return True
    if isinstance(a, float | complex) or isinstance(b, float | complex):
        try:
            return isclose(a, b, rel_tol=1e-9, abs_tol=noise)
        except (TypeError, OverflowError):
            return False
    if type(a) is not type(b) or type(a) not in (tuple, frozenset) or len(a) != len(b):
        return False
    if type(a) is frozenset:
        a, b = sorted(a - b, key=_rounded), sorted(b - a, key=_rounded)
    return all(alike(x, y, noise) for x, y in zip(a, b))


def _rounded(value: Any) -> str:
    """Text by which values that are alike sort alike."""
    if type(value) is tuple:
        return f"({','.join(map(_rounded, value))})"
    return f"{round(value, 6) + 0.0:.6g}" if isinstance(value, float) else repr(value)
