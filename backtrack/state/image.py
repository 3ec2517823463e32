"""One object's contents, one level deep: reading them, and writing them back in place."""

import sys
from array import array
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from enum import Enum
from functools import lru_cache, partial
from operator import is_
from types import CellType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, Literal, NamedTuple

from .inline import own_attributes, set_own

ATOMS = frozenset({int, bool, float, complex, str, bytes, range, type(None)})

Form = Literal["list", "set", "dict", "array", "cell", "random", "fixed", "object"]

_FORMS: tuple[tuple[type, Form], ...] = (
    (list, "list"),
    (deque, "list"),
    (set, "set"),
    (OrderedDict, "dict"),
    (dict, "dict"),
    (bytearray, "list"),
    (array, "list"),
    (CellType, "cell"),
    (tuple, "fixed"),
    (frozenset, "fixed"),
    (FunctionType, "fixed"),
    (MethodType, "fixed"),
    (partial, "fixed"),
)
_PLAIN_LIBRARIES = ("builtins", "collections", "types", "argparse")


class Layout(NamedTuple):
    """Where the instances of one class keep things."""

    form: Form
    base: Any  # the built-in class whose methods reach the items, past any overrides
    has_dict: bool
    slots: tuple[Any, ...]


def _layout(kind: type) -> Layout | None:
    """None for what is taken as a whole: numbers, classes, modules, files, locks, loggers and the like."""
    if kind in ATOMS or issubclass(kind, type | ModuleType | Enum | int | float | str | bytes):
        return None
    library = str(kind.__module__).partition(".")[0]
    ours = library not in sys.stdlib_module_names or library in _PLAIN_LIBRARIES
    has_dict = ours and kind.__dictoffset__ != 0
    members = [m for c in kind.__mro__ if "__slots__" in vars(c) for m in vars(c).values()] if ours else []
    slots = tuple(member for member in members if isinstance(member, MemberDescriptorType))
    for base, form in _FORMS:
        if issubclass(kind, base):
            return Layout(form, base, has_dict, slots)
    ancestors = {f"{c.__module__}.{c.__name__}" for c in kind.__mro__}
    if "numpy.ndarray" in ancestors:
        return Layout("array", kind, False, ())
    if "random.Random" in ancestors and "random.SystemRandom" not in ancestors:
        return Layout("random", kind, False, ())
    return Layout("object", object, has_dict, slots) if has_dict or slots else None


layout: Callable[[type], Layout | None] = lru_cache(maxsize=512)(_layout)


def items_of(thing: Any, shape: Layout) -> list[Any]:
    """What a container holds. Of a dict, the keys and then the values."""
    form, base = shape.form, shape.base
    if form == "object":
        return []
    if form == "dict":
        return [*base.keys(thing), *base.values(thing)]
    if form == "array":
        return list(thing.ravel().tolist())
    if form == "random":
        return [thing.getstate()]
    if form == "cell":
        try:
            return [thing.cell_contents]
        except ValueError:  # not yet assigned
            return []
    if base is FunctionType:
        return [thing.__code__, thing.__defaults__, *(thing.__closure__ or ())]
    if base is MethodType:
        return [thing.__func__, thing.__self__]
    if base is partial:
        return [thing.func, thing.args, thing.keywords]
    return [*base.__iter__(thing)]


def attributes_of(thing: Any, shape: Layout) -> dict[str, Any]:
    found = own_attributes(thing) if shape.has_dict else {}
    for slot in shape.slots:
        try:
            found[slot.__name__] = slot.__get__(thing)
        except AttributeError:  # not yet assigned
            pass
    return found


def set_attribute(thing: Any, shape: Layout, name: str, source: dict[str, Any]) -> None:
    """Make one attribute as it is in `source`, present or absent, without running the object's own code."""
    slot = next((slot for slot in shape.slots if slot.__name__ == name), None)
    if slot is None:
        if name in source:
            set_own(thing, name, source[name])
        else:
            vars(thing).pop(name, None)
    elif name in source:
        slot.__set__(thing, source[name])
    elif name in attributes_of(thing, shape):
        slot.__delete__(thing)


def same(old: Any, new: Any) -> bool:
    """Whether two collections hold, in order, the same objects or equal numbers and strings."""
    if len(old) != len(new):
        return False
    return all(map(is_, old, new)) or all(
        a is b or (type(a) is type(b) and type(a) in ATOMS and a == b) for a, b in zip(old, new)
    )


class Image:
    """What one object held at one moment, and the attribute of the problem through which it was reached."""

    __slots__ = ("attribute", "attributes", "items", "shape", "thing")

    def __init__(self, thing: Any, shape: Layout, attribute: str) -> None:
        self.thing = thing
        self.shape = shape
        self.attribute = attribute
        self.items = items_of(thing, shape)
        self.attributes = attributes_of(thing, shape) if shape.has_dict or shape.slots else None

    def entries(self) -> dict[Any, Any]:
        """The items of a dict, paired up again."""
        half = len(self.items) // 2
        return dict(zip(self.items[:half], self.items[half:]))

    def items_hold(self) -> bool:
        form = self.shape.form
        if form in ("object", "fixed"):
            return True
        now = items_of(self.thing, self.shape)
        return now == self.items if form == "random" else same(self.items, now)

    def attributes_hold(self) -> bool:
        if self.attributes is None:
            return True
        now = attributes_of(self.thing, self.shape)
        if self.attributes.keys() != now.keys():
            return False
        return same(self.attributes.values(), [now[name] for name in self.attributes])

    def is_reordered(self) -> bool:
        """Whether the container now holds what it held, in whatever order."""
        form = self.shape.form
        if form not in ("list", "set", "dict"):
            return False
        now = Image(self.thing, self.shape, self.attribute)
        if form == "set":
            return set(self.items) == set(now.items)
        if form == "dict":
            return self.entries().keys() == now.entries().keys()
        return is_shuffle(self.items, now.items)

    def write_order(self) -> None:
        """Put a reordered container back in order. A dict keeps its present values."""
        if self.shape.form == "dict":
            now = Image(self.thing, self.shape, self.attribute).entries()
            self._fill({key: now[key] for key in self.entries()})
        else:
            self.write_items()

    def write_items(self) -> None:
        thing, form, items = self.thing, self.shape.form, self.items
        if form == "dict":
            self._fill(self.entries())
        elif form == "set":
            self._fill(items)
        elif self.shape.base is array:
            thing[:] = array(thing.typecode, items)
        elif self.shape.base is deque:
            deque.clear(thing)
            deque.extend(thing, items)
        elif form == "list":
            self.shape.base.__setitem__(thing, slice(None), items)
        elif form == "array" and thing.flags.writeable:
            for index, (old, new) in enumerate(zip(items, items_of(thing, self.shape))):
                if not same([old], [new]):
                    thing.flat[index] = old
        elif form == "random":
            thing.setstate(items[0])
        elif form == "cell" and items:
            thing.cell_contents = items[0]

    def write_attributes(self) -> None:
        old = self.attributes or {}
        for name in {**old, **attributes_of(self.thing, self.shape)}:
            set_attribute(self.thing, self.shape, name, old)

    def _fill(self, contents: Any) -> None:
        self.shape.base.clear(self.thing)
        self.shape.base.update(self.thing, contents)


def is_shuffle(old: list[Any], new: list[Any]) -> bool:
    """Whether two lists hold the same things in some order."""
    if len(old) != len(new):
        return False
    try:
        return Counter(old) == Counter(new)
    except TypeError:  # unhashable items
        return Counter(map(id, old)) == Counter(map(id, new))
