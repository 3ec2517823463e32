"""The meaning of the library's primitives, and of the built-ins that ask about types."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from enum import Enum, EnumType
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, TypeVar

from ..ir import Op
from ..library import objects
from ..library import primitives as stubs
from ..library.registry import MODELS, Buffer, is_model
from ..live import Place
from ..refusal import Refusal
from ..types import ABSENT, BOOL, FLOAT, INT, Ref, Static, Type, Union
from . import attributes, calls, cloning, derived, iteration, numbers, operators, resuming, variables
from .builder import Builder
from .coercion import zeros
from .values import NOTHING, Generator, Value, constant, is_exactly, is_short_tuple, items_of, known, struct

Meaning = TypeVar("Meaning", bound=Callable[..., Any])

MEANINGS: dict[Any, Callable[..., Any]] = {}

_NAMES = [(stubs.foreign, 0), (stubs.refuse, 0), (hasattr, 1), (getattr, 1), (setattr, 1), (float, 0)]


def takes_name(function: Any, at: int) -> bool:
    """Whether this argument is a name, and needs no string at run time."""
    return function is attrgetter or (function, at) in _NAMES


NEGATIVE = "negative"
"""Indices are taken not to be negative. Like a width, that is put right by compiling again if it fails."""


def means(original: Any) -> Callable[[Meaning], Meaning]:
    def register(function: Meaning) -> Meaning:
        MEANINGS[original] = function
        return function

    return register


def _word(atom: Any) -> Value:
    return Value(INT, (atom,))


def ref_of(value: Value) -> Ref:
    assert isinstance(value.type, Ref), value.type
    return value.type


# Memory


@means(stubs.buffer)
def _buffer(b: Builder, count: Value, owner: Value = NOTHING, kind: Value | None = None) -> Value:
    cls = known(kind) if kind else Buffer
    ref = b.inference.shared(cls) if cls.storage and cls.pooled else b.ref(cls)
    holder = owner.type if isinstance(owner.type, Ref) else None
    return Value(ref, (b.op("buffer", "ptr", numbers.narrow(b, count), detail=(ref, holder)),))


@means(stubs.room)
def _room(b: Builder, count: Value, owner: Value) -> Value:
    return _word(b.op("room", "i64", numbers.narrow(b, count), detail=owner.type))


@means(stubs.unite)
def _unite(b: Builder, x: Value, y: Value) -> None:
    b.inference.join(x.type, y.type)


@means(stubs.like)
def _like(b: Builder, target: Value, source: Value) -> None:
    if kind := b.inference.read(ref_of(source).field("item")):
        b.inference.store(ref_of(target), "item", kind)


@means(stubs.move)
def _move(b: Builder, target: Value, at: Value, source: Value, start: Value, count: Value) -> None:
    _like(b, target, source)
    ours, theirs = (b.inference.read(ref_of(side).field("item")) for side in (target, source))
    if target.type.cls is not source.type.cls or ours and theirs and ours.shape != theirs.shape:
        calls.helper(b, objects.copy_elements, target, at, source, start, count)
    elif theirs or target.type.cls.storage:
        at_, start_, count_ = (numbers.narrow(b, number) for number in (at, start, count))
        b.op(
            "move", "", target.atom, at_, source.atom, start_, count_, detail=(ref_of(target), ref_of(source))
        )


@means(stubs.regrown)
def _regrown(b: Builder, items: Value, size: Value, capacity: Value) -> Value:
    counts = (numbers.narrow(b, number) for number in (capacity, size))
    return Value(items.type, (b.op("buffer", "ptr", *counts, items.atom, detail=(ref_of(items), None)),))


@means(stubs.forget)
def _forget(b: Builder, items: Value, index: Value) -> None:
    kind = b.inference.read(ref_of(items).field("item"))
    if kind and "ptr" in kind.leaves:
        attributes.store(b, items, "item", Value(kind, tuple(zeros(kind))), index.atom)


@means(stubs.address)
def _address(b: Builder, value: Value) -> Value:
    if isinstance(value.type, Union):
        return b.dispatch(value, lambda member: _address(b, member))
    b.session.escaping.append(value.type)
    start = b.op("ptrtoint", "i64", value.atom)
    return _word(b.op("add", "i64", start, 8) if issubclass(value.type.cls, Buffer) else start)


@means(stubs.identity)
def _identity(b: Builder, value: Value) -> Value:
    if isinstance(value.type, Static):
        return constant(id(value.type.value))
    if not isinstance(value.type, Ref) or is_model(value.type.cls):
        raise Refusal("this needs the identity of a value, which is not supported")
    return attributes.identity(b, value)


@means(stubs.argument)
def _argument(b: Builder) -> Value:
    return _word(b.op("ptrtoint", "i64", b.op("base", "ptr")))


@means(stubs.peek)
def _peek(b: Builder, at: Value) -> Value:
    return _word(b.op("peek", "i64", at.atom))


@means(stubs.poke)
def _poke(b: Builder, at: Value, word: Value) -> None:
    b.op("poke", "", at.atom, word.atom)


# Failing


@means(stubs.require)
def _require(b: Builder, condition: Value, error: Value = NOTHING) -> None:
    b.check(operators.truth(b, condition), known(error))


@means(stubs.give_up)
def _give_up(b: Builder) -> None:
    b.fail()


@means(stubs.refuse)
def _refuse(b: Builder, reason: Value) -> None:
    raise Refusal(known(reason))


@means(stubs.poll)
def _poll(b: Builder) -> None:
    b.poll()


@means(stubs.unforeseen)
def _unforeseen(b: Builder, condition: Value) -> Value:
    atom, site = operators.truth(b, condition), numbers.site_of(b)
    if isinstance(atom, Op) and site not in b.session.widths:
        b.check_code(b.negate(atom), b.overflow_code(site, 64))
        return constant(False)
    return operators.boolean(atom)


# Numbers


@means(stubs.index)
def _index(b: Builder, value: Value) -> Value:
    def as_word(member: Value) -> Value:
        if member.type.cls in (int, bool):
            return _word(numbers.narrow(b, member))
        return b.fail() if member.type is FLOAT else _index(b, attributes.call_method(b, member, "__index__"))

    return b.dispatch(value, as_word)


@means(stubs.position)
def position(b: Builder, at: Value, size: Value) -> Value:
    index, count = _index(b, at).atom, size.atom
    if isinstance(index, Op):
        if not b.handler:
            wraps = NEGATIVE in b.session.widths or index.name in ("sub nsw", "xor")
            code = b.session.code_of(IndexError) if wraps else b.overflow_code(NEGATIVE, 64)
            return _word(b.op("position", "i64", index, count, code, detail=wraps))
        index = b.select(b.compare("slt", index, 0), b.op("add", "i64", index, count), index)
    elif index < 0:
        index = b.op("add", "i64", index, count) if isinstance(count, Op) else index + count
    b.check(b.compare("ult", index, count), IndexError)
    return _word(index)


@means(stubs.rarely)
def _rarely(b: Builder, condition: Value) -> Value:
    atom = operators.truth(b, condition)
    return operators.boolean(
        b.op("foreign", "i1", atom, 0, detail=("llvm.expect", ["i1", "i1"])) if isinstance(atom, Op) else atom
    )


@means(stubs.below)
def _below(b: Builder, x: Value, y: Value) -> Value:
    return operators.boolean(b.compare("ult", numbers.narrow(b, x), numbers.narrow(b, y)))


@means(stubs.choose)
def _choose(b: Builder, condition: Value, x: Value, y: Value) -> Value:
    return operators.choose(b, operators.truth(b, condition), x, y)


@means(stubs.shift_right)
def _shift_right(b: Builder, value: Value, places: Value) -> Value:
    bits = numbers.width(value)
    return Value(value.type, (b.op("lshr", f"i{bits}", value.atom, numbers.resize(b, places, bits)),))


@means(stubs.bits)
def _bits(b: Builder, value: Value) -> Value:
    return constant(numbers.width(value))


@means(stubs.low_word)
def _low_word(b: Builder, value: Value) -> Value:
    return _word(numbers.resize(b, value, 64))


@means(stubs.reinterpret)
def _reinterpret(b: Builder, value: Value) -> Value:
    kind = INT if value.type is FLOAT else FLOAT
    return Value(kind, (b.op("bitcast", kind.leaves[0], value.atom, detail=value.type.leaves[0]),))


@means(stubs.convert)
def _convert(b: Builder, value: Value) -> Value:
    if value.type is not FLOAT:
        return Value(FLOAT, (numbers.to_float(b, value),))
    b.check(
        b.compare(
            "olt", b.op("foreign", "double", value.atom, detail=("llvm.fabs", ["double"])), 2.0**63, "double"
        )
    )
    return _word(b.op("fptosi", "i64", value.atom, detail="double"))


@means(stubs.foreign)
def _foreign(b: Builder, name: Value, result: Value, *args: Value) -> Value:
    kind = FLOAT if known(result) is float else INT
    if str(known(name)).startswith("llvm."):
        kind = args[0].type  # type: ignore[assignment]
    detail = known(name), [arg.type.leaves[0] for arg in args]
    made = b.op("foreign", kind.leaves[0], *(arg.atom for arg in args), detail=detail)
    return numbers.checked_float(b, made) if kind is FLOAT else Value(kind, (made,))


# Loops


@means(stubs.counting)
def _counting(b: Builder, start: Value, stop: Value) -> Value:
    return struct(iteration.Counting, [_index(b, start), _index(b, stop)])


@means(stubs.unrolled)
def _unrolled(b: Builder, count: Value) -> Value:
    return struct(iteration.Unrolled, map(constant, range(known(count))))


MEANINGS[stubs.started] = lambda b, value: resuming.start(b, value)
MEANINGS[stubs.cloned] = lambda b, value, convert: b.dispatch(
    value, lambda one: cloning.clone(b, one, convert)
)
MEANINGS[stubs.plain] = lambda b, value: derived.plain(b, value)


@means(stubs.suspend)
def _suspend(b: Builder) -> None:
    b.op("suspend", "", detail=variables.read(b, "self").type)


# Questions about types


@means(stubs.equal)
def _equal(b: Builder, x: Value, y: Value) -> Value:
    def test(left: Value, right: Value) -> Value:
        def by_value() -> Value:
            return operators.boolean(operators.truth(b, operators.compare(b, "eq", left, right)))

        if not isinstance(left.type, Ref) or is_model(left.type.cls) or left.type.cls is not right.type.cls:
            return by_value()
        return b.branch(operators.identical(b, left, right), lambda: constant(True), by_value)

    return operators.both(b, x, y, test)


def asks(original: Any, answer: Callable[[Builder, Value], bool]) -> None:
    MEANINGS[original] = lambda b, value: b.dispatch(value, lambda member: constant(answer(b, member)))


asks(stubs.is_constant, lambda b, value: not any(isinstance(atom, Op) for atom in value.atoms))
asks(stubs.is_short, lambda b, value: is_short_tuple(value.type))
asks(stubs.is_iterator, lambda b, value: isinstance(value.type.cls, Generator))
asks(stubs.is_temporary, lambda b, value: not b.inference.read(ref_of(value).find().stored))
asks(callable, lambda b, value: "__call__" in dir(attributes.python_class(value.type)))


@means(len)
def _len(b: Builder, value: Value) -> Value:
    def size(member: Value) -> Value:
        if is_short_tuple(member.type) and member.type.cls.__len__ is tuple.__len__:
            return constant(len(items_of(member)))
        if isinstance(known(member), type) and hasattr(known(member), "__members__"):
            return constant(len(known(member)))
        found = _index(b, attributes.call_method(b, member, "__len__"))
        if not is_model(member.type.cls):
            b.check(b.compare("sge", found.atom, 0))
        return found

    return b.dispatch(value, size)


@means(type)
def _type(b: Builder, value: Value) -> Value:
    return b.dispatch(value, lambda member: constant(attributes.python_class(member.type)))


@means(isinstance)
def _isinstance(b: Builder, value: Value, classes: Value) -> Value:
    def test(member: Value, wanted: Value) -> Value:
        if known(wanted) is ABSENT:
            raise Refusal("isinstance() needs classes that are known when compiling")
        own = [attributes.python_class(member.type), member.type.cls]
        if b.frame.definition.trusted and hasattr(own[1], "_dtype") and is_model(own[1]):
            del own[0]  # numpy.float64 is a float to users, but the library takes a float to be a double
        try:
            answer = any(isinstance(cls, type) and issubclass(cls, known(wanted)) for cls in own)
        except TypeError as error:
            raise Refusal(f"isinstance() is not supported here: {error}") from None
        if answer and b.frame.definition.trusted and (base := _built_in_base(member.type)):
            raise Refusal(f"{own[0].__name__} is a subclass of {base.__name__}, which is not supported")
        return constant(answer)

    return operators.both(b, value, classes, test)


@means(issubclass)
def _issubclass(b: Builder, cls: Value, classes: Value) -> Value:
    def test(member: Value, wanted: Value) -> Value:
        try:
            return constant(issubclass(known(member), known(wanted)))
        except TypeError:
            raise Refusal("issubclass() needs classes that are known when compiling") from None

    return operators.both(b, cls, classes, test)


@means(reversed)
def _reversed(b: Builder, value: Value) -> Any:
    if not isinstance(known(value), EnumType):
        return NotImplemented
    return calls.helper(b, reversed, iteration.enum_members(b, known(value)))


def _built_in_base(kind: Type) -> type | None:
    """The type that the library would take an instance of a user's subclass for."""
    if not isinstance(kind, Ref) or not isinstance(kind.cls, type) or issubclass(kind.cls, Enum):
        return None
    return next((base for base in kind.cls.__mro__ if base in MODELS), None)


def _name(value: Value) -> str:
    if not isinstance(name := known(value), str):
        raise Refusal("the name of an attribute must be known when compiling")
    return name


@means(hasattr)
def _hasattr(b: Builder, value: Value, name: Value) -> Value:
    def test(member: Value) -> Value:
        cls = member.type.cls
        if isinstance(member.type, Static):
            owner = member.type.value
            answer = partial(hasattr, owner, _name(name))
            if b.frame.definition.trusted:
                return constant(answer())
            return attributes.outside(
                b, attributes.place(b, (id(owner), "has", _name(name)), lambda: Place(answer))
            )
        if not isinstance(cls, type) or is_model(cls) or not isinstance(member.type, Ref):
            ours = b.frame.definition.trusted and is_model(cls) and hasattr(cls, _name(name))
            return constant(ours or _name(name) in dir(attributes.python_class(member.type)))
        if _name(name).startswith("__") and b.frame.definition.trusted:
            return constant(getattr(cls, _name(name), None) is not None)
        return b.dispatch(
            attributes.look_up(b, member, _name(name)), lambda v: constant(not is_exactly(v, ABSENT))
        )

    return b.dispatch(value, test)


@means(getattr)
def _getattr(b: Builder, value: Value, name: Value, default: Value | None = None) -> Value:
    found = attributes.look_up(b, value, _name(name))
    return b.dispatch(found, lambda member: (default or b.fail()) if is_exactly(member, ABSENT) else member)


_attribute_getter = lru_cache(maxsize=None)(attrgetter)


@means(attrgetter)
def _attrgetter(b: Builder, *names: Value) -> Value:
    return constant(_attribute_getter(*map(_name, names))) if names else b.fail()


@means(setattr)
def _setattr(b: Builder, holder: Value, name: Value, value: Value) -> None:
    attributes.assign(b, holder, _name(name), value)


@means(replace)
def _replace(b: Builder, original: Value, /, **changes: Value) -> Value:
    def changed(member: Value) -> Value:
        if not isinstance(member.type, Ref) or not is_dataclass(member.type.cls):
            b.fail()
        names = [field.name for field in fields(member.type.cls) if field.init and field.name not in changes]
        if any(not field.init and field.name in changes for field in fields(member.type.cls)):
            b.fail()
        kept = {name: attributes.get(b, member, name) for name in names}
        return calls.call(b, constant(member.type.cls), [], kept | changes)

    return b.dispatch(original, changed)


@means(super)
def _super(b: Builder, cls: Value | None = None, instance: Value | None = None) -> Value:
    after = known(cls) if cls else variables.enclosing_class(b)
    instance = instance or variables.read(b, b.frame.definition.positional[0])
    return b.dispatch(instance, lambda member: struct(attributes.Super(after), [member]))


@means(float)
def _float(b: Builder, value: Value | None = None) -> Any:
    if not value or not isinstance(text := known(value), str):
        return NotImplemented
    try:
        number = float(text)
    except ValueError:
        b.fail(ValueError)
    return constant(number) if number == number else b.fail()


@means(bool)
def _bool(b: Builder, value: Value = NOTHING) -> Value:
    return Value(BOOL, (operators.truth(b, value),))
