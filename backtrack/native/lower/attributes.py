"""Fields, attributes and methods, and everything that is read from outside the problem."""

import enum
import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

from ...cursor import Cursor
from ..ir import Atom
from ..library import objects
from ..library.caches import Wrapper
from ..library.iterators import Started
from ..library.registry import MODELS, is_model
from ..library.tuples import ShortTuple
from ..live import IDENTITY, Lambda, Method, Place, Root, class_attribute, is_named_tuple
from ..refusal import Refusal
from ..types import ABSENT, FLOAT, INT, UNBOUND, Ref, Scalar, Static, Struct, Type, describe, members
from . import calls, derived, generated, resuming
from .builder import Builder
from .coercion import read, write
from .values import (
    Closure,
    Generator,
    Value,
    constant,
    is_exactly,
    is_short_tuple,
    items_of,
    known,
    struct,
)

_IMMUTABLE = 1 << 8
"""The flag of a built-in type."""


@dataclass(frozen=True)
class Super:
    """The class of what `super()` gives. The only item is the instance."""

    after: type


# Memory


def load(b: Builder, holder: Value, field: str, *index: Atom) -> Value:
    ref = holder.type
    assert isinstance(ref, Ref)
    if storage := getattr(ref.cls, "storage", None) if index else None:
        b.inference.store(ref, field, FLOAT if storage == "d" else INT)
    _slot(b, ref, field, index)
    return read(b, holder, field, *index)


def store(b: Builder, holder: Value, field: str, value: Value, *index: Atom) -> None:
    assert isinstance(holder.type, Ref)
    if holder.type.cls is not Started:
        value = resuming.start(b, value)
    if is_users(holder.type) and not index and field[0] != "<":
        b.session.note_assigned(holder.type.cls, field)
    _slot(b, holder.type, field, index)
    write(b, holder, field, value, *index)


def _slot(b: Builder, ref: Ref, field: str, index: tuple[Atom, ...]) -> Any:
    if index or is_model(ref.cls):
        return ref.field(field)
    if b.inference.read(ref.field(_MADE)) and field not in generated.initialised(ref.cls):
        b.inference.store(ref, field, UNBOUND)  # one made in machine code may lack it
    return b.session.census.field(ref, field)


def bound(b: Builder, value: Value) -> Value:
    """The value, given that there must be one."""
    if not any(member.shape == UNBOUND.shape for member in members(value.type)):
        return value
    return b.dispatch(value, lambda member: b.fail() if is_exactly(member, ABSENT) else member)


# Outside the problem


def root(b: Builder) -> Value:
    return Value(b.inference.shared(Root), (b.op("root", "ptr"),))


def outside(b: Builder, name: str) -> Value:
    return load(b, root(b), name)


def place(b: Builder, key: Hashable, make: Callable[[], Place]) -> str:
    """The root's field for a place. Every search reads it anew, so a change between searches is seen."""
    names = b.session.place_names
    if key not in names:
        names[key] = f"place{len(names)}"
        b.session.census.root.places[names[key]] = make()
    return names[key]


def as_data(b: Builder, value: Any) -> Value:
    """An object that was taken for part of the program, with all that it holds."""
    return items_of(outside(b, place(b, ("data", id(value)), lambda: Place(lambda: (value,)))))[0]


def global_place(b: Builder, namespace: dict[str, Any], name: str) -> str:
    builtins = vars(sys.modules["builtins"])

    def get() -> Any:
        return namespace[name] if name in namespace else builtins.get(name, ABSENT)

    return place(b, (id(namespace), name), lambda: Place(get, partial(namespace.__setitem__, name)))


def literal(b: Builder, value: Any) -> Value:
    """An immutable constant."""
    if type(value) is tuple and len(value) <= 8:
        return struct(tuple, [literal(b, item) for item in value])
    if not isinstance(value, str | bytes | complex | frozenset | tuple):
        return constant(value)
    key = ("literal", id(value) if isinstance(value, frozenset) else repr(value))
    loaded = outside(b, place(b, key, lambda: Place(lambda: value, literal=True)))
    if isinstance(kind := loaded.type, Struct) and is_model(kind.cls):  # its numbers are known already
        fields = zip(map(kind.cls.pack(value).get, kind.names), items_of(loaded))
        parts = [constant(field) if isinstance(item.type, Scalar) else item for field, item in fields]
        loaded = struct(kind.cls, parts, kind.names)
    return loaded._replace(literal=value)


def inherited(b: Builder, cls: type, name: str, after: type | None = None) -> Value:
    """What a user's class holds under a name."""

    def holder() -> type:
        return next((base for base in cls.__mro__ if name in vars(base)), cls)

    if cls is Cursor:
        return constant(class_attribute(cls, name))
    owner = holder() if after is None else cls
    if owner is cls or owner is object or isinstance(vars(owner)[name], FunctionType):
        return outside(b, _class_place(b, cls, name, after))
    outside(b, place(b, ("owner", cls, name), lambda: Place(holder)))
    return outside(b, _class_place(b, owner, name))  # subclasses share their base's class variables


def _class_place(b: Builder, cls: type, name: str, after: type | None = None) -> str:
    own: Any = {} if after else cls.__dict__  # a live view; each search reads it, so it is looked at first

    def get() -> Any:
        return own[name] if name in own else class_attribute(cls, name, after)

    return place(b, (cls, name, after), lambda: Place(get, partial(setattr, cls, name)))


# Classes


def python_class(kind: Type) -> type:
    """What `type()` says of such a value."""
    cls = kind.cls
    if isinstance(cls, Closure | Lambda):
        return FunctionType
    if isinstance(cls, Generator):
        return type(_ for _ in ())
    if not isinstance(cls, type):
        return type(bound.__get__(0))
    found = getattr(cls, "_python", cls) if is_model(cls) else cls
    if isinstance(found, str):
        module, _, name = found.rpartition(".")
        found = getattr(sys.modules[module], name)
    return found


def _model(kind: Type) -> Any:
    if isinstance(kind, Scalar):
        return MODELS[FLOAT.cls if kind is FLOAT else int]
    if isinstance(kind, Struct) and kind.cls is tuple:
        return ShortTuple
    return kind.cls if is_model(kind.cls) else None


def is_users(kind: Type) -> bool:
    return isinstance(kind, Ref | Struct) and isinstance(kind.cls, type) and _model(kind) is None


def special(b: Builder, value: Value, name: str) -> Value | None:
    """The function that the value's class has for an operator, or None if it has only `object`'s or none."""
    kind = value.type
    if model := _model(kind):
        found = class_attribute(model, name)
        if isinstance(found, FunctionType):
            return constant(found)
        theirs = class_attribute(python_class(kind), name)
        reflected = name.startswith("__r") and hasattr(model, name.replace("r", "", 1))
        if (
            found is not None
            and theirs not in (ABSENT, None, class_attribute(object, name))
            and not reflected
        ):
            raise Refusal(f"{describe(kind)}.{name} is not supported")
        return None
    if not is_users(kind):
        return None
    function = inherited(b, kind.cls, name)
    found = known(function)
    if isinstance(function.type, Static) and not isinstance(found, FunctionType):
        if found is ABSENT or found is None or found is class_attribute(object, name):
            return None
        if is_short_tuple(kind) and found is class_attribute(tuple, name):
            return special(b, struct(tuple, items_of(value)), name)
        if method := derived.special(kind, name):
            return method
        raise Refusal(f"{describe(kind)}.{name} is not written in Python")
    return generated.method(b, kind.cls, name, found) or function


def call_method(b: Builder, value: Value, name: str, *args: Value) -> Value:
    """Call an operator's method; without one, Python raises the TypeError."""

    def call(member: Value) -> Value:
        return calls.call(b, special(b, member, name) or b.fail(), [member, *args])

    return b.dispatch(value, call)


def get(b: Builder, value: Value, name: str) -> Value:
    return bound(b, look_up(b, value, name))


def look_up(b: Builder, value: Value, name: str) -> Value:
    """An attribute, which may be unbound."""
    return b.dispatch(value, lambda member: _look_up(b, member, name))


def _look_up(b: Builder, value: Value, name: str) -> Value:
    kind = value.type
    if name == "__class__":
        return constant(python_class(kind))
    if isinstance(kind, Static):
        return _of_static(b, kind.value, name)
    if isinstance(kind.cls, Generator):
        return _look_up(b, resuming.start(b, value), name)
    if isinstance(kind.cls, Super):
        (instance,) = items_of(value)
        if isinstance(cls := known(instance), type):  # in a class method
            return _through_class(b, inherited(b, cls, name, kind.cls.after), cls, name)
        return _bind(b, inherited(b, instance.type.cls, name, kind.cls.after), instance, name)
    if model := _model(kind):
        return _of_model(b, value, model, name)
    if not is_users(kind):
        raise Refusal(f"the attribute {name!r} of a {describe(kind)} is not supported")
    if isinstance(kind, Struct):  # a named tuple
        if name in kind.names:
            return items_of(value)[kind.names.index(name)]
        if name in ("count", "index") and class_attribute(kind.cls, name) is class_attribute(tuple, name):
            return _look_up(b, struct(tuple, items_of(value)), name)
        return _bind(b, inherited(b, kind.cls, name), value, name)
    return _of_instance(b, value, name)


def _of_model(b: Builder, value: Value, model: Any, name: str) -> Value:
    kind = value.type
    if b.frame.definition.trusted or hasattr(python_class(kind), name):
        found = class_attribute(model, name)
        if isinstance(found, property):
            return calls.call(b, constant(found.fget), [value])
        if isinstance(found, FunctionType):
            return struct(Method(found), [value])
        if isinstance(found, staticmethod):
            return constant(found.__func__)
        if isinstance(kind, Struct) and name in kind.names:
            return items_of(value)[kind.names.index(name)]
        if b.frame.definition.trusted and not hasattr(python_class(kind), name):
            if found is not ABSENT:
                return literal(b, found)
            if isinstance(kind, Ref):
                return load(b, value, name)
        else:
            raise Refusal(f"{describe(kind)}.{name} is not supported")
    return Value(UNBOUND)


def _of_instance(b: Builder, value: Value, name: str) -> Value:
    cls = value.type.cls
    if isinstance(class_attribute(cls, "__getattribute__"), FunctionType):
        raise Refusal(f"{cls.__name__} has its own __getattribute__")
    if derived.inherits(value.type, name):
        if method := derived.special(value.type, name):
            return calls.helper(b, partial, method, value)
        if hasattr(cls, name) or b.frame.definition.trusted and name != "_value_":
            return _look_up(b, derived.plain(b, value), name)
    if issubclass(cls, enum.Enum) and isinstance(class_attribute(cls, name), enum.property):
        if name in ("name", "value"):
            return load(b, value, f"_{name}_")
        return _of_static(b, cls, name)
    found = inherited(b, cls, name)
    descriptor = known(found)
    if hasattr(type(descriptor), "__set__") and not isinstance(descriptor, MemberDescriptorType):
        return _bind(b, found, value, name)

    def or_inherited(held: Value) -> Value:
        if not is_exactly(held, ABSENT):
            return held
        if isinstance(descriptor, cached_property):
            computed = calls.call(b, constant(descriptor.func), [value])
            store(b, value, name, computed)
            return computed
        if is_exactly(found, ABSENT) or isinstance(descriptor, MemberDescriptorType):
            if hasattr(cls, "__getattr__"):
                raise Refusal(f"{cls.__name__}.{name} comes from __getattr__")
            return held
        return _bind(b, found, value, name)

    return b.dispatch(load(b, value, name), or_inherited)


_MADE = "<made>"


def allocate(b: Builder, cls: type) -> Value:
    """An instance of a user's class, with no attributes yet."""
    ref = b.inference.shared(cls)
    b.inference.store(ref, _MADE, UNBOUND)
    return Value(ref, (b.op("new", "ptr", detail=ref),))


def identity(b: Builder, value: Value) -> Value:
    """A live object's `id`. One made in machine code gets a serial number when first asked."""

    def number() -> Value:
        serial = b.op("add", "i64", b.op("control", "i64", detail="serial"), 16)
        b.op("set", "", serial, detail="serial")
        store(b, value, IDENTITY, Value(INT, (serial,)))
        return Value(INT, (serial,))

    return b.dispatch(load(b, value, IDENTITY), lambda held: number() if is_exactly(held, ABSENT) else held)


def _bind(b: Builder, found: Value, instance: Value, name: str) -> Value:
    """A class attribute as seen through an instance."""
    descriptor = known(found)
    if not isinstance(found.type, Static) or not hasattr(type(descriptor), "__get__"):
        return found
    if isinstance(descriptor, staticmethod):
        return constant(descriptor.__func__)
    if isinstance(descriptor, classmethod):
        return struct(Method(descriptor.__func__), [constant(instance.type.cls)])
    if type(descriptor) is property:
        return calls.call(b, constant(descriptor.fget), [instance])
    if callable(descriptor):
        made = generated.method(b, instance.type.cls, name, descriptor)
        return struct(Method(known(made) if made else descriptor), [instance])
    raise Refusal(f"the attribute {name!r} is a {type(descriptor).__name__}, which is not supported")


def _of_static(b: Builder, owner: Any, name: str) -> Value:
    if isinstance(owner, ModuleType):
        if b.frame.definition.trusted:
            return literal(b, getattr(owner, name))
        if name not in vars(owner) and hasattr(owner, "__getattr__"):
            raise Refusal(f"{owner.__name__}.{name} comes from __getattr__")
        return outside(b, global_place(b, vars(owner), name))
    if isinstance(owner, Wrapper):
        return _look_up(b, as_data(b, owner), name)
    if not isinstance(owner, type):
        if hasattr(owner, name):
            raise Refusal(f"the attribute {name!r} of {owner!r} is not supported")
        return Value(UNBOUND)
    if name == "__name__":
        return literal(b, owner.__name__)
    if is_model(owner) or owner.__flags__ & _IMMUTABLE or owner in MODELS:
        found = getattr(MODELS.get(owner, owner), name, ABSENT)
        return literal(b, found if isinstance(found, FunctionType) else getattr(owner, name, ABSENT))
    if issubclass(owner, enum.Enum) and name in owner.__members__:
        return outside(b, place(b, ("member", owner, name), lambda: Place(lambda: owner[name])))
    if name == "_make" and is_named_tuple(owner) and class_attribute(owner, name).__module__ == "collections":
        return struct(Method(objects.made_from), [constant(owner)])
    return _through_class(b, inherited(b, owner, name), owner, name)


def _through_class(b: Builder, attribute: Value, owner: type, name: str) -> Value:
    descriptor = known(attribute)
    if isinstance(descriptor, classmethod):
        return struct(Method(descriptor.__func__), [constant(owner)])
    if isinstance(descriptor, staticmethod):
        return constant(descriptor.__func__)
    if is_exactly(attribute, ABSENT) and hasattr(owner, name):
        raise Refusal(f"{owner.__name__}.{name} is not supported")
    return generated.method(b, owner, name, descriptor) or attribute


def assign(b: Builder, holder: Value, name: str, value: Value) -> None:
    b.dispatch(holder, lambda member: _assign(b, member, name, value))


def _assign(b: Builder, holder: Value, name: str, value: Value) -> None:
    kind, owner = holder.type, known(holder)
    deleting = is_exactly(value, ABSENT)
    if isinstance(owner, ModuleType) and not deleting:
        return store(b, root(b), global_place(b, vars(owner), name), value)
    plain_class = isinstance(owner, type) and type(owner).__setattr__ is type.__setattr__
    if plain_class and name in vars(owner) and not deleting:
        return store(b, root(b), _class_place(b, owner, name), value)
    if isinstance(kind, Ref) and is_model(kind.cls) and b.frame.definition.trusted:
        return store(b, holder, name, value)
    if not isinstance(kind, Ref) or not is_users(kind):
        raise Refusal(f"setting an attribute of a {describe(kind)} is not supported")
    cls = kind.cls
    # The __init__ of a frozen dataclass goes round __setattr__.
    if not b.frame.definition.trusted and cls is not SimpleNamespace:
        for hook in "__setattr__", "__delattr__":
            if special(b, holder, hook):
                raise Refusal(f"{cls.__name__} has its own {hook}")
    descriptor = known(inherited(b, cls, name))
    if deleting and type(descriptor) is not property:
        bound(b, load(b, holder, name))
    if type(descriptor) is property and not deleting:
        calls.call(b, constant(descriptor.fset or b.fail()), [holder, value])
    elif isinstance(descriptor, MemberDescriptorType):
        store(b, holder, name, value)
    elif hasattr(type(descriptor), "__set__"):
        raise Refusal(f"the attribute {name!r} is a {type(descriptor).__name__}, which is not supported")
    elif cls.__dictoffset__:
        store(b, holder, name, value)
    else:
        b.fail()
