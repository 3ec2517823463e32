"""Which loaded objects must be written back, and whether the caller has changed any in the meantime."""

import gc
from collections.abc import Callable
from functools import cached_property, partial
from operator import call, is_
from typing import Any, Literal

from ...cursor import Cursor
from ..layout import Layout, Layouts
from ..library.registry import is_model
from ..live import Root, getter
from .loading import Image
from .unloading import Export

Entry = tuple[Layout, int, Any, tuple[str, ...]]
"""An object's layout and address, the object, and the attributes to leave out."""


class Handover:
    """The objects fall in two parts.

    "problem" is what the caller can see: the problem and the path. "rest" matters only if Python is to go on
    with the search: the untried moves, and the attributes that our own wrappers list in `transient`.
    """

    def __init__(self, image: Image, layouts: Layouts, cursor: Cursor, found: list[Any]) -> None:
        self.image, self.layouts, self.cursor, self.found = image, layouts, cursor, found
        self.seen: tuple[list[Any], list[Any]] = [], []

    @cached_property
    def hidden(self) -> set[int]:
        """The ids of the objects that the caller cannot see."""
        hidden = {id(self.cursor.untried), *map(id, self.cursor.untried)}
        for layout in self.layouts.changing:
            for name in layout.transient:
                holders = (self.image.objects[address] for address in self.image.addresses.get(layout, ()))
                hidden.update(id(getattr(holder, name)) for holder in holders)
        return hidden

    @cached_property
    def parts(self) -> dict[str, list[Entry]]:
        image, hidden = self.image, self.hidden
        parts: dict[str, list[Entry]] = {"problem": [], "rest": []}
        for layout in self.layouts.changing:
            transient = layout.transient
            for address in image.addresses.get(layout, ()):
                target = image.objects[address]
                if target is not self.found and target is not self.cursor:
                    parts["rest" if id(target) in hidden else "problem"].append(
                        (layout, address, target, transient)
                    )
                    if transient:
                        parts["rest"].append(
                            (layout, address, target, tuple(layout.fields.keys() - transient))
                        )
        return parts

    def write(self, export: Export, part: Literal["problem", "rest"]) -> None:
        entries = self.parts[part]
        export.run(lambda: [export.fill(*entry) for entry in entries])  # type: ignore[func-returns-value]

    def is_outdated(self, export: Export) -> bool:
        """Whether another thread or a signal handler has set a flag or number that the search only reads."""
        for layout, addresses in self.image.addresses.items():
            if is_model(layout.cls) or layout.is_buffer or layout.cls is Cursor:
                continue
            for name, kind in layout.fields.items():
                if name not in layout.written and name[0] != "<" and "ptr" not in kind.leaves:
                    get = getter(layout.cls, name)
                    for address in addresses:
                        now, then = get(self.image.objects[address]), export.field(layout, address, name)
                        if now is not then and (type(now) is not type(then) or now != then):
                            return True
        return False

    def remember(self) -> None:
        self.seen = self._changing.look()

    def has_changed(self) -> bool:
        return self._changing.differs(self.seen) or self._fixed[0].differs(self._fixed[1])

    @cached_property
    def _changing(self) -> "_Watch":
        self._fixed  # noqa: B018 (it must be looked at before the caller has had a turn)
        return self._watch(changing=True)

    @cached_property
    def _fixed(self) -> tuple["_Watch", tuple[list[Any], list[Any]]]:
        watch = self._watch(changing=False)
        return watch, watch.look()

    def _watch(self, changing: bool) -> "_Watch":
        watch, hidden = _Watch(), self.hidden
        for layout, addresses in self.image.addresses.items():
            cls = layout.cls
            if layout.is_buffer or cls is Cursor or not addresses:
                continue
            objects = [
                value for address in addresses if id(value := self.image.objects[address]) not in hidden
            ]
            if not is_model(cls):
                for name in layout.fields:
                    if name[0] != "<" and (name in layout.written) == changing:
                        watch.add_attribute(cls, name, objects)
            elif (layout in self.layouts.changing) == changing and hasattr(cls, "fill"):
                watch.add_containers(cls, objects)
        return watch


class _Watch:
    """Lists what some objects hold. The garbage collector does that for containers at the speed of C."""

    def __init__(self) -> None:
        self.containers: list[Any] = []
        self.readers: list[Callable[[], Any]] = []  # each gives an object, to compare by identity
        self.fingerprints: list[Callable[[], Any]] = []  # each gives a value

    def add_attribute(self, cls: Any, name: str, objects: list[Any]) -> None:
        if cls is not Root:
            self.readers += [partial(getter(cls, name), holder) for holder in objects]
        elif (place := objects[0].places.get(name)) and not place.literal:
            self.readers.append(place.get)

    def add_containers(self, model: Any, objects: list[Any]) -> None:
        if hasattr(model, "fingerprint"):
            self.fingerprints += [partial(model.fingerprint, value) for value in objects]
        else:
            self.containers += objects
            self.fingerprints += [value.__len__ for value in objects if hasattr(value, "__len__")]

    def look(self) -> tuple[list[Any], list[Any]]:
        return [*gc.get_referents(*self.containers), *map(call, self.readers)], [
            *map(call, self.fingerprints)
        ]

    def differs(self, before: tuple[list[Any], list[Any]]) -> bool:
        held, values = self.look()
        return values != before[1] or len(held) != len(before[0]) or not all(map(is_, held, before[0]))
