"""copy.copy and copy.deepcopy."""

import copy
from collections import deque
from enum import Enum
from types import BuiltinFunctionType, FunctionType
from typing import Any

from .primitives import address, cloned, counting, is_short, require, unrolled
from .registry import implements


@implements(copy.copy)
def shallow_copy(value: Any) -> Any:
    if value is None or isinstance(value, (Enum, int, float, complex, str, bytes, range, frozenset, tuple)):
        return value
    if isinstance(value, (list, set, dict, deque, bytearray)):
        return value.copy()
    if hasattr(value, "_copied"):
        return value._copied()
    return value.__copy__() if hasattr(value, "__copy__") else cloned(value, lambda part: part)


@implements(copy.deepcopy)
def deepcopy(value: Any) -> Any:
    """An object that is met twice would have to be copied once, which is left to Python."""
    met: list[int] = []
    made = _copy(value, met)
    met.sort()
    for at in counting(1, len(met)):
        require(met[at - 1] != met[at])
    return made


def _copy(value: Any, met: list[int]) -> Any:
    if value is None or isinstance(value, (Enum, int, float, complex, str, bytes, range, type)):
        return value
    if is_short(value):
        row: Any = ()
        for at in unrolled(len(value)):
            row += (_copy(value[at], met),)
        return row if type(value) is tuple else type(value)(*row)
    if isinstance(value, tuple):
        return tuple([_copy(item, met) for item in value])
    if isinstance(value, frozenset):
        return frozenset([_copy(item, met) for item in value])
    if isinstance(value, (FunctionType, BuiltinFunctionType)):
        return value
    if not isinstance(value, (list, set, dict, deque, bytearray)):
        if hasattr(value, "_copied"):  # a model that knows how
            return value._copied(met)
        twin = cloned(value, lambda part: _copy(part, met))
        met.append(address(value))
        return twin
    met.append(address(value))
    if isinstance(value, list):
        return [_copy(item, met) for item in value]
    if isinstance(value, set):
        return set([_copy(item, met) for item in value])
    if isinstance(value, deque):
        return deque([_copy(item, met) for item in value], value.maxlen)
    if isinstance(value, bytearray):
        return value.copy()
    made = value._like()  # type: ignore[attr-defined]
    for key, item in value.items():
        made[_copy(key, met)] = _copy(item, met)
    return made
