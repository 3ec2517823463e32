"""Values while they are being compiled: a type and one atom for each of its leaves."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..ir import Atom, Op
from ..scopes import Definition
from ..types import (
    ABSENT,
    BOOL,
    FLOAT,
    NONE,
    UNBOUND,
    Scalar,
    Static,
    Struct,
    Type,
    Union,
    bits_for,
    integer,
    members,
)


class Value(NamedTuple):
    type: Type
    atoms: tuple[Atom, ...] = ()
    literal: Any = ABSENT  # the object itself, if this is a literal such as "abc"

    @property
    def atom(self) -> Atom:
        return self.atoms[0]


@dataclass(frozen=True)
class Closure:
    """The class of a nested function's closures. The items are its free variables, then its defaults."""

    definition: Definition
    __name__ = "function"


@dataclass(frozen=True)
class Generator:
    """The class of a generator that has not started. The items are its function, then its arguments."""

    definition: Definition
    __name__ = "generator"


NOTHING = Value(NONE)
MISSING = Value(UNBOUND)


def constant(value: Any) -> Value:
    """A number, or an object that is compiled in."""
    if type(value) is bool:
        return Value(BOOL, (int(value),))
    if type(value) is int:
        return Value(integer(bits_for(value)), (value,))
    if type(value) is float:
        return Value(FLOAT, (value,))
    return Value(Static(value))


def known(value: Value) -> Any:
    """The Python object, if it is known when compiling; otherwise `ABSENT`."""
    kind = value.type
    if isinstance(kind, Static):
        return kind.value
    if isinstance(kind, Scalar):
        return ABSENT if isinstance(value.atom, Op) else kind.cls(value.atom)
    if isinstance(kind, Struct) and kind.cls is tuple:
        items = tuple(map(known, items_of(value)))
        return ABSENT if any(item is ABSENT for item in items) else items
    return value.literal


def is_exactly(value: Value, what: Any) -> bool:
    return isinstance(value.type, Static) and value.type.value is what


def struct(cls: Any, items: Iterable[Value], names: tuple[str, ...] = ()) -> Value:
    items = list(items)
    atoms = tuple(atom for item in items for atom in item.atoms)
    return Value(Struct(cls, [item.type for item in items], names), atoms)


def items_of(value: Value) -> list[Value]:
    assert isinstance(value.type, Struct)
    items, start = [], 0
    for kind in value.type.items:
        items.append(Value(kind, value.atoms[start : start + len(kind.leaves)]))
        start += len(kind.leaves)
    return items


def alternatives(value: Value) -> list[Value]:
    """A union's value as each of its members."""
    if not isinstance(value.type, Union):
        return [value]
    return [Value(member, value.atoms[span]) for member, span in value.type.spans()]


def is_short_tuple(kind: Type) -> bool:
    return isinstance(kind, Struct) and isinstance(kind.cls, type) and issubclass(kind.cls, tuple)


def holds_generator(kind: Type) -> bool:
    return any(
        isinstance(member, Struct)
        and (isinstance(member.cls, Generator) or any(map(holds_generator, member.items)))
        for member in members(kind)
    )
