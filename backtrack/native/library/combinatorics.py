"""itertools. Where Python reads the arguments at once, a function does so and then returns a generator."""

import itertools
from collections.abc import Iterator
from typing import Any

from .builtins import Exhausted, NotGiven
from .primitives import counting, index, is_constant, is_short, poll, require, started, unrolled
from .registry import implements, models, raw

SHORT = 6
"""Tuples of a constant length up to this are passed by value."""


def _row(length: Any, item: Any) -> Any:
    """The tuple of item(0), item(1) and so on."""
    if not is_constant(length) or length > SHORT:
        return tuple([item(at) for at in counting(0, length)])
    row: Any = ()
    for at in unrolled(length):
        row += (item(at),)
    return row


def _size(number: Any) -> int:
    size = index(number)
    require(size >= 0, ValueError)
    return size


def _pool(iterable: Any) -> Any:
    """The items as they are now, to index."""
    return iterable if isinstance(iterable, (range, str)) else tuple(iterable)


@implements(itertools.product)
def product(*iterables: Any, repeat: Any = 1) -> Any:
    repeat = _size(repeat)
    require(repeat > 0 or not any(hasattr(iterable, "__next__") for iterable in iterables))
    if is_short(iterables) and is_constant(repeat) and len(iterables) * repeat <= 4:
        return _nested_loops(_row(len(iterables), lambda at: _pool(iterables[at])) * repeat, ())
    return _odometer([_pool(iterable) for iterable in iterables] * repeat)


def _nested_loops(pools: Any, row: Any) -> Iterator[Any]:
    if not pools:
        yield row
        return
    poll()
    pool = pools[0]
    for at in counting(0, len(pool)):
        yield from _nested_loops(pools[1:], row + (pool[at],))


@raw
def _odometer(pools: Any) -> Iterator[Any]:
    for pool in pools:
        if len(pool) == 0:
            return
    places = [0] * len(pools)
    while True:
        poll()
        yield _row(len(pools), lambda k: pools[k][places[k]])
        at = len(pools) - 1
        while at >= 0 and places[at] == len(pools[at]) - 1:
            places[at] = 0
            at -= 1
        if at < 0:
            return
        places[at] += 1


@implements(itertools.combinations)
def combinations(iterable: Any, r: Any) -> Any:
    return _rising(_pool(iterable), _size(r), 1)


@implements(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: Any) -> Any:
    return _rising(_pool(iterable), _size(r), 0)


@raw
def _rising(pool: Any, length: int, gap: int) -> Iterator[Any]:
    """The rows in which each place is at least `gap` past the one before."""
    last = len(pool) - 1
    if is_constant(length) and length == 2:
        for i in counting(0, last + 1):
            poll()
            for j in counting(i + gap, last + 1):
                yield pool[i], pool[j]
        return
    if length and (length - 1) * gap > last:
        return
    places = [k * gap for k in counting(0, length)]
    while True:
        poll()
        yield _row(length, lambda k: pool[places[k]])
        at = length - 1
        while at >= 0 and places[at] == last - (length - 1 - at) * gap:
            at -= 1
        if at < 0:
            return
        places[at] += 1
        for later in counting(at + 1, length):
            places[later] = places[later - 1] + gap


@implements(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Any:
    pool = _pool(iterable)
    return _arrangements(pool, len(pool) if r is None else _size(r))


@raw
def _arrangements(pool: Any, length: int) -> Iterator[Any]:
    """Steps through the orders of all places, each time past those that begin alike."""
    size = len(pool)
    if length > size:
        return
    places = list(range(size))
    while True:
        poll()
        yield _row(length, lambda k: pool[places[k]])
        _reverse_from(places, length)
        at = size - 2
        while at >= 0 and places[at] > places[at + 1]:
            at -= 1
        if at < 0:
            return
        other = size - 1
        while places[other] < places[at]:
            other -= 1
        places[at], places[other] = places[other], places[at]
        _reverse_from(places, at + 1)


@raw
def _reverse_from(places: Any, start: int) -> None:
    items, end = places.items, places.size - 1
    while start < end:
        items[start], items[end] = items[end], items[start]
        start, end = start + 1, end - 1


@implements(itertools.chain)
def chain(*iterables: Any) -> Any:
    return from_iterable(iterables)


@implements(itertools.chain.from_iterable)
def from_iterable(iterables: Any) -> Iterator[Any]:
    for iterable in iterables:
        yield from iterable


@implements(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    require(not isinstance(start, bool) and isinstance(start + step, (int, float)))
    while True:
        poll()
        yield start
        start = start + step


@implements(itertools.repeat)
def repeat(object: Any, times: Any = NotGiven) -> Iterator[Any]:
    object = started(object)
    left = 1 if times is NotGiven else index(times)
    while left > 0:
        poll()
        yield object
        left -= times is not NotGiven


@implements(itertools.cycle)
def cycle(iterable: Any) -> Iterator[Any]:
    seen = []
    for item in iterable:
        seen.append(item)
        yield seen[-1]
    while seen:
        poll()
        yield from seen


@implements(itertools.islice)
def islice(iterable: Any, *bounds: Any) -> Any:
    where = slice(*bounds)
    start = 0 if where.start is None else _size(where.start)
    step = 1 if where.step is None else _size(where.step)
    require(step > 0, ValueError)
    return _stretch(iterable, start, 1 << 62 if where.stop is None else max(start, _size(where.stop)), step)


def _stretch(iterable: Any, wanted: int, stop: int, step: int) -> Iterator[Any]:
    if stop == 0:
        return
    at = 0
    for item in iterable:
        if at == wanted:
            yield item
            wanted += step
        at += 1
        if at == stop:
            return


@implements(itertools.accumulate)
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = NotGiven if initial is None else initial
    if total is not NotGiven:
        yield total
    for item in iterable:
        if total is not NotGiven:
            item = total + item if func is None else func(total, item)
        total = item
        yield item


@implements(itertools.pairwise)
def pairwise(iterable: Any) -> Iterator[Any]:
    last = NotGiven
    for item in iterable:
        item = started(item)
        if last is not NotGiven:
            yield last, item
        last = item


@implements(itertools.starmap)
def starmap(function: Any, iterable: Any) -> Iterator[Any]:
    for row in iterable:
        yield function(*row)


@implements(itertools.compress)
def compress(data: Any, selectors: Any) -> Iterator[Any]:
    for item, wanted in zip(data, selectors):
        if wanted:
            yield item


@implements(itertools.filterfalse)
def filterfalse(function: Any, iterable: Any) -> Iterator[Any]:
    for item in iterable:
        item = started(item)
        if not (item if function is None else function(item)):
            yield item


@implements(itertools.takewhile)
def takewhile(predicate: Any, iterable: Any) -> Iterator[Any]:
    for item in iterable:
        item = started(item)
        if not predicate(item):
            return
        yield item


@implements(itertools.dropwhile)
def dropwhile(predicate: Any, iterable: Any) -> Iterator[Any]:
    dropping = True
    for item in iterable:
        item = started(item)
        dropping = dropping and bool(predicate(item))
        if not dropping:
            yield item


@implements(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    fillvalue = started(fillvalue)
    sources = _row(len(iterables), lambda at: started(iter(iterables[at])))
    while True:
        poll()
        items = _row(len(sources), lambda at: next(sources[at], Exhausted))
        if all(item is Exhausted for item in items):
            return
        yield _row(len(sources), lambda at: _or_else(items[at], fillvalue))  # noqa: B023


def _or_else(item: Any, default: Any) -> Any:
    return default if item is Exhausted else item


@implements("itertools.batched")
def batched(iterable: Any, n: Any) -> Any:
    require(index(n) > 0, ValueError)
    return _batches(iterable, index(n))


def _batches(iterable: Any, size: int) -> Iterator[Any]:
    batch = []
    for item in iterable:
        batch.append(item)
        if len(batch) == size:
            yield tuple(batch)
            batch.clear()
    if batch:
        yield tuple(batch)


@implements(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    reader = Lookahead(started(iter(iterable)), key)
    more = reader._fill()
    while more:
        current = reader._key
        yield current, _group(reader, current, reader._turn)
        reader._turn += 1
        while (more := reader._fill()) and current == reader._key:
            reader._full = False


def _group(reader: Any, key: Any, turn: int) -> Iterator[Any]:
    while reader._turn == turn and reader._fill() and key == reader._key:
        reader._full = False
        yield reader._item


@models(None)
class Lookahead:
    """The item that `groupby` and its groups have read but not handed out, with its key."""

    def __init__(self, source: Any, function: Any) -> None:
        self._source, self._function = source, function
        self._full, self._turn = False, 0

    def _fill(self) -> bool:
        if not self._full:
            item = next(self._source, Exhausted)
            if item is Exhausted:
                return False
            self._key = item if self._function is None else self._function(item)
            self._item, self._full = item, True
        return True


@implements(itertools.tee)
def tee(iterable: Any, n: Any = 2) -> Any:
    source = started(iter(iterable))
    seen: list[Any] = []
    return _row(_size(n), lambda _: started(_branch(source, seen)))


def _branch(source: Any, seen: list[Any]) -> Iterator[Any]:
    at = 0
    while True:
        if at == len(seen):
            item = next(source, Exhausted)
            if item is Exhausted:
                return
            seen.append(item)
        yield seen[at]
        at += 1
