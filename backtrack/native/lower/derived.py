"""Instances of subclasses of int and str, such as the members of an IntEnum, act as their plain value."""

import operator
from typing import Any

from ..library import objects
from ..live import PLAIN, Method, class_attribute
from ..types import ABSENT, Ref, Type
from . import attributes
from .builder import Builder
from .values import Value, constant, struct

_BUILT_IN = {
    "__hash__": hash, "__len__": len, "__iter__": iter, "__bool__": bool,
    "__int__": int, "__index__": int, "__float__": float,
}  # fmt: skip


def base_of(kind: Type) -> type | None:
    if isinstance(kind, Ref) and isinstance(kind.cls, type):
        return next((base for base in (int, str) if issubclass(kind.cls, base)), None)
    return None


def plain(b: Builder, value: Value) -> Value:
    return b.dispatch(value, lambda one: attributes.load(b, one, PLAIN) if base_of(one.type) else one)


def inherits(kind: Type, name: str) -> bool:
    """Whether the class has under this name just what its built-in base has, which may be nothing."""
    base = base_of(kind)
    return base is not None and class_attribute(kind.cls, name) is class_attribute(base, name)


def special(kind: Type, name: str) -> Value | None:
    """The base's method for an operator."""
    if not inherits(kind, name) or class_attribute(kind.cls, name) is ABSENT:
        return None
    function: Any = _BUILT_IN.get(name) or getattr(operator, name, None)
    if function:
        return struct(Method(objects.on_plain), [constant(function)])
    function = getattr(operator, name.replace("r", "", 1), None)
    return function and struct(Method(objects.on_plain_reflected), [constant(function)])
