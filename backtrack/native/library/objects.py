"""Cells, slices, and the protocols that Python applies to any object."""

from collections.abc import Iterator
from functools import cache
from types import CellType
from typing import Any

from ..types import ABSENT
from .primitives import choose, counting, equal, index, plain, poll, require
from .registry import models, raw


@models(CellType)
class Cell:
    """A variable that a closure shares with its function."""

    @staticmethod
    def pack(cell: CellType) -> dict[str, Any]:
        try:
            return {"value": cell.cell_contents}
        except ValueError:
            return {"value": ABSENT}

    blank = CellType

    @staticmethod
    def fill(cell: CellType, value: Any) -> None:
        if value is ABSENT:
            del cell.cell_contents
        else:
            cell.cell_contents = value


@models(slice, "start stop step")
class Slice:
    def __init__(self, start: Any, stop: Any, step: Any) -> None:
        self.start, self.stop, self.step = start, stop, step

    @staticmethod
    def pack(value: slice) -> dict[str, Any]:
        return {"start": value.start, "stop": value.stop, "step": value.step}

    @staticmethod
    def unpack(start: Any, stop: Any, step: Any) -> slice:
        return slice(start, stop, step)

    @raw
    def _span(self, size: int) -> tuple[int, int, int]:
        """The first index, the step and the number of items, in a sequence of this size."""
        step = 1 if self.step is None else index(self.step)
        require(step != 0, ValueError)
        require(-(1 << 62) < step < 1 << 62)
        if step > 0:
            start = _clamped(self.start, 0, 0, size, size)
            length = _clamped(self.stop, size, 0, size, size) - start
            stride = step
        else:
            start = _clamped(self.start, size - 1, -1, size - 1, size)
            length = start - _clamped(self.stop, -1, -1, size - 1, size)
            stride = -step
        length = choose(length > 0, length, 0)
        return start, step, length if stride == 1 else (length + stride - 1) // stride


@raw
def _clamped(bound: Any, default: int, low: int, high: int, size: int) -> int:
    if bound is None:
        return default
    at = index(bound)
    at = choose(at < 0, at + size, at)
    return index(choose(at < low, low, choose(at > high, high, at)))


POSITIONAL = (list, tuple, str, range, bytes, bytearray)
"""Looping over these is the same as indexing them until their length."""


def has_positions(value: Any) -> bool:
    return isinstance(value, POSITIONAL)


def in_any_order(items: Any) -> Any:
    """The items, for a reader that calls no user's code and to which the order of ints is all the same."""
    is_set = type(items) is set or type(items) is frozenset
    return items._ints() if is_set and items._has_ints() else items


def begun(items: Any) -> Any:
    """The items to loop over later. A dict or set notices from now on if its size changes."""
    return items if has_positions(items) else iter(items)


def indexable(items: Any) -> Any:
    return items if has_positions(items) else list(items)


def unpackable(items: Any, count: int, starred: bool) -> Any:
    """The items as something to index, given that they are enough for the targets."""
    if has_positions(items) or starred:
        row = indexable(items)
    else:
        row = []
        for item in items:
            require(len(row) < count, ValueError)
            row.append(item)
    require(len(row) >= count - 1 if starred else len(row) == count, ValueError)
    return row


def middle(row: Any, before: int, after: int) -> list[Any]:
    return [row[i] for i in counting(before, len(row) - after)]


def spread(first: tuple[Any, ...], more: Any, least: int) -> tuple[Any, ...]:
    whole = first + tuple(more) if first else tuple(more)
    require(len(whole) >= least)
    return whole


def exactly(arguments: Any, count: int) -> Any:
    row = indexable(arguments)
    require(len(row) == count)
    return row


def rest(arguments: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    return arguments[count:] if count else arguments


def contains(container: Any, wanted: Any) -> bool:
    for item in container:
        if equal(item, wanted):
            return True
    return False


def on_plain(function: Any, member: Any, *args: Any) -> Any:
    return function(plain(member), *args)


def on_plain_reflected(function: Any, member: Any, other: Any) -> Any:
    return function(other, plain(member))


def has_key(mapping: Any, key: Any) -> bool:
    return key in mapping


def steps(iterator: Any) -> Iterator[Any]:
    while True:
        poll()
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def by_index(container: Any) -> Iterator[Any]:
    at = 0
    while True:
        poll()
        try:
            item = container[at]
        except IndexError:
            return
        yield item
        at += 1


def member_with_value(members: Any, value: Any) -> Any:
    for member in members:
        if member._value_ == value:
            return member
    require(False)


@raw
def copy_elements(target: Any, at: int, source: Any, start: int, count: int) -> None:
    for i in counting(0, count):
        target[at + i] = source[start + i]


class KeywordRow(tuple[Any, ...]):
    """What a ** parameter holds: a named tuple, with one subclass for each row of names."""

    _fields: tuple[str, ...]


@cache
def keyword_class(names: tuple[str, ...]) -> type[KeywordRow]:
    return type("dict", (KeywordRow,), {"_fields": names, "__slots__": ()})


def keyword_row(keywords: dict[str, Any]) -> KeywordRow:
    return keyword_class(tuple(keywords))(keywords.values())


def keyword_dict(row: Any) -> dict[str, Any]:
    return {name: value for name, value in zip(type(row)._fields, row)}


def made_from(cls: Any, items: Any) -> Any:
    """A named tuple's `_make`."""
    row = tuple(items)
    require(len(row) == len(cls._fields))
    return cls(*row)


def member_named(members: Any, name: Any) -> Any:
    for own, member in members:
        if own == name:
            return member
    require(False, KeyError)


def same_int(a: int, b: int) -> bool:
    """`is`. Whether two equal ints are one object is known only for the small ones."""
    require(a != b or -5 <= a <= 256)
    return a == b
