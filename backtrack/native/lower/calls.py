"""Calls: finding the function, matching arguments, and expanding it in place or compiling it apart."""

import ast
import enum
import sys
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial, reduce
from operator import attrgetter
from types import FunctionType, MethodDescriptorType, WrapperDescriptorType
from typing import Any, NamedTuple

from ... import engine
from ...cursor import Cursor
from ..ir import Function, Op
from ..library import objects
from ..library.caches import Wrapper
from ..library.registry import FUNCTIONS, is_model, lookup
from ..live import Lambda, Method, Place, is_named_tuple
from ..refusal import Refusal
from ..scopes import Definition, walk
from ..source import definition_of
from ..types import ABSENT, Ref, Slot, Static, Type, members
from . import attributes, generated, iteration, primitives, resuming, statements, variables
from .builder import Builder, Context, Dead, Frame
from .coercion import coerce
from .values import NOTHING, Closure, Generator, Value, constant, is_exactly, items_of, known, struct

SMALL = 120
"""A user's function of more syntax nodes than this is expanded only at its first call."""

MAX_SIZE = 400_000
"""The most syntax nodes that one round may expand."""


class Spread(NamedTuple):
    """A starred argument whose length is not known when compiling."""

    value: Value


Keywords = dict[str, Value]


def call(b: Builder, callee: Value, args: Sequence[Any], keywords: Keywords | None = None) -> Value:
    """Call anything. Each argument is a `Value`; the last may be a `Spread`."""
    return b.dispatch(callee, lambda member: _call(b, member, list(args), keywords or {}))


def helper(b: Builder, function: Any, *args: Value) -> Value:
    """Call a built-in or a function of the library."""
    return _call(b, constant(function), list(args), {})


def _call(b: Builder, callee: Value, args: list[Any], keywords: Keywords) -> Value:
    cls = callee.type.cls
    if isinstance(cls, Method):
        (receiver,) = items_of(callee)

        def bound(member: Value) -> Value:
            return _call(b, constant(cls.function), [member, *args], keywords)

        of_models = any(is_model(kind.cls) for kind in members(receiver.type))  # their `self` has one class
        return b.dispatch(receiver, bound) if of_models else bound(receiver)
    if isinstance(cls, Closure):
        return invoke(b, cls.definition, callee, args, keywords)
    if isinstance(cls, Lambda):
        sample = next(iter(b.session.census.instances[cls].values()))
        return invoke(b, definition_of(sample), callee, args, keywords)
    if not isinstance(callee.type, Static):
        return call(b, attributes.special(b, callee, "__call__") or b.fail(), [callee, *args], keywords)
    function = callee.type.value
    if isinstance(function, Wrapper):
        return _call(b, attributes.as_data(b, function), args, keywords)
    if meaning := lookup(primitives.MEANINGS, function):
        if any(isinstance(arg, Spread) for arg in args):
            raise Refusal(f"{function.__name__}() with a starred argument is not supported")
        if (result := meaning(b, *args, **keywords)) is not NotImplemented:
            return result or NOTHING
    function = lookup(FUNCTIONS, function) or function
    if isinstance(function, FunctionType):
        definition = definition_of(function)
        if not definition.trusted and not definition.is_engine:
            variables.watch_code(b, function)
        return invoke(b, definition, constant(function), args, keywords)
    if isinstance(function, attrgetter) and len(args) == 1 and isinstance(args[0], Value):
        paths: Any = function.__reduce__()[1]
        found = [reduce(partial(attributes.get, b), path.split("."), args[0]) for path in paths]
        return struct(tuple, found) if len(found) > 1 else found[0]
    if isinstance(function, generated.Synthetic):
        return invoke(b, function.definition, callee, args, keywords)
    if isinstance(function, type):
        return _construct(b, function, args, keywords)
    if function is object.__init__:
        return NOTHING
    if function is object.__setattr__ and len(args) == 3 and isinstance(known(args[1]), str):
        attributes.store(b, args[0], known(args[1]), args[2])
        return NOTHING
    if not callable(function):
        b.fail()
    if isinstance(function, MethodDescriptorType | WrapperDescriptorType):
        raise Refusal(f"{function.__qualname__}() is not supported")
    module = getattr(function, "__module__", None)
    prefix = "" if module in (None, "builtins") else f"{module}."
    raise Refusal(f"{prefix}{getattr(function, '__name__', function)}() is not supported")


def _construct(b: Builder, cls: Any, args: list[Any], keywords: Keywords) -> Value:
    if is_model(cls):
        if cls._fields is not None:
            return struct(cls, args + [keywords[name] for name in cls._fields[len(args) :]], cls._fields)
        return instantiate(b, b.ref(cls), args, keywords)
    if (
        is_named_tuple(cls)
        and cls.__new__.__module__.startswith("namedtuple_")
        and cls.__init__ is object.__init__
    ):
        new = _named_tuple_signature(cls)
        items = _bind(b, new.definition, constant(new), args, keywords)
        return struct(cls, [resuming.start(b, item) for item in items], cls._fields)
    if issubclass(cls, enum.Enum) and len(args) == 1:  # Python makes each combination of flags once
        met = attributes.place(b, ("values", cls), lambda: Place(lambda: _members(cls)))
        return helper(b, objects.member_with_value, attributes.outside(b, met), args[0])
    plain = cls.__new__ is object.__new__ and type(cls).__call__ is type.__call__
    if not plain or hasattr(cls, "__del__") or getattr(cls, "__abstractmethods__", None):
        raise Refusal(f"making a {cls.__name__} is not supported")
    made = attributes.allocate(b, cls)
    if init := attributes.special(b, made, "__init__"):
        b.dispatch(call(b, init, [made, *args], keywords), lambda r: r if is_exactly(r, None) else b.fail())
    elif args or keywords:
        b.fail()
    return made


def _members(cls: Any) -> tuple[Any, ...]:
    return tuple({id(member): member for member in (*cls, *cls._value2member_map_.values())}.values())


def instantiate(b: Builder, ref: Ref, args: list[Any], keywords: Keywords) -> Value:
    """An object of a library class, on the heap."""
    if hasattr(ref.cls, "_stays"):
        b.session.sites[ref] = b.site()
    made = Value(ref, (b.op("new", "ptr", detail=ref),))
    _call(b, constant(ref.cls.__init__), [made, *args], keywords)
    return made


@lru_cache(maxsize=256)
def _named_tuple_signature(cls: Any) -> generated.Synthetic:
    defaults = dict(zip(reversed(cls._fields), reversed(cls.__new__.__defaults__ or ())))
    return generated.Synthetic(f"def new({', '.join(cls._fields)}): pass", {}, defaults)


def invoke(b: Builder, definition: Definition, function: Value, args: list[Any], keywords: Keywords) -> Value:
    if args and isinstance(args[-1], Spread) and not definition.vararg:
        places = [name for name in definition.positional[len(args) - 1 :] if name not in keywords]
        required = sum(is_exactly(variables.part(b, function, name), ABSENT) for name in places)
        if required < len(places):
            row = helper(b, objects.indexable, args[-1].value)

            def given(count: int) -> Value:
                """The call with this many items, or else with fewer."""
                fits = b.compare("eq", helper(b, len, row).atom, count)
                return b.branch(
                    fits,
                    lambda: invoke(
                        b, definition, function, args[:-1] + iteration.unpack(b, row, count), keywords
                    ),
                    lambda: given(count - 1) if count > required else b.fail(),
                )

            return given(len(places))
    values = _bind(b, definition, function, args, keywords)
    return _enter(b, definition, function, values)


def _enter(b: Builder, definition: Definition, function: Value, values: list[Value]) -> Value:
    if definition.trusted and getattr(known(function), "_per_type", False):
        if mixed := [at for at, value in enumerate(values) if len(members(value.type)) > 1]:
            before, (value, *after) = values[: mixed[0]], values[mixed[0] :]
            return b.dispatch(value, lambda one: _enter(b, definition, function, [*before, one, *after]))
    if definition.is_generator:
        return struct(Generator(definition), [function, *values])
    signature = (definition, *(value.type.key() for value in (function, *values)))
    if _stands_apart(b, definition, function, signature):
        return _call_apart(b, definition, [function, *values], signature)
    return expand(b, definition, function, values)


def _bind(
    b: Builder, definition: Definition, function: Value, args: list[Any], keywords: Keywords
) -> list[Value]:
    """One value for each parameter. Where they do not match, Python raises the TypeError."""
    positional, given = definition.positional, {}
    by_name = positional[len(definition.arguments.posonlyargs) :] + definition.keyword_only
    if definition.kwarg:
        extra = {name: value for name, value in keywords.items() if name not in by_name}
        keywords = {name: value for name, value in keywords.items() if name in by_name}
        row = struct(objects.keyword_class(tuple(extra)), extra.values(), tuple(extra))
        as_row = definition.trusted or definition.only_forwards
        given[definition.kwarg] = row if as_row else helper(b, objects.keyword_dict, row)
    if args and isinstance(args[-1], Spread):
        *args, spread = args
        open_names = [name for name in positional[len(args) :] if name not in keywords]
        optional = [n for n in open_names if not is_exactly(variables.part(b, function, n), ABSENT)]
        if optional:
            raise Refusal(f"a starred argument of unknown length for {definition.name}() is not supported")
        if definition.vararg:
            whole = helper(b, objects.spread, struct(tuple, args), spread.value, constant(len(positional)))
            args = [
                attributes.call_method(b, whole, "__getitem__", constant(i)) for i in range(len(positional))
            ]
            given[definition.vararg] = helper(b, objects.rest, whole, constant(len(positional)))
        else:
            row = helper(b, objects.exactly, spread.value, constant(len(open_names)))
            args += iteration.unpack(b, row, len(open_names))
    elif definition.vararg:
        given[definition.vararg] = struct(tuple, args[len(positional) :])
    given |= dict(zip(positional, args))
    named = set(by_name) - set(given)
    matches = (definition.vararg or len(args) <= len(positional)) and named.issuperset(keywords)
    values = [
        given.get(name) or keywords.get(name) or variables.part(b, function, name)
        for name in definition.parameters
    ]
    if not matches or any(is_exactly(value, ABSENT) for value in values):
        if definition.trusted and definition.code:
            raise Refusal(f"{definition.name.strip('_')}() is not supported with these arguments")
        b.fail()
    return [attributes.bound(b, value) for value in values]


def _stands_apart(b: Builder, definition: Definition, function: Value, signature: Hashable) -> bool:
    if definition.trusted:
        shared = getattr(known(function), "_shared", False)
        return shared or any(frame.signature == signature for frame in b.frame.chain())
    if definition.code is Cursor.leave.__code__:  # a list of moves stays in registers only if it is expanded
        return b.session.moves_are_bits
    if _names_itself(definition) or any(frame.definition is definition for frame in b.frame.chain()):
        return True
    if any(instance.definition is definition for instance in b.session.active):
        return True
    here = b.frame.context, b.frame.node
    return definition.size > SMALL and b.session.first_calls.setdefault(definition, here) != here


@lru_cache(maxsize=1024)
def _names_itself(definition: Definition) -> bool:
    def is_own(node: ast.AST) -> bool:
        on_self = isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"
        return on_self and getattr(node, "attr", "") == definition.name

    return definition.name in definition.outer_names or any(map(is_own, walk(definition.body)))


def expand(
    b: Builder,
    definition: Definition,
    function: Value,
    values: list[Value],
    consumer: Callable[[Value], None] | None = None,
) -> Value:
    """Lower a function's body here. A generator's yields go to the consumer."""
    b.session.breathe()
    caller = b.frame
    signature = (definition, *(value.type.key() for value in (function, *values)))
    b.session.size += definition.size
    if b.session.size > MAX_SIZE:
        raise Refusal("the code is too large")
    frame = Frame(definition, function, caller.context.keep((caller.node, signature), Context), caller)
    frame.signature, frame.consumer = signature, consumer
    frame.raw = definition.trusted and getattr(known(function), "_raw", False)
    frame.raw |= definition.namespace is vars(engine)  # its counts cannot reach 2**63
    for name, value in zip(definition.parameters, values):
        reused = (definition, name) in b.session.reused
        b.variables[frame, name] = resuming.start(b, value) if reused else value
    if definition.code is Cursor.leave.__code__:
        b.block.hint = "cold"
    b.frame = frame
    try:
        variables.open_cells(b, frame)
        _with_stack_room(lambda: b.attempt(frame.exit, lambda: statements.block(b, definition.body)))
    finally:
        b.frame, frame.open = caller, False
    result = b.place(frame.exit)
    for name in definition.locals:
        b.variables.pop((frame, name), None)
    return result


def _with_stack_room(action: Callable[[], None]) -> None:
    """Expansions nest deeply. Near the recursion limit, which we leave alone, go on in a new thread."""
    try:
        sys._getframe(max(0, sys.getrecursionlimit() - 300))
    except ValueError:
        return action()
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        pool.submit(action).result()


class Instance:
    """A function compiled apart, for some argument types."""

    def __init__(self, definition: Definition, count: int) -> None:
        self.definition = definition
        self.parameters = [Slot() for _ in range(count)]
        self.result = Slot()
        self.context = Context()
        self.round = -1
        self.function = Function("")
        self.site: ast.AST | None = None


def _call_apart(b: Builder, definition: Definition, values: list[Value], signature: Hashable) -> Value:
    session, inference = b.session, b.inference
    instance: Instance = session.context.keep(signature, lambda: Instance(definition, len(values)))
    if not definition.trusted:  # recursion on ever new types would never end, so it joins them
        same_call = (i for i in session.active if i.definition is definition and i.site is b.frame.node)
        instance = next(same_call, instance)
    kinds = []
    for slot, value in zip(instance.parameters, values):
        inference.widen(slot, value.type)
        kinds.append(inference.read(slot) or value.type)
    depth = b.depth
    if definition.namespace is not vars(engine):
        frames = sum(not frame.definition.trusted for frame in b.frame.chain())
        depth = b.op("add", "i64", depth, max(1, frames))
        if instance in session.active:
            b.check(b.compare("slt", depth, b.op("control", "i64", detail="depth")))
            b.check(b.compare("sgt", b.op("stack", "i64"), b.op("control", "i64", detail="floor")))
            b.poll()
    if instance.round != inference.round:
        instance.round, instance.site = inference.round, b.frame.node
        _lower_apart(b, instance, kinds)
    atoms = [atom for value, kind in zip(values, kinds) for atom in coerce(b, value, kind).atoms]
    for frame in b.frame.chain():  # what a recursive function has returned so far saves a round
        for kind in frame.exit.types() if frame.caller and frame.caller.context is instance.context else ():
            inference.widen(instance.result, kind)
    result = inference.read(instance.result)
    made = b.op("call", "call", depth, *atoms, detail=instance.function)
    code = b.op("result", "i64", made, detail=0)
    b.check_code(b.compare("eq", code, 0), code, catchable=True)
    if result is None:  # it never returns
        b.fail()
    return Value(
        result, tuple(b.op("result", leaf, made, detail=i) for i, leaf in enumerate(result.leaves, 1))
    )


def _lower_apart(caller: Builder, instance: Instance, kinds: list[Type]) -> None:
    session, inference = caller.session, caller.inference
    instance.function = function = Function(instance.definition.name)
    function.cold = isinstance(kinds[0], Static) and getattr(kinds[0].value, "_cold", False)
    function.cold |= instance.definition.code is Cursor.leave.__code__
    depth = Op("parameter", "i64", [])
    values = [Value(kind, tuple(Op("parameter", leaf, []) for leaf in kind.leaves)) for kind in kinds]
    function.parameters = [depth, *(atom for value in values for atom in value.atoms if isinstance(atom, Op))]
    b = Builder(
        session, function, depth, caller.frame if caller.site() and not caller.caller else caller.caller
    )
    b.frame.context = instance.context
    b.outer = caller.outer.union(frame.definition for frame in caller.frame.chain())
    session.active.append(instance)
    try:
        result = expand(b, instance.definition, values[0], values[1:])
        inference.widen(instance.result, result.type)
        kind = instance.result.type
        assert kind
        session.escaping.append(kind)
        b.leave([0, *coerce(b, result, kind).atoms])
    except Dead:
        function.result = inference.read(instance.result)
    finally:
        session.active.pop()
