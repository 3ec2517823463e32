"""set and frozenset. Each operation adds and removes members in the order in which CPython does."""

from typing import Any

from . import sets_live
from .hashing import of_members
from .primitives import below, choose, like, mark, require, shift_right
from .registry import implements, models, raw, shared
from .sets_table import SMALLEST, TAKEN, Table, population, restore


@implements(set)
def set_(items: Any = ()) -> Any:
    return _filled(Set(), items)


@implements(frozenset)
def frozenset_(items: Any = ()) -> Any:
    return items if isinstance(items, frozenset) else _filled(FrozenSet(), items)


def _filled(made: Any, items: Any) -> Any:
    _update(made, items)
    return made


def _is_keyed(items: Any) -> bool:
    """Whether CPython reads this container's table, rather than looping over it."""
    return isinstance(items, Table) or type(items) is dict


def _both_ints(a: Any, b: Any) -> bool:
    return isinstance(b, Table) and a._has_ints() and b._has_ints()


def _update(target: Any, items: Any) -> None:
    if isinstance(items, Table):
        return _merge(target, items)
    if type(items) is dict:
        _expect(target, len(items))
    for item in items:
        target._add(item)


@raw
def _expect(target: Any, more: int) -> None:
    if (target.filled + more) * 5 >= target.mask * 3:
        target._resize((target.size + more) * 2)


def _merge(target: Any, other: Any) -> None:
    like(target.keys, other.keys)
    if target._is_loose() and target._is_low() and other._is_low():
        target._set_low(target.low | other.low)
    elif other.size and target is not other:
        _merge_tables(target, other)


@shared
def _merge_tables(target: Any, other: Any) -> None:
    if not target._is_loose():
        _expect(target, other.size)
        if target.filled == 0 and target.mask == other.mask and other.filled == other.size:
            return target._mirror(other)  # type: ignore[no-any-return]
    fresh = target.filled == 0
    for key, code in other._entries(target._is_loose()):
        if fresh or target._is_loose():
            target._append(key, code)
        else:
            target._add(key, code)


@shared
def _sift(result: Any, source: Any, other: Any, wanted: bool) -> None:
    """Give an empty set those members of `source` that are in `other`, or those that are not."""
    for key, code in source._entries(result._is_loose()):
        if other._has(key, code) == wanted:
            result._append(key, code)


@raw
def _slots_for(low: int) -> Any:
    """The slots to start with for adding these members.

    If each will end in the slot of its own number, the smaller tables on the way leave no trace.
    """
    return choose(below(population(low) - 5, 14) & (shift_right(low, 32) == 0), 32, SMALLEST)


def _difference(a: Any, b: Any) -> Any:
    slots = SMALLEST
    if _both_ints(a, b) and a._is_low() and a.size >> 2 <= b.size:
        slots = _slots_for(a.low & ~b.low)
    result = a._like(slots)
    like(result.keys, a.keys)
    if result._is_loose() and _is_keyed(b):
        if _both_ints(a, b) and a._is_low():
            result._set_low(a.low & ~b.low)
        else:
            _sift(result, a, b, False)
    elif _is_keyed(b) and a.size >> 2 <= len(b):
        _sift(result, a, b, False)
    else:
        _merge(result, a)
        _subtract(result, b)
    return result


@raw
def _subtract(target: Any, items: Any) -> None:
    if not isinstance(items, Table):
        for item in items:
            target._discard(item)
    elif target is items:
        return target._clear()
    elif target._is_loose() and _both_ints(target, items) and target._is_low():
        return target._set_low(target.low & ~items.low)  # type: ignore[no-any-return]
    else:
        _subtract_table(target, items)
    if target.filled - target.size > target.mask >> 2:
        target._grow()


@shared
def _subtract_table(target: Any, other: Any) -> None:
    if other.size >> 3 > target.size:
        for key, code in list(target._entries(True)):
            if other._has(key, code):
                target._discard(key, code)
    else:
        for key, code in other._entries(True):
            target._discard(key, code)


def _intersection(a: Any, b: Any) -> Any:
    result = a._like(SMALLEST)
    if not isinstance(b, Table):
        for item in b:
            if a._has(item):
                result._add(item)
                if result.size >= a.size:
                    break
        return result
    like(result.keys, a.keys)
    like(result.keys, b.keys)
    if result._is_loose() and (a._is_low() or b._is_low()):
        result._set_low(a.low & b.low)
    elif not result._is_loose() and a is b:
        _merge(result, a)
    elif b.size > a.size:
        _sift(result, a, b, True)
    else:
        _sift(result, b, a, True)
    return result


def _toggle(target: Any, items: Any) -> None:
    if not _is_keyed(items):
        return _toggle(target, set(items))
    if isinstance(items, Table):
        like(target.keys, items.keys)
        if target is items:
            return target._clear()
        if target._is_loose() and target._is_low() and items._is_low():
            return target._set_low(target.low ^ items.low)  # type: ignore[no-any-return]
    _toggle_each(target, items)


@shared
def _toggle_each(target: Any, other: Any) -> None:
    for key, code in other._entries(target._is_loose()):
        if not target._discard(key, code):
            target._add(key, code)


def _is_within(a: Any, b: Any) -> Any:
    if _both_ints(a, b) and a._is_low():
        return a.low & ~b.low == 0
    return a.size <= b.size and not _any_member(a, b, False)


@shared
def _any_member(source: Any, other: Any, wanted: bool) -> bool:
    """Whether some member of `source` is in `other`; or, if that is not wanted, is not."""
    for key, code in source._entries(True):
        if other._has(key, code) == wanted:
            return True
    return False


def _as_key(item: Any) -> Any:
    """A set may be looked for among frozensets."""
    return frozenset(item) if isinstance(item, set) else item


class Algebra(Table):
    """What set and frozenset have in common. `_like(slots)` makes an empty one of the same class."""

    def _like(self, slots: int) -> Any:
        raise NotImplementedError

    def _copy(self, items: Any) -> Any:
        return _filled(self._like(SMALLEST), items)

    def __contains__(self, item: Any) -> Any:
        return self._has(_as_key(item))

    def union(self, *others: Any) -> Any:
        result = self._copy(self)
        for other in others:
            if not (isinstance(other, Table) and other is self):
                _update(result, other)
        return result

    def intersection(self, *others: Any) -> Any:
        if len(others) == 0:
            return self._copy(self)
        result = _intersection(self, others[0])
        for other in others[1:]:
            result = _intersection(result, other)
        return result

    def difference(self, *others: Any) -> Any:
        if len(others) == 0:
            return self._copy(self)
        result = _difference(self, others[0])
        for other in others[1:]:
            _subtract(result, other)
        return result

    def symmetric_difference(self, other: Any) -> Any:
        result = self._copy(other)
        _toggle(result, self)
        return result

    def isdisjoint(self, other: Any) -> Any:
        if not isinstance(other, Table):
            return not any(self._has(item) for item in other)
        if _both_ints(self, other) and (self._is_low() or other._is_low()):
            return self.low & other.low == 0
        return not (
            _any_member(self, other, True) if other.size > self.size else _any_member(other, self, True)
        )

    def issubset(self, other: Any) -> Any:
        if isinstance(other, Table):
            return _is_within(self, other)
        return _intersection(self, other).size == self.size

    def issuperset(self, other: Any) -> Any:
        return _is_within(other, self) if isinstance(other, Table) else all(self._has(item) for item in other)

    def __or__(self, other: Any) -> Any:
        return self.union(other) if isinstance(other, Table) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return _intersection(self, other) if isinstance(other, Table) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return _difference(self, other) if isinstance(other, Table) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other) if isinstance(other, Table) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, Table):
            return NotImplemented
        return self.size == other.size and (self is other or _is_within(self, other))

    def __le__(self, other: Any) -> Any:
        return _is_within(self, other) if isinstance(other, Table) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return (
            self.size < other.size and _is_within(self, other) if isinstance(other, Table) else NotImplemented
        )

    def __ge__(self, other: Any) -> Any:
        return _is_within(other, self) if isinstance(other, Table) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return (
            self.size > other.size and _is_within(other, self) if isinstance(other, Table) else NotImplemented
        )


@models(frozenset)
class FrozenSet(Algebra):
    @staticmethod
    def pack(members: Any) -> dict[str, Any]:
        return Table.pack(members) | {"code": hash(members)}

    @staticmethod
    def unpack(**table: Any) -> Any:
        return restore(frozenset, **table)

    def _like(self, slots: int) -> Any:
        return FrozenSet(slots)

    def __hash__(self) -> int:
        if self.code == -1:
            self.code = of_members(self._entries(True), self.size)
        return self.code

    def copy(self) -> Any:
        return self


@models(set)
class Set(Algebra):
    blank = set

    @staticmethod
    def fill(target: set[Any], **table: Any) -> None:
        def refilled(members: list[Any]) -> set[Any]:
            target.clear()
            target.update(members)
            return target

        restore(refilled, **table)

    @staticmethod
    def fingerprint(members: set[Any]) -> Any:
        return sets_live.read(members), [*members]  # the list keeps their addresses from being used again

    def _like(self, slots: int) -> Any:
        return Set(slots)

    def copy(self) -> Any:
        return self._copy(self)

    def add(self, item: Any) -> None:
        self._add(item)

    def discard(self, item: Any) -> None:
        mark(self, "picked")
        self._discard(_as_key(item))

    def remove(self, item: Any) -> None:
        mark(self, "picked")
        require(self._discard(_as_key(item)), KeyError)

    @raw
    def pop(self) -> Any:
        mark(self, "ordered")
        require(self.size > 0, KeyError)
        at = self.finger & self.mask
        while self.tags[at] < TAKEN:
            at = at + 1 & self.mask
        item = self.keys[at]
        self._vacate(at)
        self.finger = at + 1
        return item

    def clear(self) -> None:
        self._clear()

    def update(self, *others: Any) -> None:
        for other in others:
            _update(self, other)

    def difference_update(self, *others: Any) -> None:
        for other in others:
            _subtract(self, other)

    def intersection_update(self, *others: Any) -> None:
        common = self.intersection(*others)
        if self._is_loose():
            self._clear()
            _merge(self, common)
        else:
            self._open(common.mask + 1)
            self._mirror(common)

    def symmetric_difference_update(self, other: Any) -> None:
        _toggle(self, other)

    def _in_place(self, change: Any, other: Any) -> Any:
        if not isinstance(other, Table):
            return NotImplemented
        change(other)
        return self

    def __ior__(self, other: Any) -> Any:
        return self._in_place(self.update, other)

    def __iand__(self, other: Any) -> Any:
        return self._in_place(self.intersection_update, other)

    def __isub__(self, other: Any) -> Any:
        return self._in_place(self.difference_update, other)

    def __ixor__(self, other: Any) -> Any:
        return self._in_place(self.symmetric_difference_update, other)
