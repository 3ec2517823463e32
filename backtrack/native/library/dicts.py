"""dict, defaultdict and Counter."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from .builtins import NotGiven
from .dicts_table import FIRST_CAPACITY, FIRST_SHIFT, Entries
from .dicts_views import Items, Keys, Values
from .primitives import index, is_constant, rarely, refuse, require, started, unrolled
from .registry import cold, implements, models, shared


@implements(dict)
def dict_(items: Any = (), /, **named: Any) -> Any:
    made = Dict()._filled(items)
    made.update(**named)
    return made


@models(dict)
class Dict(Entries):
    blank: Any = dict

    def _like(self) -> Any:
        return Dict()

    def _filled(self, items: Any) -> Any:
        """This new dict, once it holds the items."""
        if isinstance(items, Entries) and items.size == items.end:
            self._mirror(items)
        else:
            Dict.update(self, items)
        return self

    @staticmethod
    def fromkeys(keys: Any, value: Any = None) -> Any:
        value = started(value)
        return {key: value for key in keys}

    def __contains__(self, key: Any) -> bool:
        return self._find(key) >= 0

    def __getitem__(self, key: Any) -> Any:
        entry = self._find(key)
        return self.contents[entry] if entry >= 0 else self._missing(key)

    def _missing(self, key: Any) -> Any:
        require(False, KeyError)

    def get(self, key: Any, default: Any = None) -> Any:
        entry = self._find(key)
        return self.contents[entry] if entry >= 0 else default

    def __setitem__(self, key: Any, value: Any) -> None:
        code = hash(key)
        entry, slot = self._search(key, code)
        if entry >= 0:
            self.contents[entry] = value
        else:
            self._insert(key, code, slot, value)

    def _fetch(self, key: Any) -> Any:
        """The first half of `self[key] += ...`: the value, and a receipt that saves `_store` a search."""
        entry = self._find(key)
        return self.contents[entry] if entry >= 0 else self._missing(key), (entry, self.changes)

    def _store(self, key: Any, value: Any, receipt: Any) -> None:
        if rarely(receipt[0] < 0 or receipt[1] != self.changes):
            _assign(self, key, value)
        else:
            self.contents[receipt[0]] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        code = hash(key)
        entry, slot = self._search(key, code)
        if entry >= 0:
            return self.contents[entry]
        self._insert(key, code, slot, default)
        return default

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def pop(self, key: Any, default: Any = NotGiven) -> Any:
        entry, slot = self._search(key, hash(key))
        if entry < 0:
            require(default is not NotGiven, KeyError)
            return default
        value = self.contents[entry]
        self._delete(entry, slot)
        return value

    def popitem(self) -> Any:
        require(self.size > 0, KeyError)
        key = self.names[self.end - 1]
        return key, self.pop(key)

    def clear(self) -> None:
        self.size = 0
        self.changes += 1
        self._open(FIRST_SHIFT, FIRST_CAPACITY)

    def copy(self) -> Any:
        return self._like()._filled(self)

    def update(self, items: Any = (), /, **named: Any) -> None:
        if isinstance(items, Entries):
            _update(self, items)
        elif hasattr(items, "keys"):
            for key in list(items.keys()):
                self[key] = items[key]
        else:
            for key, value in items:
                self[key] = value
        for at in unrolled(len(named)):
            self[type(named)._fields[at]] = named[at]  # type: ignore[attr-defined]

    def keys(self) -> Any:
        return Keys(self)

    def values(self) -> Any:
        return Values(self)

    def items(self) -> Any:
        return Items(self)

    def __iter__(self) -> Any:
        return Keys(self).__iter__()

    def __reversed__(self) -> Any:
        return Keys(self).__reversed__()

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return self.size == len(other) and all(item in other.items() for item in self.items())

    def __or__(self: Any, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        model: Any = other if type(self) is dict and isinstance(other, defaultdict) else self
        both = model._like()
        both._filled(self).update(other)
        return both

    def __ior__(self, items: Any) -> Any:
        self.update(items)
        return self


@cold
def _assign(target: Any, key: Any, value: Any) -> None:
    target[key] = value


@shared
def _update(target: Any, source: Any) -> None:
    for key, value in source.items():
        target[key] = value


@implements(defaultdict)
def defaultdict_(factory: Any = None, items: Any = ()) -> Any:
    require(factory is None or callable(factory))
    return DefaultDict(factory)._filled(items)


@models(defaultdict)
class DefaultDict(Dict):
    def __init__(self, factory: Any) -> None:
        Entries.__init__(self)
        self.factory = factory

    @staticmethod
    def pack(mapping: Any) -> dict[str, Any]:
        return Entries.pack(mapping) | {"factory": mapping.default_factory}

    blank = defaultdict

    @staticmethod
    def fill(target: Any, factory: Any, **entries: Any) -> None:  # type: ignore[override]
        target.default_factory = factory
        Entries.fill(target, **entries)

    fromkeys = None  # type: ignore[assignment]

    @property
    def default_factory(self) -> Any:
        return self.factory

    def _like(self) -> Any:
        return DefaultDict(self.factory)

    def _missing(self, key: Any) -> Any:
        factory = self.factory
        if factory is None:
            raise KeyError
        value = self[key] = factory()
        return value


@implements(Counter)
def counter(items: Any = None, /, **named: Any) -> Any:
    made = Tally()
    made.update(items, **named)
    return made


@models(Counter)
class Tally(Dict):
    blank = Counter
    fromkeys = None  # type: ignore[assignment]

    def _like(self) -> Any:
        return Tally()

    def _missing(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def update(self, items: Any = None, /, **named: Any) -> None:
        if not isinstance(items, dict):
            for item in _unmapped(items):
                self[item] += 1
        elif self.size:
            for key, count in items.items():
                self[key] = count + self[key]
        else:
            _update(self, items)
        if len(named):
            self.update(dict(**named))

    def subtract(self, items: Any = None) -> None:
        for key, count in (
            items.items() if isinstance(items, dict) else ((item, 1) for item in _unmapped(items))
        ):
            self[key] -= count

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: Any = None) -> Any:
        if is_constant(n) and n == 1:
            return [max(self.items(), key=lambda item: item[1])] if self.size else []
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(0, index(n))]

    def elements(self) -> Iterator[Any]:
        for key, count in self.items():
            for _ in range(count):
                yield key

    def _combined(self, other: Any, merge: Any, alone: Any = None) -> Any:
        """The positive results of `merge` for our keys, then of `alone` for those that only the other has."""
        if not isinstance(other, Counter):
            return NotImplemented
        result = Tally()
        for key, count in self.items():
            result._keep(key, merge(count, other[key]))
        if alone is not None:
            for key, count in other.items():
                if key not in self:
                    result._keep(key, alone(count))
        return result

    def _keep(self, key: Any, count: Any) -> None:
        if count > 0:
            self[key] = count

    def __add__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a + b, lambda b: b)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a - b, lambda b: 0 - b)

    def __or__(self, other: Any) -> Any:
        if isinstance(other, dict) and not isinstance(other, Counter):
            return dict(self) | other
        return self._combined(other, lambda a, b: b if a < b else a, lambda b: b)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a if a < b else b)

    def __pos__(self) -> Any:
        return Tally()._combined(self, None, lambda count: count)

    def __neg__(self) -> Any:
        return Tally() - self

    def _positive(self) -> Any:
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    def __iadd__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        return self._positive()

    def __isub__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] -= count
        return self._positive()

    def __ior__(self, other: Any) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self._positive()

    def __iand__(self, other: Any) -> Any:
        for key, count in self.items():
            if (theirs := other[key]) < count:
                self[key] = theirs
        return self._positive()

    def _always(self, other: Any, test: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        ours = all(test(count, other[key]) for key, count in self.items())
        return ours and all(test(self[key], count) for key, count in other.items())

    def __eq__(self, other: Any) -> Any:
        return (
            self._always(other, lambda a, b: a == b)
            if isinstance(other, Counter)
            else Dict.__eq__(self, other)
        )

    def __le__(self, other: Any) -> Any:
        return self._always(other, lambda a, b: a <= b)

    def __ge__(self, other: Any) -> Any:
        return self._always(other, lambda a, b: a >= b)

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other


def _unmapped(items: Any) -> Any:
    """What a Counter counts one by one."""
    if hasattr(items, "keys"):
        refuse("counting from a mapping that is not a dict is not supported")
    return () if items is None else items
