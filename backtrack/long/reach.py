"""Going through all that a value leads to, in an order that is the same in every process."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, MappingView
from enum import Enum
from re import Pattern
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from ..errors import ContractError
from ..state import Difference, State
from ..state.difference import is_scratch
from ..state.image import ATOMS, attributes_of, items_of, layout
from ..state.shared import MISSING, Variable, is_own, shared_by

_WHOLE = frozenset({int, bool})
_CONTAINERS = (list, tuple, set, frozenset, dict, str)
_DECLARATIONS = ("scratch", "checkpoint_version")


class Reach:
    """Turns values into words. The order of sets and dicts, and `scratch`, leave no trace in them.

    Args:
        exact: If False, neither do float rounding and a dict's empty entries.
        known: Objects that are not entered, and their numbers by `id`.

    Attributes:
        things: What was met that has an identity: mutable containers, objects, functions and classes.
    """

    def __init__(self, exact: bool = True, known: dict[int, int] | None = None) -> None:
        self.exact = exact
        self.known = known or {}
        self.numbers: dict[int, int] = {}
        self.things: list[Any] = []
        self.keys: dict[tuple[int, int], tuple[Any, str]] = {}

    def words(self, value: Any) -> Iterator[str]:
        waiting = [value]
        for thing in waiting:  # the list grows
            if type(thing) in ATOMS:
                yield self.atom(thing)
            elif id(thing) in self.known:
                yield f"known {self.known[id(thing)]}"
            elif id(thing) in self.numbers:
                yield f"again {self.numbers[id(thing)]}"
            else:
                if type(thing) is list or not is_value(thing):
                    self.numbers[id(thing)] = len(self.things)
                    self.things.append(thing)
                label, parts = self.open(thing)
                yield f"{label} {len(parts)}"
                if _WHOLE.issuperset(map(type, parts)):
                    yield from map(hex, parts)
                elif ATOMS.issuperset(map(type, parts)):
                    yield from map(self.atom, parts)
                else:
                    waiting += parts

    def atom(self, value: Any) -> str:
        if type(value) is float:
            value = value if self.exact else float(f"{round(value, 7):.7g}")
            return hex(int(value)) if value.is_integer() else repr(value)
        if type(value) is complex:
            return f"{self.atom(value.real)}+{self.atom(value.imag)}j"
        return hex(value) if type(value) in _WHOLE else ascii(value)

    def open(self, thing: Any, levels: int = 2) -> tuple[str, list[Any]]:
        """A label for the thing, and its parts."""
        kind: Any = type(thing)
        if kind is list or kind is tuple:
            return kind.__name__, [*thing]
        if kind is BuiltinFunctionType and isinstance(thing.__self__, _CONTAINERS):  # such as table.get
            return thing.__qualname__, [thing.__self__]
        if isinstance(thing, type | ModuleType | BuiltinFunctionType):
            return getattr(thing, "__qualname__", thing.__name__), []
        if isinstance(thing, Enum):
            return f"{kind.__qualname__}.{thing.name}", []
        if (shape := layout(kind)) is None:
            return kind.__qualname__, _reduced(thing)
        parts = items_of(thing, shape)
        if shape.form == "dict":
            half = len(parts) // 2
            pairs = [pair for pair in zip(parts[:half], parts[half:]) if self.exact or not _is_empty(pair[1])]
            pairs.sort(key=lambda pair: self.key(pair[0], levels))
            parts = [part for pair in pairs for part in pair]
        elif isinstance(thing, set | frozenset):
            parts.sort(key=lambda part: self.key(part, levels))
        elif shape.form == "array":
            parts.append(thing.shape)
        if isinstance(thing, deque) and thing.maxlen is not None:
            parts.append(thing.maxlen)
        elif isinstance(thing, defaultdict):
            parts.append(thing.default_factory)
        for name, value in sorted(attributes_of(thing, shape).items()):
            if not is_scratch(thing, name):
                parts += name, value
        return (thing if kind is FunctionType else kind).__qualname__, parts

    def key(self, thing: Any, levels: int) -> str:
        """Text to sort by, from what lies at most so many objects away."""
        if type(thing) in ATOMS:
            return self.atom(thing)
        if id(thing) in self.known:
            return f"known {self.known[id(thing)]}"
        if (id(thing), levels) not in self.keys:
            below = levels if type(thing) in (tuple, frozenset) else levels - 1
            label, parts = self.open(thing, below) if below >= 0 else ("", [])
            text = f"{label}({','.join([self.key(part, below) for part in parts])})"
            self.keys[id(thing), levels] = thing, text
        return self.keys[id(thing), levels][1]

    def visit(self, value: Any) -> list[Any]:
        for _ in self.words(value):
            pass
        return self.things


def _reduced(thing: Any) -> list[Any]:
    """What an object of a library is made of, if it will say."""
    if type(thing).__module__ == "numpy" and hasattr(thing, "item"):
        return [thing.item()]
    if hasattr(thing, "__wrapped__"):
        return [thing.__wrapped__]
    if hasattr(thing, "__next__"):
        return []
    if isinstance(thing, Pattern):
        return [thing.pattern, thing.flags]
    if isinstance(thing, memoryview):
        return [thing.tobytes()]
    if isinstance(thing, MappingProxyType):
        return [dict(thing)]
    if isinstance(thing, MappingView):
        return [getattr(thing, "mapping", None)]
    try:
        recipe = thing.__reduce_ex__(4)
    except Exception:
        return []
    return [recipe] if isinstance(recipe, str) else [*recipe[1:3]]


def _is_empty(value: Any) -> bool:
    if isinstance(value, int | float):
        return abs(value) < 1e-9
    if isinstance(value, dict):
        return all(item is not value and _is_empty(item) for item in value.values())
    return isinstance(value, list | set | tuple | frozenset) and not value


def is_value(thing: Any) -> bool:
    """Whether the thing is taken to be immutable, so that it does not matter which equal one it is."""
    kind = type(thing)
    if isinstance(thing, tuple | frozenset | MethodType | CodeType):
        return True
    if layout(kind) is None:
        return kind.__hash__ is not None and not is_singular(thing) and not isinstance(thing, Enum)
    declared = getattr(kind, "__dataclass_params__", None)
    return declared is not None and bool(declared.frozen and declared.eq)


def is_singular(thing: Any) -> bool:
    """Whether the thing equals only itself."""
    plain: Any = object.__eq__
    return type(thing).__eq__ is plain and not isinstance(thing, Enum)


class Survey:
    """What a problem is made of at its root.

    Attributes:
        things: Everything with an identity that the problem, or the outside, leads to.
        parts: Those of them that equal only themselves. Copies and checkpoints know them by their number.
        classes: The user's classes among them and their objects, the problem's own first.
    """

    def __init__(self, problem: Any) -> None:
        reach = Reach()
        self.kind = type(problem)
        kinds = dict.fromkeys(map(type, reach.visit(problem)))
        self.classes = [type(problem)] + [k for k in kinds if k is not type(problem) and self.is_own(k)]
        self.outside = Outside(problem, self.classes)
        self.things = reach.visit(tuple(self.outside.values.values()))
        self.parts = [thing for thing in self.things if is_singular(thing) and not is_cell(thing)]

    def is_own(self, definition: Any) -> bool:
        """Whether a class or function is the user's code."""
        return is_own(str(definition.__module__), self.kind)


def is_cell(thing: Any) -> bool:
    shape = layout(type(thing))
    return shape is not None and shape.form == "cell"


def variables_of(classes: Iterable[type]) -> dict[str, Variable]:
    """The class attributes, globals and closed-over variables that these classes' methods can reach."""
    found: dict[str, Variable] = {}
    for kind in classes:
        for variable in shared_by(kind):
            label = variable.label
            if label in found and found[label].home is not variable.home:
                label = f"{kind.__name__}'s {label}"
            if variable.name not in _DECLARATIONS and variable.get() is not MISSING:
                found[label] = variable
    return found


class Outside:
    """The state that methods reach outside the object. No copy has its own, so it must not change."""

    def __init__(self, problem: Any, classes: list[type]) -> None:
        self.variables = {
            label: variable
            for label, variable in variables_of(classes).items()
            if not is_scratch(problem, label.rpartition(".")[2])
        }
        self.holder = SimpleNamespace(**{label: v.get() for label, v in self.variables.items()})
        self.values = dict(vars(self.holder))
        self.state = State(self.holder)

    def changes(self) -> list[Difference]:
        vars(self.holder).update({label: variable.get() for label, variable in self.variables.items()})
        return self.state.residue() if self.state.touched() else []

    def verify(self) -> None:
        if changes := self.changes():
            name = changes[0].attribute.removeprefix("self.")
            raise ContractError(
                f"the search changes {name}, which lies outside the object, so workers cannot each have "
                "their own. Make it an attribute; if it is only a cache or a counter, list it in `scratch`"
            )
