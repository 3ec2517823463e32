"""The table behind dict and its subclasses: entries in the order of their making, and an index to them.

The index is searched in a straight line. Each of its 32-bit slots has an entry's number below, and more
bits of the key's hash above, so a wrong key is seldom looked at. No hash is kept.

Vacated slots are never used again. So no search passes the slot of the newest entry, and deleting that
entry, as `undo` does, leaves no trace.
"""

from array import array
from collections.abc import Iterator
from typing import Any

from .hashing import GOLDEN, is_same_key
from .primitives import (
    below,
    buffer,
    counting,
    forget,
    is_plain,
    like,
    move,
    prefetch,
    rarely,
    require,
    shift_right,
)
from .registry import Buffer, Stored, cold, models, raw
from .sets_table import Bytes, Words, zeroed

EMPTY, VACATED, TAKEN = 0, 1, 1 << 31
FIRST_SHIFT, FIRST_CAPACITY = 60, 8
BATCH = 32
SPARSE = 1 << 14
"""An index of up to this many slots is at most half full; a larger one, three quarters."""


@raw
def _capacity(shift: int) -> int:
    slots = 1 << 64 - shift
    return slots >> 1 if slots <= SPARSE else slots - (slots >> 2)


@raw
def _shift_for(count: int) -> int:
    shift = FIRST_SHIFT
    while _capacity(shift) < count:
        shift -= 1
    return shift


@models(None)
class Entries:
    """`end` entries, of which `size` are not `dead`; `spare` more can be made before the table is rebuilt.

    An entry's number is good for as long as `changes` stays the same.
    """

    size: int

    def __init__(self) -> None:
        self.size = self.changes = 0
        self._open(FIRST_SHIFT, FIRST_CAPACITY, self)

    @raw
    def _open(self, shift: int, capacity: int, owner: Any = None) -> None:
        require(shift > 33)
        slots = 1 << 64 - shift
        self.shift, self.mask, self.end, self.spare = shift, slots - 1, 0, capacity
        self.names, self.contents = buffer(capacity, owner), buffer(capacity, owner)
        self.dead: Any = None  # a flag for each entry, once one is needed
        self.slots = zeroed(slots, owner, Words)

    @staticmethod
    def pack(mapping: Any) -> dict[str, Any]:
        size = len(mapping)
        shift = min(_shift_for(size), 64 - (4 * size).bit_length()) if size < 256 else _shift_for(size)
        mask = (1 << 64 - shift) - 1
        slots, upper = array("I", bytes(4 * mask + 4)), TAKEN - 1 & ~mask
        for entry, code in enumerate(map(hash, mapping), TAKEN):
            mixed = code * GOLDEN >> shift - 32
            at = mixed >> 32 & mask
            while slots[at]:
                at = at + 1 & mask
            slots[at] = mixed & upper | entry
        return {
            "size": size,
            "changes": 0,
            "shift": shift,
            "mask": mask,
            "end": size,
            "spare": 0,
            "names": Buffer([*mapping]),
            "contents": Buffer([*mapping.values()]),
            "dead": None,
            "slots": Words(slots),
        }

    @staticmethod
    def fill(
        target: Any, size: int, end: int, names: Stored, contents: Stored, dead: Stored, **rest: Any
    ) -> None:
        if size == end:
            keys, values = names.read(end), contents.read(end)
        else:
            alive = [at for at, gone in enumerate(dead.read(end)) if not gone]
            keys, values = names.pick(alive), contents.pick(alive)
        target.clear()
        dict.update(target, zip(keys, values))

    @staticmethod
    def fingerprint(mapping: Any) -> Any:
        held = [*mapping, *mapping.values(), getattr(mapping, "default_factory", None)]
        return [*map(id, held)], held

    def __len__(self) -> int:
        return self.size

    @raw
    def _start(self, code: int) -> tuple[int, int]:
        """The first slot for a hash, and the upper bits of what is put there."""
        mixed = shift_right(code * GOLDEN, self.shift - 32)
        return shift_right(mixed, 32), mixed & TAKEN - 1 & ~self.mask | TAKEN

    @raw
    def _search(self, key: Any, code: int) -> tuple[int, int]:
        """The key's entry and slot; or -1, and the slot that it would get."""
        at, tag = self._start(code)
        before = self.size, self.changes
        while True:
            word = self.slots[at]
            if below(word ^ tag, self.mask):
                same = is_same_key(self.names[word ^ tag], key, code)
                self._require_unchanged(before, key)
                if not rarely(not same):
                    return word ^ tag, at
            elif word == EMPTY:
                return -1, at
            at = at + 1 & self.mask

    def _require_unchanged(self, before: tuple[int, int], key: Any) -> None:
        """A user's `__eq__` or `__hash__` may have changed this very dict."""
        if not (is_plain(self.names) and is_plain(key)):
            require((self.size, self.changes) == before)

    def _hash_at(self, entry: int) -> int:
        before = self.size, self.changes
        code = hash(self.names[entry])
        self._require_unchanged(before, None)
        return code

    def _find(self, key: Any) -> int:
        return self._search(key, hash(key))[0]

    def _has(self, key: Any, code: int) -> bool:
        return self._search(key, code)[0] >= 0

    @raw
    def _free_slot(self, code: int) -> int:
        at = self._start(code)[0]
        while self.slots[at] != EMPTY:
            at = at + 1 & self.mask
        return at

    @raw
    def _insert(self, key: Any, code: int, slot: int, value: Any) -> None:
        if rarely(self.spare == 0):
            slot = self._rebuild(code)
        self.slots[slot] = self._start(code)[1] | self.end
        self._append(key, value)
        self.size += 1

    @raw
    def _append(self, key: Any, value: Any) -> None:
        entry = self.end
        self.names[entry], self.contents[entry] = key, value
        self.end = entry + 1
        self.spare -= 1

    @cold
    @raw
    def _rebuild(self, code: int) -> int:
        """Make room and drop the dead. Gives the free slot for a hash."""
        names, contents, dead, end = self.names, self.contents, self.dead, self.end
        shift = _shift_for(self.size + (self.size >> 1) + 1)
        self._open(shift, _capacity(shift))
        self.changes += 1
        for entry in counting(0, end):
            if dead is None or not dead[entry]:
                self._append(names[entry], contents[entry])
        for first in counting(0, (self.size + BATCH - 1) // BATCH):
            self._index(BATCH * first, min(BATCH, self.size - BATCH * first))
        return self._free_slot(code)

    @raw
    def _index(self, first: int, count: int) -> None:
        """Give these entries their slots. All are fetched first, so that the waits for memory overlap."""
        codes = [self._hash_at(first + i) for i in counting(0, count)]
        for code in codes:
            prefetch(self.slots, self._start(code)[0])
        for i, code in enumerate(codes):
            self.slots[self._free_slot(code)] = self._start(code)[1] | first + i

    @raw
    def _delete(self, entry: int, slot: int) -> None:
        forget(self.names, entry)
        forget(self.contents, entry)
        self.size -= 1
        self.changes += 1
        if entry == self.end - 1:
            self.slots[slot], self.end = EMPTY, entry
            self.spare += 1
            while self.end > self.size and self._is_dead(self.end - 1):
                self.end -= 1
                self._set_dead(self.end, 0)
        else:
            if rarely(self.dead is None):
                self.dead = zeroed(self.end + self.spare, None, Bytes)
            self.slots[slot] = VACATED
            self._set_dead(entry, 1)

    def _is_dead(self, entry: int) -> bool:
        dead = self.dead
        return dead is not None and dead[entry] != 0

    def _set_dead(self, entry: int, flag: int) -> None:
        dead = self.dead
        if dead is not None:
            dead[entry] = flag

    @raw
    def _mirror(self, other: Any) -> None:
        """Copy the entries and the index of a table with none dead, into a new one."""
        like(self.names, other.names)
        like(self.contents, other.contents)
        size = other.size
        self._open(other.shift, size + other.spare)
        move(self.slots, 0, other.slots, 0, other.mask + 1)
        move(self.names, 0, other.names, 0, size)
        move(self.contents, 0, other.contents, 0, size)
        self.size, self.end, self.spare = size, size, other.spare

    def _alive(self, backwards: bool = False) -> Iterator[int]:
        """The entries' numbers. What a change of keys on the way does is Python's to say."""
        return self._walk(self.size, self.changes, backwards)

    @raw
    def _walk(self, size: int, changes: int, backwards: bool) -> Iterator[int]:
        require(self.size == size and self.changes == changes)
        end = self.end
        for step in counting(0, end):
            entry = end - 1 - step if backwards else step
            if size == end or not self._is_dead(entry):
                yield entry
                require(self.size == size and self.changes == changes)

    def _entries(self, any_order: bool) -> Iterator[Any]:
        """Each key and its hash, as sets give theirs."""
        for entry in self._alive():
            yield self.names[entry], self._hash_at(entry)
