"""tuple. One whose length is known when compiling is short and passed by value; any other is long."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from .primitives import buffer, counting, equal, index, is_constant, is_short, unrolled
from .registry import Buffer, Stored, implements, models
from .sequences import Array, Searchable


@implements(tuple)
def tuple_(items: Any = ()) -> Any:
    if is_short(items):
        return items[:]
    return items if isinstance(items, tuple) else _long(items if isinstance(items, list) else list(items))


def _long(row: Any) -> Any:
    made = LongTuple(len(row))
    made._put(row)
    return made


@models(tuple)
class LongTuple(Array):
    _family = tuple

    def __init__(self, capacity: int) -> None:
        self.size = 0
        self.items = buffer(capacity, self)

    @staticmethod
    def pack(items: tuple[Any, ...]) -> dict[str, Any]:
        return {"size": len(items), "items": Buffer(items)}

    @staticmethod
    def unpack(size: int, items: Stored) -> tuple[Any, ...]:
        return tuple(items.read(size))

    def _like(self, capacity: int) -> Any:
        return LongTuple(capacity)

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, tuple)

    def __iter__(self) -> Iterator[Any]:
        items = self.items
        for at in counting(0, self.size):
            yield items[at]


@models(None)
class ShortTuple(Searchable):
    """The compiler itself does `len`, indexing, looping, and `+` between two of these."""

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, tuple)

    def __bool__(self: Any) -> bool:
        return len(self) > 0

    def __contains__(self: Any, wanted: Any) -> bool:
        for at in unrolled(len(self)):
            if equal(self[at], wanted):
                return True
        return False

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, tuple):
            return NotImplemented
        if len(self) != len(other):
            return False
        for at in unrolled(len(self)):
            if not equal(self[at], other[at]):
                return False
        return True

    def _ordered(self: Any, other: Any, test: Any) -> Any:
        if not isinstance(other, tuple):
            return NotImplemented
        for at in unrolled(len(self)):
            if at >= len(other):
                break
            if not equal(self[at], other[at]):
                return test(self[at], other[at])
        return test(len(self), len(other))

    def _sliced(self, where: Any) -> Any:
        return _long(self)[where]

    def __reversed__(self: Any) -> Iterator[Any]:
        yield from self[::-1]

    def __add__(self: Any, other: Any) -> Any:
        return self[:] + other[:] if is_short(other) else _long(self).__add__(other)

    def __mul__(self: Any, times: Any) -> Any:
        times = index(times)
        if not is_constant(times) or times * len(self) > 8:
            return _long(self) * times
        repeated: Any = ()
        for _ in unrolled(times):
            repeated += self[:]
        return repeated

    __rmul__ = __mul__


@cache
def boxed(named: Any) -> Any:
    """The model of a named tuple on the heap, where one goes that is nested in itself. It has no methods:
    the compiler reads its fields back into a short tuple before it does anything else."""

    @models(None)
    class Box:
        _python = _family = named
        _boxed = tuple(f"item{at}" for at in range(len(named._fields)))

        @staticmethod
        def pack(row: Any) -> dict[str, Any]:
            return dict(zip(Box._boxed, row))

        @staticmethod
        def unpack(**fields: Any) -> Any:
            return tuple.__new__(named, [fields[name] for name in Box._boxed])

    return Box
