"""What `keys()`, `values()` and `items()` give."""

import gc
from collections.abc import Iterator
from typing import Any

from .primitives import refuse
from .registry import models


class View:
    def __init__(self, owner: Any) -> None:
        self.owner = owner

    @staticmethod
    def pack(view: Any) -> dict[str, Any]:
        return {"owner": gc.get_referents(view)[0]}

    def _at(self, entry: int) -> Any:
        raise NotImplementedError

    def _each(self, entries: Any) -> Iterator[Any]:
        for entry in entries:
            yield self._at(entry)

    def __len__(self) -> Any:
        return self.owner.size

    def __iter__(self) -> Iterator[Any]:
        return self._each(self.owner._alive())

    def __reversed__(self) -> Iterator[Any]:
        return self._each(self.owner._alive(True))


@models(type({}.values()), "owner")
class Values(View):
    @staticmethod
    def unpack(owner: Any) -> Any:
        return owner.values()

    def _at(self, entry: int) -> Any:
        return self.owner.contents[entry]

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, Values):
            refuse("comparing two values() is not supported; make them lists")
        return NotImplemented


def _as_set(items: Any) -> Any:
    return set(items.owner if isinstance(items, Keys) and type(items.owner) is dict else items)


def _is_set_like(other: Any) -> bool:
    return isinstance(other, (set, frozenset, SetView))


def _is_within(a: Any, b: Any) -> bool:
    return all(item in b for item in a)


def _changed(left: Any, change: Any, right: Any) -> Any:
    result = _as_set(left)
    change(result, right)
    return result


class SetView(View):
    """The algebra of keys and items, which takes any iterable on either side."""

    def __contains__(self, item: Any) -> Any:
        raise NotImplementedError

    def __sub__(self, other: Any) -> Any:
        return _changed(self, set.difference_update, other)

    def __rsub__(self, other: Any) -> Any:
        return _changed(other, set.difference_update, self)

    def __or__(self, other: Any) -> Any:
        return _changed(self, set.update, other)

    def __ror__(self, other: Any) -> Any:
        return _changed(other, set.update, self)

    def __xor__(self, other: Any) -> Any:
        if isinstance(self, Items) and isinstance(other, Items):
            refuse("items() ^ items() is not supported; make one a set")
        return _changed(self, set.symmetric_difference_update, other)

    def __rxor__(self, other: Any) -> Any:
        return _changed(other, set.symmetric_difference_update, self)

    def __and__(self, other: Any) -> Any:
        if type(other) is set and len(self) <= len(other):
            return other.intersection(self)
        if isinstance(other, SetView) and len(other) > len(self):
            return {item for item in self if item in other}
        return {item for item in other if item in self}

    __rand__ = __and__

    def isdisjoint(self, other: Any) -> bool:
        if _is_set_like(other) and len(other) > len(self):
            return not any(item in other for item in self)
        return not any(item in self for item in other)

    def __eq__(self, other: Any) -> Any:
        return len(self) == len(other) and _is_within(self, other) if _is_set_like(other) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return len(self) <= len(other) and _is_within(self, other) if _is_set_like(other) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return len(self) < len(other) and _is_within(self, other) if _is_set_like(other) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return len(self) >= len(other) and _is_within(other, self) if _is_set_like(other) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return len(self) > len(other) and _is_within(other, self) if _is_set_like(other) else NotImplemented


@models(type({}.keys()), "owner")
class Keys(SetView):
    @staticmethod
    def unpack(owner: Any) -> Any:
        return owner.keys()

    def _at(self, entry: int) -> Any:
        return self.owner.names[entry]

    def __contains__(self, key: Any) -> Any:
        return key in self.owner


@models(type({}.items()), "owner")
class Items(SetView):
    @staticmethod
    def unpack(owner: Any) -> Any:
        return owner.items()

    def _at(self, entry: int) -> Any:
        return self.owner.names[entry], self.owner.contents[entry]

    def __contains__(self, item: Any) -> Any:
        if not isinstance(item, tuple) or len(item) != 2:
            return False
        entry = self.owner._find(item[0])
        return entry >= 0 and bool(self.owner.contents[entry] == item[1])
