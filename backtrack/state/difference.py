"""How two states differ, and which differences are harmless on their face."""

import reprlib
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..errors import ContractError
from .image import Image, is_shuffle, same
from .shared import MISSING
from .values import alike, frozen

if TYPE_CHECKING:
    from .capture import State

Kind = Literal["changed", "shuffled", "reordered", "rounding", "empty entry", "scratch"]


class Difference(NamedTuple):
    """One place at which two states differ.

    Attributes:
        attribute: The problem's own attribute, such as `self.board`.
        place: The spot inside it, such as `self.board[2][0]`.
        before: What was there, as text.
        after: What is there now.
        kind: `"changed"`; `"shuffled"`, a list with its items in another order; or one of the harmless
            kinds: a `"reordered"` set or dict, float `"rounding"`, a dict's zero or `"empty entry"`, and
            anything in a `cached_property` or in an attribute listed in `"scratch"`.
    """

    attribute: str
    place: str
    before: str
    after: str
    kind: Kind

    @property
    def harmless(self) -> bool:
        return self.kind not in ("changed", "shuffled")

    def __str__(self) -> str:
        return f"{self.place} was {self.before} and is now {self.after}"


def scratch_of(thing: Any) -> frozenset[str]:
    """The names that the object declares to be only caches or counters."""
    names = getattr(thing, "scratch", None) or ()
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    if not hasattr(names, "__iter__") or not all(isinstance(name, str) for name in names):
        raise ContractError(
            f"{type(thing).__name__}.scratch must list names of attributes, not {reprlib.repr(names)}"
        )
    return frozenset(names)


def compare(old: "State", new: "State") -> list[Difference]:
    """For each attribute, its first difference of each kind."""
    comparison = _Comparison(old, new)
    found: dict[tuple[str, Kind], Difference] = {}
    pairs = {
        name: (old.values.get(name, MISSING), new.values.get(name, MISSING))
        for name in {**old.values, **new.values}
    }
    if id(old.problem) in old.images:
        pairs["self"] = old.problem, new.problem
    excused = {name for name in pairs if is_scratch(old.problem, name.rpartition(".")[2])}
    for name in sorted(pairs, key=excused.__contains__):  # what a cache merely points to is not excused
        for place, before, after, kind in comparison.walk(name, *pairs[name], name in excused):
            if (name, kind) not in found:
                texts = _shown(before, old), _shown(after, new)
                found[name, kind] = Difference(name, _spelled(place), *texts, kind)
                if kind == "changed" or name in excused:
                    break
    return list(found.values())


_Place = tuple[Any, str, Any]  # the place around it (or None), a format, and what fills that
_Pair = tuple[_Place, Any, Any, bool]
_Finding = tuple[_Place, Any, Any, Kind]


class _Comparison:
    def __init__(self, old: "State", new: "State") -> None:
        self.old, self.new = old, new
        self.seen: set[tuple[int, int]] = set()

    @cached_property
    def noise(self) -> float:
        """What adding and subtracting this problem's floats may leave of a zero."""
        groups = [self.old.values.values(), *(image.items for image in self.old.images.values())]
        tuples = [item for group in groups for item in group if type(item) is tuple]
        floats = (abs(x) for group in groups + tuples for x in group if isinstance(x, float) and isfinite(x))
        return min(1e-4, 1e-11 * (max(floats, default=0.0) or 1.0))

    def walk(self, name: str, before: Any, after: Any, excused: bool) -> Iterator[_Finding]:
        waiting: deque[_Pair] = deque([((None, "{}", name), before, after, excused)])
        while waiting:
            place, before, after, excused = waiting.popleft()
            if before is self.old.problem and after is self.new.problem and place != (None, "{}", "self"):
                continue
            old, new = self.old.images.get(id(before)), self.new.images.get(id(after))
            if old is None or new is None or type(before) is not type(after):
                found = self.whole(place, before, after)
            elif (id(before), id(after)) in self.seen:
                continue
            else:
                self.seen.add((id(before), id(after)))
                found = self.parts(place, old, new, waiting, excused)
            for spot, was, now, kind in found:
                yield spot, was, now, "scratch" if excused else kind

    def whole(self, place: _Place, before: Any, after: Any) -> Iterator[_Finding]:
        sealed = self.old.sealed
        if before is not after and (was := frozen(before, sealed)) != (now := frozen(after, sealed)):
            if alike(was, now, self.noise):
                yield place, before, after, "rounding"
            else:
                tuples = type(before) is type(after) is tuple
                yield place, before, after, "shuffled" if tuples and is_shuffle(was, now) else "changed"

    def moved(self, old: list[Any], new: list[Any]) -> bool:
        return is_shuffle(old, new) and frozen(old, self.old.sealed) != frozen(new, self.old.sealed)

    def parts(
        self, place: _Place, old: Image, new: Image, waiting: deque[_Pair], excused: bool
    ) -> Iterator[_Finding]:
        was, now = old.attributes or {}, new.attributes or {}
        for name in {**was, **now}:
            pair = was.get(name, MISSING), now.get(name, MISSING)
            waiting.append(((place, ".{}", name), *pair, excused or is_scratch(old.thing, name)))
        equal = same(old.items, new.items)
        if old.shape.form == "dict":
            was, now = old.entries(), new.entries()
            if was.keys() == now.keys() and list(was) != list(now):
                yield place, old.thing, new.thing, "reordered"
            for key in {**was, **now}:
                pair = was.get(key, MISSING), now.get(key, MISSING)
                if key in was and key in now:
                    waiting.append(((place, "[{}]", key), *pair, excused))
                else:
                    empty = _is_empty(was[key], self.old) if key in was else _is_empty(now[key], self.new)
                    yield (place, "[{}]", key), *pair, "empty entry" if empty else "changed"
        elif isinstance(old.thing, set | frozenset):
            if not equal:
                kept = set(old.items) == set(new.items)
                yield place, old.thing, new.thing, "reordered" if kept else "changed"
        elif len(old.items) != len(new.items):
            yield place, old.thing, new.thing, "changed"
        elif not equal and old.shape.form in ("list", "fixed") and self.moved(old.items, new.items):
            yield place, old.thing, new.thing, "shuffled"
        else:
            for index, (a, b) in enumerate(zip(old.items, new.items)):
                if a is not b or id(a) in self.old.images:
                    waiting.append((_item(place, old, index), a, b, excused))


def _item(place: _Place, image: Image, index: int) -> _Place:
    if image.shape.form == "array":
        from numpy import unravel_index

        return place, "{}", [int(i) for i in unravel_index(index, image.thing.shape)]
    return (place, "[{}]", index) if hasattr(image.thing, "__getitem__") else place


def is_scratch(thing: Any, name: str) -> bool:
    if isinstance(getattr(type(thing), name, None), cached_property):
        return True
    declares = hasattr(type(thing), "scratch") or hasattr(thing, "candidates")
    try:
        return declares and name in scratch_of(thing)
    except ContractError:
        if hasattr(type(thing), "scratch") and hasattr(thing, "candidates"):
            raise
        return False  # just an attribute that happens to be called scratch


def _is_empty(value: Any, state: "State") -> bool:
    """Whether a dict's entry says no more than its absence: zero, or a container of nothing."""
    image = state.images.get(id(value))
    if image is None:
        return alike(frozen(value), 0, 1e-11) or (type(value) is tuple and not value)
    if image.shape.form == "dict":
        return all(item is not value and _is_empty(item, state) for item in image.entries().values())
    return image.shape.form in ("list", "set", "fixed") and not image.items


def _spelled(place: _Place | None) -> str:
    parts = []
    while place:
        place, form, filling = place
        parts.append(form.format(reprlib.repr(filling) if form == "[{}]" else filling))
    parts.reverse()
    return "".join(parts if len(parts) < 12 else [*parts[:6], "...", *parts[-4:]])


_text = reprlib.Repr()
_text.maxlist = _text.maxtuple = _text.maxset = _text.maxdict = 12


def _shown(value: Any, state: "State") -> str:
    return "absent" if value is MISSING else _text.repr(_as_it_was(value, state, 3))


def _as_it_was(value: Any, state: "State", levels: int) -> Any:
    image = state.images.get(id(value))
    if image is None or not levels:
        return value
    if image.shape.form == "set":
        return set(image.items)
    if image.shape.form == "dict":
        return {key: _as_it_was(item, state, levels - 1) for key, item in [*image.entries().items()][:13]}
    if image.shape.form in ("list", "array"):
        return [_as_it_was(item, state, levels - 1) for item in image.items[:13]]
    return value
