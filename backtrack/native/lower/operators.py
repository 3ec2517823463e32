"""Python's operators on values of any type: numbers directly, the rest by their special methods."""

from collections.abc import Callable
from enum import EnumType
from types import FunctionType, MethodType
from typing import Any

from ..ir import Atom, Op
from ..library import objects
from ..library.registry import Buffer, is_model
from ..library.tuples import ShortTuple
from ..live import Place
from ..refusal import Refusal
from ..types import ABSENT, BOOL, Ref, Static, describe
from . import attributes, calls, derived, numbers, primitives
from .builder import Builder
from .coercion import coerce
from .values import Value, constant, is_exactly, is_short_tuple, items_of, known, struct

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def boolean(atom: Atom) -> Value:
    return Value(BOOL, (atom,))


def truth(b: Builder, value: Value) -> Atom:
    def test(member: Value) -> Value:
        if numbers.is_number(member):
            return boolean(numbers.truth(b, member))
        if isinstance(member.type, Static):
            return constant(bool(member.type.value))
        for name in "__bool__", "__len__":
            if name == "__len__" and is_short_tuple(member.type):
                return boolean(truth(b, calls.helper(b, len, member)))
            if method := attributes.special(b, member, name):
                return boolean(truth(b, calls.call(b, method, [member])))
        return constant(True)

    return value.atom if value.type is BOOL else b.dispatch(value, test).atom


def both(b: Builder, x: Value, y: Value, action: Callable[[Value, Value], Value]) -> Value:
    return b.dispatch(x, lambda left: b.dispatch(y, lambda right: action(left, right)))


def unary(b: Builder, name: str, value: Value) -> Value:
    def apply(member: Value) -> Value:
        if numbers.is_number(member):
            return numbers.unary(b, name, member)
        return attributes.call_method(b, member, f"__{name}__")

    return b.dispatch(value, apply)


def binary(b: Builder, name: str, x: Value, y: Value, in_place: bool = False) -> Value:
    def apply(left: Value, right: Value) -> Value:
        if numbers.is_number(left) and numbers.is_number(right):
            return numbers.binary(b, name, left, right)
        if name == "or" and isinstance(known(left), type) and isinstance(right.type, Static):
            return constant(known(left) | known(right))
        if left.type.cls is tuple and right.type.cls is tuple and name == "add":
            return struct(tuple, items_of(left) + items_of(right))
        tries = [(left, f"__{name}__", right), (right, f"__r{name}__", left)]
        if _overrides(right, left):
            tries.reverse()
        return _first_answer(b, [(left, f"__i{name}__", right)] * in_place + tries, b.fail)

    return both(b, x, y, apply)


def _overrides(right: Value, left: Value) -> bool:
    """Python asks a subclass first."""
    mine, theirs = right.type.cls, left.type.cls
    users = isinstance(mine, type) and isinstance(theirs, type) and not is_model(mine)
    return users and mine is not theirs and issubclass(mine, theirs) and isinstance(right.type, Ref)


def _first_answer(b: Builder, tries: list[tuple[Value, str, Value]], otherwise: Callable[[], Value]) -> Value:
    if not tries:
        return otherwise()
    (receiver, name, argument), *rest = tries
    method = None if numbers.is_number(receiver) else attributes.special(b, receiver, name)
    if method is None:
        return _first_answer(b, rest, otherwise)
    if attributes.python_class(receiver.type) is str and name != "__mod__":
        argument = derived.plain(b, argument)
    return b.dispatch(
        calls.call(b, method, [receiver, argument]),
        lambda answer: _first_answer(b, rest, otherwise) if is_exactly(answer, NotImplemented) else answer,
    )


def compare(b: Builder, name: str, x: Value, y: Value) -> Value:
    def apply(left: Value, right: Value) -> Value:
        if numbers.is_number(left) and numbers.is_number(right):
            return boolean(numbers.compare(b, name, left, right))
        if name == "ne" and not any(_has_own_ne(side) for side in (left, right)):
            return boolean(b.negate(truth(b, compare(b, "eq", left, right))))
        tries = [(left, f"__{name}__", right), (right, f"__{_MIRRORED[name]}__", left)]
        if _overrides(right, left):
            tries.reverse()
        if name not in ("eq", "ne"):
            return _first_answer(b, tries, b.fail)

        def by_identity() -> Value:
            same = identical(b, left, right) if left.type.family == right.type.family else 0
            return boolean(same if name == "eq" else b.negate(same))

        return _first_answer(b, tries, by_identity)

    return both(b, x, y, apply)


def _has_own_ne(value: Value) -> bool:
    return hasattr(getattr(value.type.cls, "__ne__", None), "__code__")


def identical(b: Builder, x: Value, y: Value) -> Atom:
    def test(left: Value, right: Value) -> Value:
        kind = left.type
        if kind.family != right.type.family:
            if attributes.python_class(kind) is not attributes.python_class(right.type):
                return constant(False)
            if isinstance(kind, Static) and isinstance(right.type, Static):
                return constant(False)
        elif isinstance(kind, Static):
            return constant(True)
        elif kind.cls is int:
            return calls.helper(b, objects.same_int, left, right)
        elif kind is BOOL:
            return boolean(b.compare("eq", left.atom, right.atom, "i1"))
        elif isinstance(kind, Ref) and isinstance(right.type, Ref):
            if not is_model(kind.cls) or hasattr(kind.cls, "fill") or b.frame.definition.trusted:
                return boolean(b.compare("eq", left.atom, right.atom, "ptr"))
        if attributes.python_class(kind) in (FunctionType, MethodType):
            raise Refusal("comparing functions that are made during the search is not supported")
        raise Refusal(f"`is` on {describe(kind)} values is not supported; use ==")

    return both(b, x, y, test).atom


def contains(b: Builder, container: Value, item: Value) -> Atom:
    def test(member: Value) -> Value:
        method = attributes.special(b, member, "__contains__") or constant(objects.contains)
        return boolean(truth(b, calls.call(b, method, [member, item])))

    return b.dispatch(container, test).atom


def get_item(b: Builder, container: Value, key: Value) -> Value:
    def get(member: Value, index: Value) -> Value:
        cls = member.type.cls
        if _is_buffer(cls):
            return attributes.load(b, member, "item", numbers.narrow(b, index))
        if is_short_tuple(member.type) and cls.__getitem__ is tuple.__getitem__:
            return _tuple_item(b, member, index)
        if isinstance(owner := known(member), EnumType):
            pairs: Any = list(owner.__members__.items())
            name = attributes.place(b, ("names", owner), lambda: Place(lambda: pairs))
            return calls.helper(b, objects.member_named, attributes.outside(b, name), index)
        if isinstance(known(member), type):
            raise Refusal(f"{known(member).__name__}[...] is not supported")
        return attributes.call_method(b, member, "__getitem__", index)

    return b.dispatch(container, lambda member: get(member, key))


def set_item(b: Builder, container: Value, key: Value, value: Value) -> None:
    if _is_buffer(container.type.cls):
        if storage := container.type.cls.storage:
            value = value if storage == "d" else Value(constant(0).type, (numbers.narrow(b, value),))
        attributes.store(b, container, "item", value, numbers.narrow(b, key))
    else:
        attributes.call_method(b, container, "__setitem__", key, value)


def _is_buffer(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, Buffer)


def _tuple_item(b: Builder, row: Value, key: Value) -> Value:
    items = items_of(row)

    def get(index: Value) -> Value:
        if attributes.python_class(index.type) is slice:
            bounds = known(struct(tuple, items_of(index)))
            if bounds is ABSENT or bounds[2] == 0 or float in map(type, bounds):
                return calls.helper(b, ShortTuple._sliced, row, index)
            return struct(tuple, items[slice(*bounds)])
        at = primitives.position(b, index, constant(len(items))).atom
        return pick(b, items, at) if items else b.fail(IndexError)

    return b.dispatch(key, get)


def pick(b: Builder, items: list[Value], index: Atom) -> Value:
    """One of a few values, without a branch."""
    if not isinstance(index, Op):
        return items[int(index)]
    result = items[-1]
    for at in reversed(range(len(items) - 1)):
        result = choose(b, b.compare("eq", index, at), items[at], result)
    return result


def choose(b: Builder, condition: Atom, x: Value, y: Value) -> Value:
    if not isinstance(condition, Op):
        return x if condition else y
    kind = b.inference.join(x.type, y.type)
    pairs = zip(coerce(b, x, kind).atoms, coerce(b, y, kind).atoms, kind.leaves)
    return Value(kind, tuple(b.select(condition, *pair) for pair in pairs))
