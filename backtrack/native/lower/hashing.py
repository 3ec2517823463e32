"""`hash()`, and the primitives that hash tables need."""

from ..library import hashing
from ..library import primitives as stubs
from ..library.registry import Buffer, is_model
from ..live import class_attribute
from ..refusal import Refusal
from ..types import FLOAT, INT, UNBOUND, Ref, Scalar, Static, Struct, Type, Union, describe
from . import attributes, calls, numbers, operators
from .builder import Builder
from .primitives import asks, means, ref_of
from .values import Value, constant, is_short_tuple, items_of, known, struct


@means(hash)
def _hash(b: Builder, value: Value) -> Value:
    def of(member: Value) -> Value:
        kind, cls = member.type, attributes.python_class(member.type)
        if cls.__hash__ is None:
            b.fail()
        if isinstance(kind, Static):
            return constant(hash(kind.value))
        if isinstance(kind, Scalar):
            return calls.helper(b, hashing.of_float if cls is float else hashing.of_int, member)
        if class_attribute(cls, "__hash__") is tuple.__hash__:
            return calls.helper(
                b, hashing.of_tuple, struct(tuple, items_of(member)) if is_short_tuple(kind) else member
            )
        if method := attributes.special(b, member, "__hash__"):
            answer = calls.call(b, method, [member])
            return answer if is_model(kind.cls) else b.dispatch(answer, checked)
        if isinstance(kind, Ref) and not is_model(kind.cls):
            return calls.helper(b, hashing.of_address, attributes.identity(b, member))
        raise Refusal(f"hashing a {describe(kind)} is not supported")

    def checked(answer: Value) -> Value:
        if answer.type.cls not in (int, bool):
            b.fail()
        return calls.helper(b, hashing.of_answer, numbers.unary(b, "pos", answer))

    return b.dispatch(value, of)


def _is_plain(b: Builder, kind: Type | None, seen: set[Ref]) -> bool:
    if isinstance(kind, Union):
        return all(_is_plain(b, member, seen) for member in kind.members)
    if isinstance(kind, Struct):
        own = is_short_tuple(kind) and (kind.cls.__eq__, kind.cls.__hash__) != (tuple.__eq__, tuple.__hash__)
        return not own and all(_is_plain(b, item, seen) for item in kind.items)
    if not isinstance(kind, Ref) or kind.find() in seen:
        return True
    seen.add(kind.find())
    if isinstance(kind.cls, type) and issubclass(kind.cls, Buffer):
        return bool(kind.cls.storage) or _is_plain(b, b.inference.read(kind.field("item")), seen)
    return is_model(kind.cls) and all(
        _is_plain(b, slot.type, seen) for slot in list(kind.find().fields.values())
    )


asks(stubs.is_plain, lambda b, value: _is_plain(b, value.type, set()))
asks(stubs.holds_nothing, lambda b, items: b.inference.read(ref_of(items).field("item")) is None)
asks(stubs.holds_words, lambda b, items: b.inference.read(ref_of(items).field("item")) in (None, INT))


@means(stubs.is_same_object)
def _is_same_object(b: Builder, x: Value, y: Value) -> Value:
    def test(left: Value, right: Value) -> Value:
        both = isinstance(left.type, Ref) and isinstance(right.type, Ref) and left.type.cls == right.type.cls
        return operators.boolean(b.compare("eq", left.atom, right.atom, "ptr") if both else 0)

    return operators.both(b, x, y, test)


@means(stubs.is_word)
def _is_word(b: Builder, value: Value) -> Value:
    return constant(value.type is INT)


@means(stubs.mark)
def _mark(b: Builder, holder: Value, name: Value) -> None:
    b.inference.store(ref_of(holder), f"<{known(name)}>", UNBOUND)


@means(stubs.is_marked)
def _is_marked(b: Builder, holder: Value, name: Value) -> Value:
    return constant(b.inference.read(ref_of(holder).field(f"<{known(name)}>")) is not None)


def _is_numeric(kind: Type) -> bool:
    if isinstance(kind, Struct):
        return attributes.python_class(kind) in (tuple, complex) and all(map(_is_numeric, kind.items))
    return kind in (INT, FLOAT)


@means(stubs.holds_points)
def _holds_points(b: Builder, items: Value, value: Value | None = None) -> Value:
    kind = b.inference.read(ref_of(items).field("item")) or INT
    return constant(kind is not INT and _is_numeric(kind) and (not value or value.type.shape == kind.shape))


@means(stubs.admit)
def _admit(b: Builder, items: Value, value: Value) -> None:
    b.inference.store(ref_of(items), "item", value.type)


@means(stubs.matching)
def _matching(b: Builder, items: Value, at: Value, byte: Value, or_more: Value | None = None) -> Value:
    b.inference.store(ref_of(items), "item", INT)
    detail = ref_of(items), "uge" if or_more and known(or_more) else "eq"
    return Value(INT, (b.op("matching", "i64", items.atom, at.atom, byte.atom, detail=detail),))


@means(stubs.prefetch)
def _prefetch(b: Builder, items: Value, at: Value) -> None:
    b.op("prefetch", "", items.atom, at.atom, detail=ref_of(items))
