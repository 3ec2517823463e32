"""A stable sort."""

from typing import Any

from .objects import in_any_order
from .primitives import buffer, counting, move, refuse, require
from .registry import implements, raw, shared

RUN = 12
"""Stretches of this length are sorted by insertion, then merged."""


@implements(sorted)
def sorted_(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    result = list(in_any_order(items) if key is None else items)
    sort(result, key, reverse)
    return result


def sort_in_place(target: Any, key: Any, reverse: Any) -> None:
    """Python's list seems empty to the key function, as `xs.sort(key=xs.count)` shows."""
    if key is None:
        return sort(target, key, reverse)
    items: Any = list(target)
    size = target.size
    target.size = 0
    try:
        sort(items, key, reverse)
        require(target.size == 0)
    finally:
        target.size = size
        move(target.items, 0, items.items, 0, size)


def sort(target: Any, key: Any, reverse: Any) -> None:
    if key is None:
        return _sort_by(target, _itself, bool(reverse))
    pairs: Any = [(key(item), item) for item in target]
    _sort_by(pairs, _first, bool(reverse))
    for at in counting(0, pairs.size):
        target[at] = pairs.items[at][1]


def _itself(item: Any) -> Any:
    return item


def _first(pair: Any) -> Any:
    return pair[0]


def _before(a: Any, b: Any, reverse: bool) -> Any:
    if isinstance(a, (set, frozenset)):
        refuse("sorting sets is not supported: their order is partial")
    return b < a if reverse else a < b


@raw
def _sort_by(target: Any, key: Any, reverse: bool) -> None:
    items, size = target.items, target.size
    for end in counting(1, size):
        item, at, first = items[end], end, end - end % RUN
        while at > first and _before(key(item), key(items[at - 1]), reverse):
            items[at] = items[at - 1]
            at -= 1
        items[at] = item
    if size > RUN:
        _merge_runs(items, size, key, reverse)


@shared
@raw
def _merge_runs(items: Any, size: int, key: Any, reverse: bool) -> None:
    spare = buffer(size)
    run = RUN
    while run < size:
        start = 0
        while start + run < size:
            move(spare, 0, items, start, run)
            left, right, end = 0, start + run, min(start + 2 * run, size)
            while left < run:
                if right < end and _before(key(items[right]), key(spare[left]), reverse):
                    items[left + right - run] = items[right]
                    right += 1
                else:
                    items[left + right - run] = spare[left]
                    left += 1
            start = end
        run *= 2
