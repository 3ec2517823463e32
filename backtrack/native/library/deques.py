"""deque: a ring of `mask + 1` places, with `size` items from `head` on."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from ..types import ABSENT
from .primitives import buffer, counting, forget, index, position, rarely, require
from .registry import Buffer, Stored, cold, implements, models, raw, shared
from .sequences import Searchable

FIRST_CAPACITY = 32
UNLIMITED = 1 << 62


@implements(deque)
def deque_(iterable: Any = (), maxlen: Any = None) -> Any:
    limit = UNLIMITED if maxlen is None else index(maxlen)
    require(limit >= 0, ValueError)
    require(maxlen is None or limit < UNLIMITED)
    made = Deque(limit)
    made._extend(iterable, made.append)
    return made


@models(deque)
class Deque(Searchable):
    size: int

    def __init__(self, limit: int) -> None:
        self.size = self.head = self.changes = 0
        self.limit, self.mask = limit, FIRST_CAPACITY - 1
        self.items = buffer(FIRST_CAPACITY, self)

    @staticmethod
    def pack(queue: deque[Any]) -> dict[str, Any]:
        capacity = 2 << len(queue).bit_length()
        return {
            "size": len(queue),
            "head": 0,
            "changes": 0,
            "limit": UNLIMITED if queue.maxlen is None else queue.maxlen,
            "mask": capacity - 1,
            "items": Buffer([*queue, *[ABSENT] * (capacity - len(queue))]),
        }

    @staticmethod
    def blank() -> deque[Any]:
        return deque()

    @staticmethod
    def fill(
        target: deque[Any], size: int, head: int, changes: int, limit: int, mask: int, items: Stored
    ) -> None:
        row = items.read(min(head + size, mask + 1), head) + items.read(head + size - mask - 1)
        deque.__init__(target, row, None if limit == UNLIMITED else limit)

    @property
    def maxlen(self) -> Any:
        return None if self.limit == UNLIMITED else self.limit

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, deque)

    def __len__(self) -> int:
        return self.size

    @raw
    def _place(self, at: int) -> int:
        return self.head + at & self.mask

    def __getitem__(self, at: Any) -> Any:
        require(not isinstance(at, slice))
        return self.items[self._place(position(at, self.size))]

    def __setitem__(self, at: Any, item: Any) -> None:
        require(not isinstance(at, slice))
        self.items[self._place(position(at, self.size))] = item

    def __iter__(self) -> Iterator[Any]:
        return self._walk(self.changes, False)

    def __reversed__(self) -> Iterator[Any]:
        return self._walk(self.changes, True)

    @raw
    def _walk(self, changes: int, backwards: bool) -> Iterator[Any]:
        """What a change on the way does is Python's to say."""
        require(self.changes == changes)
        size = self.size
        for at in counting(0, size):
            yield self.items[self._place(size - 1 - at if backwards else at)]
            require(self.changes == changes)

    @raw
    def _resize(self, by: int) -> None:
        if by > 0 and rarely(self.size > self.mask):
            self._grow()
        self.size += by
        self.changes += 1

    @cold
    @raw
    def _grow(self) -> None:
        larger = buffer(2 * self.size)
        for at in counting(0, self.size):
            larger[at] = self.items[self._place(at)]
        self.items, self.head, self.mask = larger, 0, 2 * self.size - 1

    @raw
    def append(self, item: Any) -> None:
        self._resize(1)
        self.items[self._place(self.size - 1)] = item
        if self.size > self.limit:
            self.popleft()

    def appendleft(self, item: Any) -> None:
        self._resize(1)
        self.head = self._place(-1)
        self.items[self.head] = item
        if self.size > self.limit:
            self.pop()

    def _take(self, at: int) -> Any:
        require(self.size > 0, IndexError)
        place = self._place(at)
        item = self.items[place]
        forget(self.items, place)
        self._resize(-1)
        return item

    @raw
    def pop(self) -> Any:
        return self._take(self.size - 1)

    def popleft(self) -> Any:
        item = self._take(0)
        self.head = self._place(1)
        return item

    def _extend(self, items: Any, add: Any) -> None:
        for item in list(items) if isinstance(items, deque) else items:  # it may be this one
            add(item)

    def extend(self, items: Any) -> None:
        self._extend(items, self.append)

    def extendleft(self, items: Any) -> None:
        self._extend(items, self.appendleft)

    def clear(self) -> None:
        while self.size:
            self.pop()

    def copy(self) -> Any:
        made = Deque(self.limit)
        for item in self:
            made.append(item)
        return made

    @shared
    def rotate(self, n: Any = 1) -> None:
        size, steps = self.size, index(n)
        if size > 1:
            self.changes += 1
            steps %= size
            for _ in counting(0, steps if steps <= size >> 1 else 0):
                self.appendleft(self.pop())
            for _ in counting(0, size - steps if steps > size >> 1 else 0):
                self.append(self.popleft())

    @raw
    def reverse(self) -> None:
        self.changes += 1
        for at in counting(0, self.size >> 1):
            self[at], self[~at] = self[~at], self[at]

    @raw
    def __delitem__(self, at: Any) -> None:
        require(not isinstance(at, slice))
        at = position(at, self.size)
        self.rotate(-at)
        self.popleft()
        self.rotate(at)

    @raw
    def insert(self, at: Any, item: Any) -> None:
        at = index(at)
        require(self.size < self.limit, IndexError)
        at = max(0, at + self.size) if at < 0 else min(at, self.size)
        self.rotate(-at)
        self.appendleft(item)
        self.rotate(at)

    def remove(self, item: Any) -> None:
        del self[self.index(item)]

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def __add__(self, other: Any) -> Any:
        return self.copy().__iadd__(other) if isinstance(other, deque) else NotImplemented

    def __imul__(self, times: Any) -> Any:
        row = list(self) * times
        self.clear()
        return self.__iadd__(row)

    def __mul__(self, times: Any) -> Any:
        return self.copy().__imul__(times)

    __rmul__ = __mul__
