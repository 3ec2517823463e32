"""list."""

from typing import Any

from .primitives import (
    buffer,
    choose,
    counting,
    forget,
    index,
    is_short,
    move,
    position,
    rarely,
    regrown,
    require,
    room,
    unite,
)
from .registry import Buffer, Stored, implements, models, raw
from .sequences import Array
from .sorting import sort_in_place


@implements(list)
def list_(items: Any = ()) -> Any:
    made = List(len(items) if isinstance(items, Array) or is_short(items) else 0)
    if isinstance(items, Array) or is_short(items):
        made._put(items)
    else:
        made.extend(items)
    return made


@models(list)
class List(Array):
    def __init__(self, capacity: int, donor: Any = None) -> None:
        """Empty; or with the items of a donor that is not used again."""
        if donor is None:
            self.size = 0
            self.capacity = capacity = room(capacity, self)
            self.items = buffer(capacity, self)
        else:
            unite(self, donor)  # so that both are on the stack, or neither
            self.size, self.capacity, self.items = donor.size, donor.capacity, donor.items

    @staticmethod
    def pack(items: list[Any]) -> dict[str, Any]:
        return {"size": len(items), "capacity": len(items), "items": Buffer(items)}

    blank = list

    @staticmethod
    def fill(target: list[Any], size: int, capacity: int, items: Stored) -> None:
        target[:] = items.read(size)

    def _like(self, capacity: int) -> Any:
        return List(capacity)

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, list)

    @raw
    def _reserve(self, needed: int) -> None:
        if rarely(needed > self.capacity):
            self.capacity = capacity = needed + self.size + 3
            self.items = regrown(self.items, self.size, capacity)

    @raw
    def _splice(self, at: int, removed: int, added: int) -> None:
        """Turn `removed` items into a gap of `added`."""
        size = self.size
        self._reserve(size - removed + added)
        move(self.items, at + added, self.items, at + removed, size - at - removed)
        self._truncate(size - removed + added)

    def _truncate(self, size: int) -> None:
        for at in counting(size, self.size):
            forget(self.items, at)
        self.size = size

    def __setitem__(self, at: Any, item: Any) -> None:
        if isinstance(at, slice):
            self._replace(at, list(item))
        else:
            self.items[position(at, self.size)] = item

    @raw
    def _replace(self, where: Any, new: Any) -> None:
        start, step, length = where._span(self.size)
        if step == 1:
            self._splice(start, length, new.size)
        else:
            require(length == new.size, ValueError)
        for i in counting(0, new.size):
            self.items[start + i * step] = new.items[i]

    @raw
    def __delitem__(self, at: Any) -> None:
        if not isinstance(at, slice):
            return self._splice(position(at, self.size), 1, 0)
        start, step, length = at._span(self.size)  # type: ignore[attr-defined]
        if step == 1:
            return self._splice(start, length, 0)
        for i in counting(0, length):
            self._splice(start + i * (step - 1 if step > 0 else step), 1, 0)

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def __imul__(self, times: Any) -> Any:
        self[:] = self * times
        return self

    @raw
    def append(self, item: Any) -> None:
        size = self.size
        self._reserve(size + 1)
        self.items[size] = item
        self.size = size + 1

    @raw
    def extend(self, items: Any) -> None:
        if isinstance(items, Array) or is_short(items):
            self._reserve(self.size + len(items))
            self._put(items)
        else:
            for item in items:
                self.append(item)

    @raw
    def insert(self, at: Any, item: Any) -> None:
        at = index(at)
        at = choose(at < 0, max(0, at + self.size), min(at, self.size))
        self._splice(at, 0, 1)
        self.items[at] = item

    @raw
    def pop(self, at: Any = -1) -> Any:
        last = self.size - 1
        where = position(at, self.size)
        item = self.items[where]
        if at != -1:
            move(self.items, where, self.items, where + 1, last - where)
        forget(self.items, last)
        self.size = last
        return item

    def remove(self, item: Any) -> None:
        self.pop(self.index(item))

    def clear(self) -> None:
        self._truncate(0)

    def copy(self) -> Any:
        return list(self)

    @raw
    def reverse(self) -> None:
        items, last = self.items, self.size - 1
        for i in counting(0, self.size >> 1):
            items[i], items[last - i] = items[last - i], items[i]

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        sort_in_place(self, key, reverse)
