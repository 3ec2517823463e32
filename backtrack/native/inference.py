"""Joining types until nothing changes."""

from collections.abc import Callable, Hashable
from functools import partial

from .library.registry import Buffer
from .library.tuples import LongTuple, boxed
from .refusal import Refusal
from .types import BOOL, INT, MAX_NESTING, Ref, Scalar, Slot, Static, Struct, Type, Union, describe, members


class Inference:
    """Widens slots, and notes when one that code has relied on in this round has changed."""

    def __init__(self) -> None:
        self.round = 0
        self.changed = False
        self._pending: list[Callable[[], None]] = []  # deferred, because refs may be cyclic
        self._long_tuples: dict[Hashable, Ref] = {}
        self._shared: dict[Hashable, Ref] = {}

    def read(self, slot: Slot) -> Type | None:
        slot.used = self.round
        return slot.type

    def widen(self, slot: Slot, kind: Type) -> None:
        self._widen(slot, kind)
        self._catch_up()

    def store(self, ref: Ref, name: str, kind: Type) -> None:
        """Let a field of a heap object hold this type."""
        self._store(ref, name, kind)
        self._catch_up()

    def join(self, a: Type, b: Type) -> Type:
        joined = self._join(a, b)
        self._catch_up()
        return joined

    def shared(self, cls: Hashable) -> Ref:
        """The one ref for all instances of a class."""
        if cls not in self._shared:
            self._shared[cls] = Ref(cls)
        return self._shared[cls]

    def _catch_up(self) -> None:
        while self._pending:
            self._pending.pop()()

    def _widen(self, slot: Slot, kind: Type) -> None:
        old = slot.type
        slot.type = kind if old is None else self._join(old, kind)
        if slot.used == self.round and (old is None or old.shape != slot.type.shape):
            self.changed = True

    def _store(self, ref: Ref, name: str, kind: Type) -> None:
        self._widen(ref.field(name), kind)
        for held in kind.refs():
            self._widen(held.stored, BOOL)

    def _join(self, a: Type, b: Type) -> Type:
        if a is b:
            return a
        if isinstance(a, Union) or a.family != b.family:
            families = {member.family: member for member in members(a)}
            for member in members(b):
                known = families.get(member.family)
                families[member.family] = self._join(known, member) if known else member
            return Union(families.values())
        if isinstance(a, Scalar) and isinstance(b, Scalar):
            return a if a.bits >= b.bits else b
        if isinstance(a, Static):
            return a
        if isinstance(a, Ref) and isinstance(b, Ref):
            if a.find() is not b.find():
                self._pending.append(lambda: self._merge(a, b))
            return a
        if isinstance(a, Struct) and isinstance(b, Struct) and len(a.items) == len(b.items):
            nesting, size = max(a.nesting, b.nesting), max(len(a.leaves), len(b.leaves))
            is_tuple = isinstance(a.cls, type) and issubclass(a.cls, tuple)
            if not is_tuple and (nesting > 4 * MAX_NESTING or size > 2000):
                raise Refusal(f"a {describe(a)} is nested in itself without end")
            if not is_tuple or nesting <= (2 if size > 40 else MAX_NESTING) or a.shape == b.shape:
                return Struct(a.cls, map(self._join, a.items, b.items), a.names)
        return self._join_tuples(a, b) if a.family is tuple else self._join_named(a, b)

    def _join_named(self, a: Type, b: Type) -> Ref:
        box = a if isinstance(a, Ref) else b if isinstance(b, Ref) else self.shared(boxed(a.cls))
        self._widen(box.find().stored, BOOL)
        for row in a, b:
            if isinstance(row, Struct):
                self._pending += [
                    partial(self._store, box, *field) for field in zip(box.cls._boxed, row.items)
                ]
        return box

    def _join_tuples(self, a: Type, b: Type) -> Ref:
        """Tuples whose lengths differ live on the heap, like lists."""
        long = a if isinstance(a, Ref) else b if isinstance(b, Ref) else self._long_tuple((a.key(), b.key()))

        def absorb(item: Type) -> None:
            buffer = long.field("items").type
            assert isinstance(buffer, Ref)
            self._store(buffer, "item", item)

        for short in a, b:
            if isinstance(short, Struct):
                self._pending += [partial(absorb, item) for item in short.items]
        return long

    def _long_tuple(self, key: Hashable) -> Ref:
        if key not in self._long_tuples:
            self._long_tuples[key] = ref = Ref(LongTuple)
            ref.stored.type = BOOL  # the join that makes it may be that of a field
            self._store(ref, "size", INT)
            self._store(ref, "items", Ref(Buffer))
        return self._long_tuples[key]

    def _merge(self, a: Ref, b: Ref) -> None:
        old, young = sorted((a.find(), b.find()), key=lambda ref: ref.number)
        if old is young:
            return
        young.merged = old
        pairs = [(old.field(name), slot) for name, slot in young.fields.items()]
        for kept, lost in [(old.stored, young.stored), *pairs]:
            if lost.type:
                self._widen(kept, lost.type)
            if kept.type:
                self._widen(lost, kept.type)
            kept.used = max(kept.used, lost.used)
