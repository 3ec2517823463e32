"""range."""

from collections.abc import Iterator
from typing import Any

from .builtins import NotGiven
from .primitives import below, choose, counting, index, is_constant, poll, position, require, unforeseen
from .registry import implements, models, raw

LONGEST_LOOP = 1 << 28
"""A longer loop must look out for interruptions."""


@implements(range)
def range_(start: Any, stop: Any = NotGiven, step: Any = 1) -> Any:
    if stop is NotGiven:
        return Range(0, index(start), 1)
    require(index(step) != 0, ValueError)
    return Range(index(start), index(stop), index(step))


@models(range, "start stop step")
class Range:
    def __init__(self, start: int, stop: int, step: int) -> None:
        self.start, self.stop, self.step = start, stop, step

    @staticmethod
    def pack(value: range) -> dict[str, Any]:
        return {"start": value.start, "stop": value.stop, "step": value.step}

    @staticmethod
    def unpack(start: int, stop: int, step: int) -> range:
        return range(start, stop, step)

    def __len__(self) -> int:
        step = self.step
        span = self.stop - self.start if step > 0 else self.start - self.stop
        if is_constant(step) and abs(step) == 1:
            return index(choose(span > 0, span, 0))
        return index((span - 1) // abs(step) + 1) if span > 0 else 0

    def __iter__(self) -> Iterator[int]:
        if unforeseen(len(self) >= LONGEST_LOOP):
            for i in counting(0, len(self)):
                poll()
                yield self._at(i)
        elif is_constant(self.step) and self.step == 1:
            yield from counting(self.start, self.stop)
        else:
            for i in counting(0, len(self)):
                yield self._at(i)

    @raw
    def _at(self, i: int) -> int:
        return self.start + i * self.step

    def __reversed__(self) -> Iterator[int]:
        yield from self[::-1]

    def __getitem__(self, at: Any) -> Any:
        if not isinstance(at, slice):
            return self._at(position(at, len(self)))
        first, step, length = at._span(len(self))  # type: ignore[attr-defined]
        require(at.start is None and at.stop is None or length > 0)  # the ends of an empty one are odd
        stop = first + length * step if step == 1 or step == -1 else _end(at, step, len(self))
        return Range(
            index(self.start + first * self.step), index(self.start + stop * self.step), self.step * step
        )

    def __contains__(self, item: Any) -> bool:
        if not isinstance(item, int):
            return item in list(self)
        if is_constant(self.step) and self.step == 1:
            return self.start <= item < self.stop
        offset = item - self.start
        return offset % self.step == 0 and below(offset // self.step, len(self))

    def __eq__(self, other: Any) -> Any:
        return list(self) == list(other) if isinstance(other, range) else NotImplemented

    def index(self, item: Any) -> int:
        return list(self).index(item)

    def count(self, item: Any) -> int:
        return int(item in self)


def _end(where: Any, step: int, size: int) -> int:
    unit = 1 if step > 0 else -1
    first, _, length = slice(where.start, where.stop, unit)._span(size)  # type: ignore[attr-defined]
    return index(first + length * unit)
