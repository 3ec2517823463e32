"""What a value can be, and how two such answers join.

A value is a row of machine scalars, its *leaves*: (3, 2.5) is an i64 and a double. Only what Python
lets change in place lives on the heap, behind a `Ref`. Two refs that can meet in one variable are merged
for good, so refs that are still apart at the end never alias.
"""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import count
from typing import Any

MAX_BITS = 16384
"""The widest integer."""

MAX_NESTING = 6
"""Tuples nested deeper than this go to the heap, which lets linked tuples be of any length."""

_numbers = count(1)


class Type:
    leaves: tuple[str, ...] = ()
    family: Hashable  # types of one family join into one; others into a union
    shape: Hashable  # equal shapes have the same leaves with the same meaning
    cls: Any
    nesting = 0

    def key(self) -> Hashable:
        """The shape, with refs told apart."""
        return self.shape

    def refs(self) -> Iterable["Ref"]:
        return ()


class Scalar(Type):
    """A bool, a float, or an int of some width."""

    def __init__(self, cls: type, leaf: str, bits: int) -> None:
        self.cls = self.family = cls
        self.leaves = (leaf,)
        self.shape = leaf
        self.bits = bits


@cache
def integer(bits: int) -> Scalar:
    return Scalar(int, f"i{bits}", bits)


def bits_for(value: int) -> int:
    """The width in use that holds this value."""
    return max(64, 1 << (value if value >= 0 else ~value).bit_length().bit_length())


INT = integer(64)
BOOL = Scalar(bool, "i1", 1)
FLOAT = Scalar(float, "double", 64)


class Static(Type):
    """One object known when compiling: None, a function, a class, a module. It takes no space."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.cls = type(value)
        self.family = self.shape = ("static", id(value))


class _Absent:
    def __repr__(self) -> str:
        return "ABSENT"


ABSENT: Any = _Absent()
"""Stands for the value of a variable or attribute that has none."""

NONE = Static(None)
UNBOUND = Static(ABSENT)


class Struct(Type):
    """An immutable row of values: a tuple, a range, a closure, a generator not yet started."""

    def __init__(self, cls: Any, items: Iterable[Type], names: tuple[str, ...] = ()) -> None:
        self.cls = self.family = cls
        self.items = tuple(items)
        self.names = names
        self.leaves = tuple(leaf for item in self.items for leaf in item.leaves)
        self.shape = (cls, *(item.shape for item in self.items))
        self.nesting = 1 + max((item.nesting for item in self.items), default=0)

    def key(self) -> Hashable:
        return (self.cls, *(item.key() for item in self.items))

    def refs(self) -> Iterable["Ref"]:
        return (ref for item in self.items for ref in item.refs())


class Union(Type):
    """A tag, then the leaves of every member. Those of the members not meant are zero."""

    def __init__(self, members: Iterable[Type]) -> None:
        self.members = tuple(sorted(members, key=tag_of))
        self.cls = self.family = Union
        self.leaves = ("i32", *(leaf for member in self.members for leaf in member.leaves))
        self.shape = (Union, *(member.shape for member in self.members))
        self.nesting = max(member.nesting for member in self.members)

    def key(self) -> Hashable:
        return (Union, *(member.key() for member in self.members))

    def refs(self) -> Iterable["Ref"]:
        return (ref for member in self.members for ref in member.refs())

    def spans(self) -> Iterable[tuple[Type, slice]]:
        """Each member and where its leaves are."""
        start = 1
        for member in self.members:
            yield member, slice(start, start + len(member.leaves))
            start += len(member.leaves)


_tags: dict[Hashable, int] = {UNBOUND.family: 0}  # so that zeroed memory reads as unbound


def tag_of(member: Type) -> int:
    return _tags.setdefault(member.family, len(_tags))


def members(kind: Type) -> tuple[Type, ...]:
    return kind.members if isinstance(kind, Union) else (kind,)


def is_plain_tuple(kind: Type | None) -> bool:
    """Whether it is a short tuple of numbers that take a word at most."""
    return isinstance(kind, Struct) and kind.cls is tuple and {INT, BOOL, FLOAT}.issuperset(kind.items)


class Slot:
    """A place that holds values, and the join of all that were seen to flow into it."""

    def __init__(self) -> None:
        self.type: Type | None = None
        self.used = -1  # the last round in which code relied on the type


class Ref(Type):
    """A pointer to one class of heap objects. `cls` is a user's class or one from the library."""

    leaves = ("ptr",)

    def __init__(self, cls: Any) -> None:
        self.cls = cls
        self.family = getattr(cls, "_family", cls) if isinstance(cls, type) else cls
        self.shape = ("ref", cls)
        self.number = next(_numbers)
        self.fields: dict[str, Slot] = {}
        self.stored = Slot()  # has a type once such an object may be held by another
        self.merged: Ref | None = None

    def find(self) -> "Ref":
        ref = self
        while ref.merged:
            ref = ref.merged
        return ref

    def field(self, name: str) -> Slot:
        fields = self.find().fields
        if name not in fields:
            fields[name] = Slot()
        return fields[name]

    def key(self) -> Hashable:
        return self.find().number

    def refs(self) -> Iterable["Ref"]:
        return (self.find(),)


def describe(kind: Type) -> str:
    """A type as an error message names it."""
    if isinstance(kind, Union):
        return " or ".join(describe(member) for member in kind.members if member.shape != UNBOUND.shape)
    if kind.shape == NONE.shape:
        return "None"
    cls = vars(kind.cls).get("_python", kind.cls) if isinstance(kind.cls, type) else kind.cls
    return str(getattr(cls, "__name__", cls))
