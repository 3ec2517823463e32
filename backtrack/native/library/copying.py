"""copy.deepcopy of plain containers."""

import copy
from collections import deque
from enum import Enum
from typing import Any

from .primitives import address, counting, is_short, refuse, require, unrolled
from .registry import implements


@implements(copy.deepcopy)
def deepcopy(value: Any) -> Any:
    """A container that is met twice would have to be copied once, which is left to Python."""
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
    if not isinstance(value, (list, set, dict, deque, bytearray)):
        refuse("a deep copy of anything but built-in containers and values is not supported")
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
