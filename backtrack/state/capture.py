"""Everything that a problem can reach, as it was at one moment."""

from collections.abc import Collection, Container
from typing import Any

from .difference import Difference, compare
from .image import ATOMS, Form, Image, Layout, attributes_of, layout, same, set_attribute
from .shared import MISSING, shared_variables


class State:
    """A record of a problem's attributes and of all that they lead to.

    Nothing is copied or pickled. The record keeps each object beside a list of what it held, so it works
    for objects that cannot be copied, and `restore` keeps every identity and alias. Class attributes, and
    the globals and closed-over variables that the methods name, are recorded too. Objects that keep their
    state out of Python's sight (iterators, files, most extension types) are compared by identity.

    An attribute is named as the user would write it: `self.board`, `Puzzle.cache`, `best`.

    Args:
        problem: Any object.
        skip: Attributes to leave out.
        sealed: The ids of objects that are not to be looked into.
    """

    def __init__(self, problem: Any, skip: Collection[str] = (), sealed: Container[int] = ()) -> None:
        self.problem = problem
        self.skip = skip
        self.sealed = sealed
        self.shape = layout(type(problem)) or Layout("object", object, hasattr(problem, "__dict__"), ())
        self.shared = {variable.label: variable for variable in shared_variables(problem)}
        self.values = self.read()
        self.images: dict[int, Image] = {}
        if self.shape.form != "object":  # the problem is itself a container
            self._record([problem], "self")
        for attribute, value in self.values.items():
            if type(value) not in ATOMS and value is not problem:
                self._record([value], attribute)

    def differences(self, later: "State | None" = None) -> list[Difference]:
        """How a later state, by default the present one, differs from this, harmlessly or not."""
        return compare(self, later or State(self.problem, self.skip, self.sealed))

    def residue(self, later: "State | None" = None) -> list[Difference]:
        """The differences that are not harmless on their face: possible results, or undo's mistakes."""
        return [difference for difference in self.differences(later) if not difference.harmless]

    def touched(self) -> set[str]:
        """Quickly, the attributes that may have changed. If there are none, nothing has."""
        now = self.read()
        return {
            *(name for name in {*now, *self.values} if not self._holds(name, now)),
            *(i.attribute for i in self.images.values() if not (i.items_hold() and i.attributes_hold())),
        }

    def restore(self, only: Collection[str] | None = None) -> None:
        """Put everything, or only some attributes, back in place."""
        now = self.read()
        for name in {**self.values, **now}:
            if (only is None or name in only) and not self._holds(name, now):
                self._write(name)
        for image in self.images.values():
            if only is None or image.attribute in only:
                if not image.items_hold():
                    image.write_items()
                if not image.attributes_hold():
                    image.write_attributes()

    def containers(self, form: Form) -> list[Image]:
        """The recorded lists, sets or dicts."""
        return [image for image in self.images.values() if image.shape.form == form]

    def sizes(self) -> dict[str, int]:
        """For each attribute, roughly the work of recording it, in list items."""
        sizes: dict[str, int] = {}
        for image in self.images.values():
            sizes[image.attribute] = sizes.get(image.attribute, 0) + 30 + len(image.items)
        return sizes

    def read(self) -> dict[str, Any]:
        """The present value of each attribute."""
        values = {f"self.{name}": value for name, value in attributes_of(self.problem, self.shape).items()}
        for label, variable in self.shared.items():
            if (value := variable.get()) is not MISSING:
                values[label] = value
        for name in self.skip:
            values.pop(name, None)
        return values

    def _holds(self, name: str, now: dict[str, Any]) -> bool:
        old, new = self.values.get(name, MISSING), now.get(name, MISSING)
        return old is new or same([old], [new])

    def _write(self, name: str) -> None:
        if name not in self.shared:
            short = name.removeprefix("self.")
            source = {short: self.values[name]} if name in self.values else {}
            set_attribute(self.problem, self.shape, short, source)
        elif name in self.values:
            self.shared[name].set(self.values[name])

    def _record(self, waiting: list[Any], attribute: str) -> None:
        images, problem = self.images, self.problem
        while waiting:
            thing = waiting.pop()
            kind = type(thing)
            if id(thing) in images or (kind is tuple and ATOMS.issuperset(map(type, thing))):
                continue
            if (shape := layout(kind)) is None or id(thing) in self.sealed:
                continue
            if thing is problem:  # its attributes are in self.values
                shape = shape._replace(has_dict=False, slots=())
            image = images[id(thing)] = Image(thing, shape, attribute)
            parts = [*image.items, *image.attributes.values()] if image.attributes else image.items
            if not ATOMS.issuperset(map(type, parts)):
                waiting += [part for part in parts if type(part) not in ATOMS and part is not problem]
