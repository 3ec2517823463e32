"""Reading and writing an object's own attributes without asking for its `__dict__`.

CPython 3.11 and 3.12 keep attributes inline until something asks for the dict. From then on, for good,
the object's methods run up to 70% slower. The collector can list the inline values, so the names that the
class's code uses are tried, and accepted if they account for exactly those values.
"""

import sys
from functools import lru_cache
from gc import get_referents
from operator import is_
from types import FunctionType
from typing import Any

_MATTERS = sys.implementation.name == "cpython" and sys.version_info < (3, 13)
_ABSENT: Any = object()


class _Names:
    """The names that instances of one class may have, each with the class's default, and those last found."""

    def __init__(self, kind: type) -> None:
        members = {name: value for base in kind.__mro__[::-1] for name, value in vars(base).items()}
        functions = [f for base in kind.__mro__ for f in vars(base).values() if type(f) is FunctionType]
        functions.sort(key=lambda function: function.__name__ != "__init__")
        names = [name for function in functions for name in function.__code__.co_names]
        fields = [name for name, field in members.get("__dataclass_fields__", {}).items() if field.init]
        self.defaults = {
            name: _ABSENT if name in fields else members.get(name, _ABSENT)
            for name in fields + names
            if not hasattr(type(members.get(name)), "__get__")
        }
        self.last: list[str] = []


_names = lru_cache(maxsize=512)(_Names)


def own_attributes(thing: Any) -> dict[str, Any]:
    """A copy of `vars(thing)`."""
    held = get_referents(thing)[:-1] if _MATTERS else []  # the last is the class
    if len(held) > 1 or (held and type(held[0]) is not dict):
        kind: Any = type(thing)
        names = _names(kind)
        if len(names.last) != len(held) or not all(map(is_, _read(thing, names.last), held)):
            found = _match(thing, names.defaults, held)
        else:
            found = names.last
        if found:
            if all(names.defaults[name] is _ABSENT for name in found):
                names.last = found
            return dict(zip(found, held))
    return dict(vars(thing))


def _read(thing: Any, names: Any) -> list[Any]:
    values = []
    for name in names:
        try:
            values.append(object.__getattribute__(thing, name))
        except AttributeError:
            values.append(_ABSENT)
    return values


def _match(thing: Any, defaults: dict[str, Any], held: list[Any]) -> list[str]:
    """A name for each value; none if that is not certain."""
    values = dict(zip(defaults, _read(thing, defaults)))
    names = [name for name in values if values[name] is not defaults[name]]
    if sorted(id(values[name]) for name in names) != sorted(map(id, held)):
        return []
    waiting: dict[int, list[str]] = {}
    for name in reversed(names):
        waiting.setdefault(id(values[name]), []).append(name)
    return [waiting[id(value)].pop() for value in held]


def set_own(thing: Any, name: str, value: Any) -> None:
    """`vars(thing)[name] = value`."""
    kind = type(thing)
    if _MATTERS and not any(hasattr(type(vars(base).get(name)), "__set__") for base in kind.__mro__):
        try:
            return object.__setattr__(thing, name, value)
        except TypeError:  # an extension type has its own way
            pass
    vars(thing)[name] = value
