"""Giving a value a wider type. This never branches, so it can be added to an edge after the fact."""

from typing import TYPE_CHECKING

from ..ir import Access, Atom, Op
from ..library.registry import is_model
from ..types import INT, Ref, Scalar, Struct, Type, Union, tag_of
from .values import Value, alternatives, items_of, struct

if TYPE_CHECKING:
    from .builder import Builder


def coerce(b: "Builder", value: Value, target: Type) -> Value:
    """The same value as a type that has been joined with its own."""
    source = value.type
    if source.shape == target.shape:
        return Value(target, value.atoms)
    atoms: list[Atom] = []
    if isinstance(target, Union):
        given = {member.type.family: member for member in alternatives(value)}
        atoms.append(value.atom if isinstance(source, Union) else tag_of(source))
        for member in target.members:
            found = given.get(member.family)
            atoms += coerce(b, found, member).atoms if found else zeros(member)
    elif isinstance(target, Scalar) and isinstance(source, Scalar):
        wider = isinstance(value.atom, Op)
        atoms.append(b.op("sext", target.leaves[0], value.atom) if wider else value.atom)
    elif isinstance(target, Struct) and isinstance(source, Struct) and len(source.items) == len(target.items):
        for item, kind in zip(items_of(value), target.items):
            atoms += coerce(b, item, kind).atoms
    elif isinstance(target, Ref) and isinstance(source, Struct) and source.cls is not tuple:
        atoms.append(b.op("new", "ptr", detail=target))
        for name, item in zip(target.cls._boxed, items_of(value)):
            write(b, Value(target, tuple(atoms)), name, item)
    elif isinstance(target, Ref) and isinstance(source, Struct):
        atoms.append(_long_tuple(b, items_of(value), target))
    else:  # the target has widened since it was read, so this round is void
        b.inference.changed = True
        atoms += zeros(target)
    return Value(target, tuple(atoms))


def unboxed(b: "Builder", value: Value) -> Value:
    """A named tuple on the heap as a short one. Any other value is left alone."""
    ref = value.type
    if not isinstance(ref, Ref) or not is_model(ref.cls) or not hasattr(ref.cls, "_boxed"):
        return value
    items = [read(b, value, name) for name in ref.cls._boxed]
    return struct(ref.cls._python, items, ref.cls._python._fields)


def read(b: "Builder", holder: Value, field: str, *index: Atom) -> Value:
    """Load from a field, or with an index from a buffer."""
    ref = holder.type
    assert isinstance(ref, Ref)
    kind = b.inference.read(ref.field(field))
    if kind is None:  # nothing has ever been put here
        b.fail()
    loads = (
        b.op("load", leaf, holder.atom, *index, detail=Access(ref, field, part))
        for part, leaf in enumerate(kind.leaves)
    )
    return Value(kind, tuple(loads))


def zeros(kind: Type) -> list[Atom]:
    return [0.0 if leaf == "double" else 0 for leaf in kind.leaves]


def write(b: "Builder", holder: Value, field: str, value: Value, *index: Atom) -> None:
    """Store into a field, or with an index into a buffer."""
    ref = holder.type
    assert isinstance(ref, Ref)
    b.inference.store(ref, field, value.type)
    kind = b.inference.read(ref.field(field))
    assert kind
    for part, atom in enumerate(coerce(b, value, kind).atoms):
        b.op("store", "", atom, holder.atom, *index, detail=Access(ref, field, part))


def _long_tuple(b: "Builder", items: list[Value], ref: Ref) -> Atom:
    buffer = ref.field("items").type
    assert isinstance(buffer, Ref)
    elements = Value(buffer, (b.op("buffer", "ptr", len(items), detail=(buffer, None)),))
    for index, item in enumerate(items):
        write(b, elements, "item", item, index)
    made = Value(ref, (b.op("new", "ptr", detail=ref),))
    write(b, made, "size", Value(INT, (len(items),)))
    write(b, made, "items", elements)
    return made.atom
