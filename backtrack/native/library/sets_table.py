"""The table behind set and frozenset. Each member is in the slot where CPython has it, so orders agree.

A search for a hash starts at its low bits, looks at a run of slots, and jumps on by its higher bits.
Three things make that cheaper here, and none moves a member:

- Each slot has a one-byte tag, so one instruction looks at a whole run.
- A set of ints also has its members from 0 to 63 as the bits of `low`. `high` has the bit `key % 64` for
  each other member that it has had, which rules most strangers out.
- Any other set whose members are removed one by one has `hints`: their slots, in a nearly empty table.

A temporary set of ints whose order nothing ever asks for is *loose*: those members are only in `low`.
"""

from collections.abc import Iterator
from typing import Any

from ..refusal import Refusal
from ..types import ABSENT
from . import sets_live
from .hashing import GOLDEN, is_same_key, rough
from .primitives import (
    admit,
    below,
    buffer,
    choose,
    counting,
    foreign,
    forget,
    holds_nothing,
    holds_points,
    holds_words,
    is_marked,
    is_plain,
    is_temporary,
    is_word,
    like,
    mark,
    matching,
    move,
    rarely,
    refuse,
    require,
    shift_right,
)
from .registry import Buffer, Stored, cold, raw, shared
from .sets_live import IS_KNOWN

EMPTY, VACATED, TAKEN = 0, 1, 128
"""Tags. That of a member is `TAKEN` plus seven bits made from its hash."""

SMALLEST, RUN, PADDING = 8, 10, 16


HINT, MAX_HINTED = 1 << 20, 1024
"""A hint is the sum of this and the slot, over the members that share it. Larger tables have none."""

PATIENCE = 3
"""The searches that a table does without hints. A copy that is soon thrown away needs none."""


class Words(Buffer):
    storage = "I"
    pooled = False


class Bytes(Buffer):
    storage = "B"
    pooled = False


def zeroed(count: int, owner: Any, kind: type[Buffer]) -> Any:
    made = buffer(count, owner, kind)
    for at in counting(0, count):
        made[at] = 0
    return made


def lowest(word: int) -> Any:
    return foreign("llvm.cttz", int, word, False)


def population(word: int) -> Any:
    return foreign("llvm.ctpop", int, word)


@raw
def _tag(code: int) -> int:
    return shift_right(code * GOLDEN, 57) | TAKEN


@raw
def _run(at: int, mask: int) -> Any:
    """A bit for each slot that is tried from this one on. There is no run near the table's end."""
    return choose(at + RUN - 1 <= mask, (1 << RUN) - 1, 1)


@cold
@raw
def _taken_from(tags: Any, start: int, mask: int) -> int:
    """A bit for each of 64 slots that has a member."""
    taken = 0
    for at in counting(0, 4 if start < mask else 0):
        taken |= matching(tags, start + 16 * at, TAKEN, or_more=True) << 16 * at
    return taken


@raw
def _bit(at: int) -> Any:
    return choose(below(at, 64), 1 << (at & 63), 0)


@raw
def slots_over(count: int) -> Any:
    return choose(count < SMALLEST, SMALLEST, 1 << 64 - foreign("llvm.ctlz", int, count, False))


def _word(places: list[int]) -> int:
    word = sum([1 << at for at in places])
    return word - (word >> 63 << 64)


class Table:
    """`size` members in `mask + 1` slots, of which `filled` are not empty.

    Of the first 64 slots, `taken` has a bit for each with a member, and `used` for each that is not empty.
    """

    size: int
    hints: Any

    def __init__(self, slots: int = SMALLEST) -> None:
        if not IS_KNOWN:
            refuse("sets are not supported on this version of Python")
        self.size = self.low = self.high = self.finger = 0
        self.code = -1
        self._open(slots, self)

    @raw
    def _open(self, slots: int, owner: Any = None) -> None:
        self.mask, self.hints = slots - 1, None
        self.filled = self.taken = self.used = self.searches = 0
        self.keys, self.hashes = buffer(slots, owner), buffer(slots, owner)
        self.tags = zeroed(slots + PADDING, owner, Bytes)

    @staticmethod
    def pack(members: Any) -> dict[str, Any]:
        if not IS_KNOWN:
            raise Refusal("sets are not supported on this version of Python")
        addresses, hashes, filled, finger = sets_live.read(members)
        ints = {int}.issuperset(map(type, members))
        keys, tags = [0 if ints and members else ABSENT] * len(hashes), bytearray(len(hashes) + PADDING)
        following = iter(members).__next__
        for at, code in enumerate(hashes):
            if code == -1:
                tags[at] = VACATED
            elif addresses[at]:
                keys[at], tags[at] = following(), code * GOLDEN >> 57 & 127 | TAKEN
        return {
            "size": len(members),
            "low": _word([key for key in members if 0 <= key < 64]) if ints else 0,
            "high": _word([*{key & 63 for key in members if not 0 <= key < 64}]) if ints else 0,
            "taken": _word([at for at in range(64)[: len(hashes)] if tags[at] >= TAKEN]),
            "used": _word([at for at in range(64)[: len(hashes)] if tags[at]]),
            "finger": finger,
            "code": -1,
            "mask": len(hashes) - 1,
            "filled": filled,
            "keys": Buffer(keys),
            "hashes": Buffer(hashes),
            "tags": Bytes(memoryview(tags)),
            "hints": None,
            "searches": 0,
        }

    # What is known when compiling

    def _has_ints(self) -> bool:
        return holds_words(self.keys)

    def _is_loose(self) -> bool:
        return holds_words(self.keys) and is_temporary(self) and not is_marked(self, "ordered")

    def _is_hinted(self) -> bool:
        return (
            is_marked(self, "picked")
            and is_plain(self.keys)
            and not self._has_ints()
            and not is_temporary(self)
        )

    # Looking

    def __len__(self) -> int:
        return self.size

    def _is_low(self) -> Any:
        """Whether `low` is the whole of this set of ints."""
        return not rarely(self.size != population(self.low))

    @raw
    def _has(self, key: Any, code: Any = None) -> Any:
        if self._has_ints() and is_word(key):
            if below(key, 64):
                return self.low >> key & 1 != 0
            return self.high >> (key & 63) & 1 != 0 and _find_apart(self, key) >= 0
        if self._has_ints() and not holds_nothing(self.keys):
            mark(self, "ordered")  # 1.0 and True must find 1 in the table
        return self._locate(key, code) >= 0

    @raw
    def _locate(self, key: Any, code: Any) -> Any:
        """The key's slot, or -1. Its hash may be None."""
        points = holds_points(self.keys)
        hinted = self._is_hinted() and (holds_points(self.keys, key) if points else is_plain(key))
        if not (points and hinted):
            code = hash(key) if code is None else code
            if not hinted:
                return self._find(key, code)
        hints = self.hints
        if hints is not None:
            hint = hints[self._hint_at(key, code)]
            if not rarely(hint >= 2 * HINT):
                slot = hint & HINT - 1
                found = (
                    hint and (points or self.hashes[slot] == code) and is_same_key(self.keys[slot], key, code)
                )
                return slot if found else -1
        return self._find_unhinted(key, code)

    @raw
    def _hint_at(self, key: Any, code: Any) -> Any:
        return shift_right(rough(key) if holds_points(self.keys) else code * GOLDEN, 51) & 8 * self.mask + 7

    @raw
    def _hint(self, slot: int, sign: int) -> None:
        hints = self.hints
        if self._is_hinted() and hints is not None:
            hints[self._hint_at(self.keys[slot], self.hashes[slot])] += sign * (HINT + slot)

    @cold
    @raw
    def _find_unhinted(self, key: Any, code: Any) -> Any:
        self.searches += 1
        if self.hints is None and self.searches > PATIENCE and self.mask < MAX_HINTED:
            self.hints = zeroed(8 * self.mask + 8, None, Words)
            for slot in self._slots():
                self._hint(slot, 1)
        return self._find(key, hash(key) if code is None else code)

    @raw
    def _find(self, key: Any, code: int) -> Any:
        """The key's slot, or -1."""
        tags, mask, tag, jump = self.tags, self.mask, _tag(code), code
        at = choose(mask < PADDING, 0, code & mask)  # a small table is seen whole
        run = choose(mask < PADDING, -1, _run(at, mask))
        while True:
            hits = all_hits = matching(tags, at, tag)
            while hits:
                slot = at + lowest(hits)
                same = is_same_key(self.keys[slot], key, code)
                if not (
                    is_plain(self.keys) and is_plain(key)
                ):  # a user's method may have changed this very set
                    require(self.tags is tags and matching(tags, at, tag) == all_hits)
                if not rarely(not same):
                    return slot
                hits &= hits - 1
            if matching(tags, at, EMPTY) & run:
                return -1
            jump = shift_right(jump, 5)
            at = at * 5 + 1 + jump & mask
            run = _run(at, mask)

    @raw
    def _slots(self) -> Iterator[int]:
        """Those of the members. As in CPython, the table may change on the way if the size does not."""
        size, start, ahead = self.size, 0, -1
        while True:
            taken = (self.taken if start == 0 else _taken_from(self.tags, start, self.mask)) & ahead
            if taken:
                yield start + lowest(taken)
                require(self.size == size)
                ahead = ~(taken ^ taken - 1)
            elif start + 64 > self.mask:
                return
            else:
                start, ahead = start + 64, -1

    def __iter__(self) -> Iterator[Any]:
        mark(self, "ordered")
        return self._in_order(self.size)

    def _in_order(self, size: int) -> Iterator[Any]:
        require(self.size == size)
        for at in self._slots():
            yield self.keys[at]

    @raw
    def _ints(self) -> Iterator[Any]:
        """The members of a set of ints, in any order. The set must not change meanwhile."""
        if holds_nothing(self.keys):
            return
        low = self.low if self._is_loose() else choose(self.size == population(self.low), self.low, 0)
        start, taken = 0, self.taken
        for _ in counting(0, self.size):
            if low:
                key = lowest(low)
                low &= low - 1
            else:
                while not taken:
                    start += 64
                    taken = _taken_from(self.tags, start, self.mask)
                key = self.keys[start + lowest(taken)]
                taken &= taken - 1
            yield key

    def _entries(self, any_order: bool) -> Iterator[Any]:
        """Each member and its hash."""
        if not any_order:
            mark(self, "ordered")
        if self._is_loose():
            for key in self._ints():
                yield key, hash(key)
        else:
            for at in self._slots():
                yield self.keys[at], self.hashes[at]

    # Changing

    @raw
    def _add(self, key: Any, code: Any = None) -> None:
        admit(self.keys, key)
        if self._is_loose():
            if rarely(not below(key, 64)):
                return _add_apart(self, key)
            self.size += ~self.low >> key & 1
            self.low |= 1 << key
            return
        code = hash(key) if code is None else code
        if not self._has(key, code):
            self._insert(key, code)

    @raw
    def _insert(self, key: Any, code: int) -> None:
        """Add what is not yet a member."""
        filled = self.filled
        self._place(self._vacancy(code, is_marked(self, "churned") or not is_temporary(self)), key, code)
        if self._has_ints():
            self.low |= _bit(key)
            self.high |= _bit(key & 63) ^ _bit(key)
        self.size += 1
        if rarely(self.filled * 5 >= self.mask * 3) and self.filled > filled:
            self._grow()

    @raw
    def _vacancy(self, code: int, may_reuse: bool) -> Any:
        """The last vacated slot on the way to an empty one, or else that."""
        mask = self.mask
        at, slot = code & mask, -1
        while True:
            if mask < 64:
                empty, vacated = ~self.used >> at, (self.used & ~self.taken) >> at
            else:
                empty, vacated = matching(self.tags, at, EMPTY), matching(self.tags, at, VACATED)
            run = _run(at, mask)
            empty &= run
            if may_reuse:
                vacated &= run & (empty ^ empty - 1)
                slot = choose(vacated, at + 63 - foreign("llvm.ctlz", int, vacated, False), slot)
            if empty:
                self.filled += slot < 0
                return choose(slot < 0, at + lowest(empty), slot)
            code = shift_right(code, 5)
            at = at * 5 + 1 + code & mask

    def _append(self, key: Any, code: int) -> None:
        """Add what is not yet a member, to a set that may be loose."""
        admit(self.keys, key)
        return self._add(key) if self._is_loose() else self._insert(key, code)

    def _place(self, slot: int, key: Any, code: int) -> None:
        self.tags[slot], self.keys[slot], self.hashes[slot] = _tag(code), key, code
        self.taken |= _bit(slot)
        self.used |= _bit(slot)
        self._hint(slot, 1)

    @raw
    def _discard(self, key: Any, code: Any = None) -> bool:
        """False if it was no member."""
        if self._is_loose() and is_word(key) and below(key, 64):
            found = self.low >> key & 1
            self.size -= found
            self.low &= ~(1 << key)
            return found != 0  # type: ignore[no-any-return]
        if not is_word(key):
            mark(self, "ordered")
        slot = self._locate(key, code)
        if slot >= 0:
            self._vacate(slot)
        return slot >= 0  # type: ignore[no-any-return]

    @raw
    def _vacate(self, slot: int) -> None:
        mark(self, "churned")
        if self._has_ints():
            self.low ^= _bit(self.keys[slot])
        self._hint(slot, -1)
        self.tags[slot] = VACATED
        self.taken &= ~_bit(slot)
        forget(self.keys, slot)
        self.size -= 1

    def _clear(self) -> None:
        self.size = self.low = self.high = 0
        self._open(SMALLEST)

    @raw
    def _grow(self) -> None:
        self._resize(self.size * choose(self.size > 50000, 2, 4))

    @cold
    @raw
    def _resize(self, least: int) -> None:
        """Move to more than `least` slots, none of them vacated."""
        tags, keys, hashes, mask, taken = self.tags, self.keys, self.hashes, self.mask, self.taken
        self._open(slots_over(least))
        for group in counting(0, mask + 64 >> 6):
            taken = _taken_from(tags, 64 * group, mask) if group else taken
            while taken:
                at = 64 * group + lowest(taken)
                self._place(self._vacancy(hashes[at], False), keys[at], hashes[at])
                taken &= taken - 1

    @raw
    def _mirror(self, other: Any) -> None:
        """Copy another table slot for slot, into one of the same size."""
        like(self.keys, other.keys)
        mark(other, "ordered")
        move(self.tags, 0, other.tags, 0, self.mask + 1)
        move(self.hashes, 0, other.hashes, 0, self.mask + 1)
        if self._has_ints():
            move(self.keys, 0, other.keys, 0, self.mask + 1)
        else:
            for at in other._slots():
                self.keys[at] = other.keys[at]
        self.size, self.filled, self.low, self.hints = other.size, other.filled, other.low, None
        self.high, self.taken, self.used = other.high, other.taken, other.used

    def _set_low(self, low: int) -> None:
        """Set all the members of a loose set that has none in its table."""
        self.low, self.size = low, population(low)


@shared
def _find_apart(table: Any, key: int) -> Any:
    return table._find(key, hash(key))


@shared
def _add_apart(table: Any, key: int) -> None:
    if not table._has(key):
        table._insert(key, hash(key))


def restore(
    make: Any, mask: int, filled: int, finger: int, keys: Stored, hashes: Stored, tags: Stored, **rest: Any
) -> Any:
    """The real set that `make` gives for a list of the members, with this table."""
    marks = tags.read(mask + 1)
    slots = [at for at, tag in enumerate(marks) if tag >= TAKEN]
    members, codes = keys.pick(slots), hashes.pick(slots)
    made = make(members)
    if len(made) == len(members) and codes == [
        *map(hash, members)
    ]:  # an object new to Python has a new address
        addresses = [sets_live.VACATED if tag else 0 for tag in marks]
        table = sets_live.Table(addresses, [-1 if tag else 0 for tag in marks], filled, finger)
        for at, member, code in zip(slots, members, codes):
            addresses[at], table.hashes[at] = id(member), code
        sets_live.arrange(made, table)
    return made
