"""What lists and tuples have in common."""

from collections.abc import Iterator
from typing import Any

from .primitives import counting, equal, index, is_constant, move, position, require
from .registry import raw


class Searchable:
    """The methods that need only `len`, indexing and looping."""

    def __contains__(self: Any, wanted: Any) -> bool:
        for item in self:
            if equal(item, wanted):
                return True
        return False

    @raw
    def count(self: Any, wanted: Any) -> int:
        found = 0
        for item in self:
            found += 1 if equal(item, wanted) else 0
        return found

    @raw
    def index(self: Any, wanted: Any, start: Any = 0, stop: Any = 1 << 62) -> int:
        first, _, length = slice(index(start), index(stop))._span(len(self))  # type: ignore[attr-defined]
        for at in counting(first, first + length):
            if equal(self[at], wanted):
                return at  # type: ignore[no-any-return]
        raise ValueError

    def _is_like(self, other: Any) -> bool:
        raise NotImplementedError

    def _first_difference(self: Any, other: Any) -> int:
        """Where the two first differ, or -1."""
        for at in counting(0, min(len(self), len(other))):
            if not equal(self[at], other[at]):
                return at  # type: ignore[no-any-return]
        return -1

    def _ordered(self: Any, other: Any, test: Any) -> Any:
        if not self._is_like(other):
            return NotImplemented
        at = self._first_difference(other)
        return test(len(self), len(other)) if at < 0 else test(self[at], other[at])

    def __eq__(self: Any, other: Any) -> Any:
        if not self._is_like(other):
            return NotImplemented
        return len(self) == len(other) and self._first_difference(other) < 0

    def __lt__(self, other: Any) -> Any:
        return self._ordered(other, lambda a, b: a < b)

    def __le__(self, other: Any) -> Any:
        return self._ordered(other, lambda a, b: a <= b)

    def __gt__(self, other: Any) -> Any:
        return self._ordered(other, lambda a, b: a > b)

    def __ge__(self, other: Any) -> Any:
        return self._ordered(other, lambda a, b: a >= b)


class Array(Searchable):
    """`size` items in the buffer `items`. `_like(capacity)` makes an empty one of the same class."""

    size: int
    items: Any

    def _like(self, capacity: int) -> Any:
        raise NotImplementedError

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return self._sliced(at)
        return self.items[position(at, self.size)]

    @raw
    def _sliced(self, where: Any) -> Any:
        start, step, length = where._span(self.size)
        part = self._like(length)
        if is_constant(step) and step == 1:
            move(part.items, 0, self.items, start, length)
        else:
            for i in counting(0, length):
                part.items[i] = self.items[start + i * step]
        part.size = length
        return part

    @raw
    def __iter__(self) -> Iterator[Any]:
        at = 0
        while at < self.size:
            yield self.items[at]
            at += 1

    @raw
    def __reversed__(self) -> Iterator[Any]:
        return self._backwards(self.size - 1)

    @raw
    def _backwards(self, at: int) -> Iterator[Any]:
        while 0 <= at < self.size:
            yield self.items[at]
            at -= 1

    @raw
    def __add__(self, other: Any) -> Any:
        if not self._is_like(other):
            return NotImplemented
        both = self._like(self.size + len(other))
        both._put(self)
        both._put(other)
        return both

    def __mul__(self, times: Any) -> Any:
        times = max(0, index(times))
        require(times < 1 << 31)
        repeated = self._like(self.size * times)
        for _ in counting(0, times):
            for item in self:
                repeated.items[repeated.size] = item
                repeated.size += 1
        return repeated

    __rmul__ = __mul__

    @raw
    def _put(self, row: Any) -> None:
        """Add a list's or tuple's items, for which there is room."""
        size = self.size
        if isinstance(row, Array):
            count = row.size
            move(self.items, size, row.items, 0, count)
            size += count
        else:
            for item in row:
                self.items[size] = item
                size += 1
        self.size = size
