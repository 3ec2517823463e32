"""Reading and writing names: locals, cells, free variables, defaults and globals."""

import builtins
from functools import partial
from types import FunctionType
from typing import NoReturn

from ..library.objects import Cell
from ..live import Place, function_part
from ..refusal import Refusal
from ..scopes import Nested
from ..types import ABSENT, Ref, Struct, members
from . import attributes, resuming
from .builder import Builder, Frame, Restart
from .generated import NOT_GIVEN, Synthetic
from .values import MISSING, Closure, Value, constant, holds_generator, items_of, known, struct

_SPENT = constant(object())  # what a variable holds once its generator has been passed on


def read(b: Builder, name: str) -> Value:
    frame = b.frame
    definition = frame.definition
    if name in definition.cells:
        return attributes.bound(b, attributes.load(b, holder(b, name), "value"))
    if name in definition.locals:
        value = b.get((frame, name))
        if (sure := attributes.bound(b, value)) is not value:
            b.variables[frame, name] = sure
        return sure if definition.trusted else _spend(b, name, sure)
    if name in definition.free or name == definition.own_name:
        return attributes.bound(b, holder(b, name))
    namespace = definition.namespace
    if definition.is_engine or definition.trusted and definition.code:
        return attributes.literal(b, namespace[name] if name in namespace else getattr(builtins, name))
    if namespace.get(name) is NOT_GIVEN:
        return constant(NOT_GIVEN)
    return attributes.bound(b, attributes.outside(b, attributes.global_place(b, namespace, name)))


def _spend(b: Builder, name: str, value: Value) -> Value:
    """A generator that is not started is only a recipe, so a second use would run it again."""
    key = b.frame, name
    if any(member.shape == _SPENT.type.shape for member in members(value.type)):
        _reuse(b, name)
    if holds_generator(value.type):
        if any(key in loop.before and key not in loop.keys for loop in b.loops):
            _reuse(b, name)
        b.variables[key] = _SPENT
    return value


def _reuse(b: Builder, name: str) -> NoReturn:
    """Lower everything again, with this variable's generators started when it is set."""
    b.session.reused.add((b.frame.definition, name))
    raise Restart


def write(b: Builder, name: str, value: Value) -> None:
    definition = b.frame.definition
    if name in definition.cells:
        attributes.store(b, holder(b, name), "value", value)
    elif name in definition.locals:
        reused = (definition, name) in b.session.reused
        if not reused and holds_generator(value.type) and b.variables.get((b.frame, name)) is _SPENT:
            if any((b.frame, name) in loop.keys and (b.frame, name) in loop.before for loop in b.loops):
                _reuse(b, name)  # as in `moves = filter(test, moves)`, whose type would nest without end
        b.variables[b.frame, name] = resuming.start(b, value) if reused else value
    elif value is MISSING:
        raise Refusal("deleting a global is not supported")
    else:
        attributes.store(b, attributes.root(b), attributes.global_place(b, definition.namespace, name), value)


def holder(b: Builder, name: str) -> Value:
    """What a closure captures for a name: its cell if it has one, else its value."""
    frame = b.frame
    if name in frame.definition.locals:
        return b.get((frame, name))
    if name == frame.definition.own_name:
        return frame.function
    return part(b, frame.function, name)


def part(b: Builder, function: Value, name: str) -> Value:
    """A function's free variable, or the default of its parameter; unbound if there is none."""
    kind = function.type
    if isinstance(kind, Struct):
        return items_of(function)[kind.names.index(name)] if name in kind.names else MISSING
    if isinstance(kind, Ref):
        return attributes.load(b, function, name)
    live = known(function)
    get = partial(live.defaults.get, name, ABSENT) if isinstance(live, Synthetic) else None
    if get is None:
        get = partial(function_part, live, name)
        if getattr(live, "__module__", "").startswith(Cell.__module__.rpartition(".")[0]):
            return attributes.literal(b, get())
    if get() is NOT_GIVEN:
        return constant(NOT_GIVEN)
    return attributes.outside(b, attributes.place(b, (live, name), lambda: Place(get)))


def enclosing_class(b: Builder) -> type:
    """The class in whose body the current function stands."""
    cls = known(read(b, "__class__"))
    if not isinstance(cls, type):
        raise Refusal("super() is used outside a class")
    return cls


def open_cells(b: Builder, frame: Frame) -> None:
    for name in sorted(frame.definition.cells & frame.definition.locals):
        open_cell(b, name, b.get((frame, name)))


def open_cell(b: Builder, name: str, value: Value) -> None:
    ref = b.ref(Cell, name)
    cell = Value(ref, (b.op("new", "ptr", detail=ref),))
    attributes.store(b, cell, "value", value)
    b.variables[b.frame, name] = cell


def closure(b: Builder, node: Nested, defaults: list[Value]) -> Value:
    definition = node.definition
    captured = [holder(b, name) for name in definition.free]
    if not definition.trusted:  # it may be called many times
        defaults = [resuming.start(b, value) for value in defaults]
        for name, value in zip(definition.free, captured):
            if holds_generator(value.type):
                _reuse(b, name)
    return struct(Closure(definition), captured + defaults, (*definition.free, *node.default_names))


def watch_code(b: Builder, function: FunctionType) -> None:
    """Notice if someone swaps the function's code, as reloaders do."""
    attributes.outside(b, attributes.place(b, (function, "<code>"), lambda: Place(lambda: function.__code__)))
