"""Types read off the live objects, and the places outside them that code reads.

Only the attributes that the search reaches are looked at, so the others may hold anything.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from operator import attrgetter
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType, UnionType
from typing import Any, NamedTuple

from ..solution import take_path, take_snapshot
from ..state.inline import own_attributes
from .inference import Inference
from .library.objects import keyword_class
from .library.registry import FUNCTIONS, MODELS, Buffer, is_model, lookup
from .library.tuples import boxed
from .refusal import Refusal
from .types import (
    ABSENT,
    BOOL,
    FLOAT,
    MAX_BITS,
    MAX_NESTING,
    NONE,
    UNBOUND,
    Ref,
    Slot,
    Static,
    Struct,
    Type,
    bits_for,
    integer,
)

SHORT_TUPLE, SHORT_MIXED_TUPLE = 4, 16
"""Live tuples up to these lengths are passed by value."""

SECONDS_A_VALUE = 3e-7

IDENTITY = "<id>"
"""The field that holds an object's `id`."""

NAMES = "<names>"
"""The field that holds a class whose `_fields` are the names of an object's attributes."""

PLAIN = "<plain>"
"""The field that holds the int or str that an instance of a subclass is."""


class Place(NamedTuple):
    """A global, a class attribute, a default, a cell or a literal."""

    get: Callable[[], Any]
    set: Callable[[Any], None] | None = None
    literal: bool = False


class TooLarge(Exception):
    """Going through this state would take longer than the search has earned so far."""


class Root:
    """The object from which everything is reached. Its fields are the problem, the cursor and the places."""

    def __init__(self, problem: Any, cursor: Any, places: dict[str, Place], seconds: float = inf) -> None:
        self.problem = problem
        self.cursor = cursor
        self.places = places
        self.allowance = seconds / SECONDS_A_VALUE

    def spend(self, values: int) -> None:
        """Count work on the state against the time that it is worth."""
        self.allowance -= values
        if self.allowance < 0:
            raise TooLarge


@dataclass(frozen=True)
class Lambda:
    """The class of all live functions with one code, as they are found in data."""

    code: CodeType
    namespace: int
    __name__ = "function"


@dataclass(frozen=True)
class Method:
    """The class of one function bound to an object, which is the struct's only item."""

    function: Any
    __name__ = "method"


def class_attribute(cls: type, name: str, after: type | None = None) -> Any:
    """What a class or its bases hold under a name, with no descriptor run."""
    bases = cls.__mro__
    for base in bases[bases.index(after) + 1 :] if after else bases:
        if name in base.__dict__:
            return base.__dict__[name]
    return ABSENT


def getter(cls: Any, name: str) -> Callable[[Any], Any]:
    """Reads what an instance itself holds under a name."""
    if cls is Root:
        if name in ("problem", "cursor"):
            return lambda root: getattr(root, name)
        return lambda root: root.places[name].get()
    if name == IDENTITY:
        return id
    if name == NAMES:
        return _names
    if name == PLAIN:
        return int.__int__ if issubclass(cls, int) else str.__str__
    if isinstance(cls, Lambda):
        return partial(function_part, name=name)
    if is_plain_attribute(cls, name):
        return lambda instance: getattr(instance, name, ABSENT)
    if isinstance(cls, type) and cls.__dictoffset__ and not issubclass(cls, type):  # __dict__ would slow it
        method = class_attribute(cls, name)
        if type(method) is FunctionType and not _is_hooked(cls):
            return partial(_in_place_of, method, name)
        return lambda instance: own_attributes(instance).get(name, ABSENT)
    return lambda instance: getattr(instance, "__dict__", {}).get(name, ABSENT)


def is_plain_attribute(cls: Any, name: str) -> bool:
    """Whether `getattr` finds only what the instance holds, and runs no code."""
    if not isinstance(cls, type) or name[0] == "<":
        return False
    inherited = class_attribute(cls, name)
    return not _is_hooked(cls) and (inherited is ABSENT or type(inherited).__name__ == "member_descriptor")


def _is_hooked(cls: type) -> bool:
    return isinstance(cls.__getattribute__, FunctionType) or hasattr(cls, "__getattr__")


def _in_place_of(method: FunctionType, name: str, instance: Any) -> Any:
    """What an instance holds under the name of a method. It is nearly always nothing, and quick to see."""
    found = getattr(instance, name, None)
    if type(found) is MethodType and found.__func__ is method and found.__self__ is instance:
        return ABSENT
    return own_attributes(instance).get(name, ABSENT)


def _names(instance: Any) -> type:
    state: Any = object.__getstate__(instance)  # a dict, or one for __dict__ and one for the slots
    parts = state if isinstance(state, tuple) else [state]
    return keyword_class(tuple(name for part in parts for name in part or ()))


def function_part(function: FunctionType, name: str) -> Any:
    """The cell of a free variable, or the default of a parameter."""
    code = function.__code__
    if name in code.co_freevars:
        return (function.__closure__ or ())[code.co_freevars.index(name)]
    positional = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ())))
    return (defaults | (function.__kwdefaults__ or {})).get(name, ABSENT)


def is_static(value: Any) -> bool:
    """Whether a value found in data is compiled in, rather than passed around."""
    if isinstance(value, BuiltinFunctionType):
        return value.__self__ is None or isinstance(value.__self__, ModuleType | type)
    if value is None or value is ABSENT or value is NotImplemented:
        return True
    if isinstance(value, type | ModuleType | attrgetter):
        return True
    return callable(value) and (lookup(FUNCTIONS, value) is not None or value in (take_path, take_snapshot))


def is_named_tuple(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def model_for(value: Any) -> Any:
    """The library class that stands for a live value, if there is one."""
    model = MODELS.get(type(value)) or lookup(MODELS, type(value))
    return model.variant(value) if hasattr(model, "variant") else model


def class_of(value: Any) -> Any:
    """What `Type.cls` is for a live value that is not static."""
    if type(value) is FunctionType:
        return Lambda(value.__code__, id(value.__globals__))
    if type(value) is MethodType:
        return Method(value.__func__)
    if isinstance(value, BuiltinFunctionType) and (model := model_for(value.__self__)):
        if (function := class_attribute(model, value.__name__)) is not ABSENT:
            return Method(function)
    return model_for(value) or type(value)


def _goes_by_class(value: Any) -> bool:
    """Whether every value of this one's Python class has the same `class_of`."""
    model = lookup(MODELS, type(value))
    return not (is_static(value) or callable(value) or hasattr(model, "variant"))


class Census:
    """Gives types to live values."""

    def __init__(self, inference: Inference, root: Root) -> None:
        self.inference = inference
        self.root = root
        self.widest = 64
        self.refusal: Refusal | None = None  # a value is looked at only once, so this outlasts its round
        self.instances: dict[Hashable, dict[int, Any]] = {Root: {id(root): root}}
        self._mutables: dict[int, tuple[Any, Ref]] = {}
        self._asked: dict[Hashable, set[str]] = {}
        self._pending: list[tuple[Ref, str, Sequence[Any]]] = []

    def field(self, ref: Ref, name: str) -> Slot:
        """The slot of an attribute of a user's class, with every live instance's value in it."""
        asked = self._asked.setdefault(ref.cls, set())
        if name not in asked:
            asked.add(name)
            self._ask(ref, name, list(self.instances.get(ref.cls, {}).values()))
            while self._pending:
                holder, field, values = self._pending.pop()
                try:
                    kind = self._type(values, 0, direct=holder.cls is Root and field != "problem")
                except Refusal as refusal:
                    self.refusal = refusal
                    raise
                if kind:
                    self.inference.store(holder, field, kind)
        return ref.field(name)

    def _ask(self, ref: Ref, name: str, instances: list[Any]) -> None:
        self._pending.append((ref, name, list(map(getter(ref.cls, name), instances))))

    def _type(self, values: Sequence[Any], nesting: int, direct: bool = False) -> Type | None:
        """The join of the values' types. Containers that sit side by side get one ref."""
        if direct and (is_code(values[0]) or is_static(values[0])):
            return UNBOUND if values[0] is ABSENT else Static(values[0])
        classes = set(map(type, values))
        self.root.spend(len(values) // 8 if classes <= {int, bool, float} else 6 * len(values))
        groups: dict[Hashable, Any] = {}
        if len(classes) == 1 and _goes_by_class(values[0]):
            groups[class_of(values[0])] = values
        else:
            for value in values:
                groups.setdefault(("static", id(value)) if is_static(value) else class_of(value), []).append(
                    value
                )
        joined: Type | None = None
        for cls, group in groups.items():
            kind = self._group(cls, group, nesting)
            joined = self.inference.join(joined, kind) if joined else kind
        return joined

    def _group(self, cls: Any, group: Sequence[Any], nesting: int) -> Type:
        first = group[0]
        if type(first) is int:
            bits = max(bits_for(min(group)), bits_for(max(group)))
            if bits > MAX_BITS:
                raise Refusal(f"an integer is wider than {MAX_BITS:,} bits")
            self.widest = max(self.widest, bits)
            return integer(bits)
        if type(first) in (bool, float):
            return BOOL if type(first) is bool else FLOAT
        if is_static(first):
            return NONE if first is None else UNBOUND if first is ABSENT else Static(first)
        if isinstance(cls, Method):
            return self._struct(cls, [[method.__self__ for method in group]], nesting)
        if is_named_tuple(cls) and any(getattr(value, "__dict__", None) for value in group):
            raise Refusal(f"a {cls.__name__} is a named tuple with attributes of its own")
        if is_named_tuple(cls) and nesting >= MAX_NESTING:
            return self._containers(boxed(cls), group)
        if is_named_tuple(cls):
            return self._struct(cls, list(zip(*group)), nesting, cls._fields)
        if type(first) is tuple and nesting < MAX_NESTING and len(set(map(len, group))) == 1:
            mixed = len(set(map(type, first))) > 1
            if len(first) <= (SHORT_MIXED_TUPLE if mixed else SHORT_TUPLE):
                return self._struct(tuple, list(zip(*group)), nesting)
        if isinstance(first, Buffer):
            return self._buffers(group)
        if not is_model(cls):
            return self._instances(cls, group)
        if cls._fields is not None:
            packed = [cls.pack(value) for value in {id(value): value for value in group}.values()]
            return self._struct(
                cls, [[row[name] for row in packed] for name in cls._fields], nesting, cls._fields
            )
        return self._containers(cls, group)

    def _struct(self, cls: Any, columns: list[Any], nesting: int, names: tuple[str, ...] = ()) -> Struct:
        return Struct(cls, [self._type(column, nesting + 1) or NONE for column in columns], names)

    def _buffers(self, group: Sequence[Buffer]) -> Ref:
        cls: Any = type(group[0])
        if cls.storage:  # its elements are raw numbers, whatever Python shows them as
            return self.inference.shared(cls) if cls.pooled else Ref(cls)
        ref = Ref(cls)
        self._pending.append((ref, "item", [v for part in group for v in part.values if v is not ABSENT]))
        return ref

    def _containers(self, cls: Any, group: Sequence[Any]) -> Ref:
        ref, new = Ref(cls), []
        for value in {id(value): value for value in group}.values():
            if id(value) in self._mutables:
                self.inference.join(ref, self._mutables[id(value)][1])
            else:
                new.append(cls.pack(value))
                if hasattr(cls, "fill"):
                    self._mutables[id(value)] = value, ref
        for name in new[0] if new else ():
            self._pending.append((ref, name, [row[name] for row in new]))
        return ref

    def _instances(self, cls: Any, group: Sequence[Any]) -> Ref:
        ref = self.inference.shared(cls)
        known = self.instances.setdefault(cls, {})
        new = {id(value): value for value in group if id(value) not in known}
        known |= new
        for name in self._asked.get(cls, ()) if new else ():
            self._ask(ref, name, list(new.values()))
        return ref


def is_code(value: Any) -> bool:
    """Whether a global or class attribute is part of the program, not of its data."""
    if isinstance(value, FunctionType | CodeType | staticmethod | classmethod) or is_static(value):
        return True
    return isinstance(value, UnionType) or hasattr(type(value), "__get__")
