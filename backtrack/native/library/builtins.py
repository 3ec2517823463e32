"""The built-in functions that loop."""

import sys
from collections.abc import Iterator
from typing import Any

from .iterators import Started
from .objects import POSITIONAL, Slice, begun, has_positions, in_any_order
from .primitives import (
    choose,
    counting,
    index,
    is_constant,
    is_iterator,
    is_short,
    poll,
    require,
    started,
    unrolled,
)
from .registry import implements

COMPENSATED, INTS_COMPENSATED = sys.version_info >= (3, 12), sys.version_info >= (3, 14)
"""Whether sum() keeps the rounding errors of floats and adds them at the end."""


class Exhausted:
    """What the library asks `next` for at the end."""


class NotGiven:
    """The default of a parameter for which None is a value like any other."""


@implements(any)
def any_(items: Any) -> bool:
    for item in items:
        if item:
            return True
    return False


@implements(all)
def all_(items: Any) -> bool:
    for item in items:
        if not item:
            return False
    return True


@implements(sum)
def sum_(items: Any, start: Any = 0) -> Any:
    require(not isinstance(start, (str, bytes, bytearray)))
    total, error = start, 0.0
    for item in in_any_order(items) if isinstance(start, int) else items:
        if COMPENSATED and isinstance(total, float) and isinstance(item, float):
            new = total + item
            if abs(new) < 1e999:
                error += (total - new) + item if abs(total) >= abs(item) else (item - new) + total
            total = new
        else:
            if COMPENSATED and isinstance(total, float):
                require(isinstance(item, int) and (not INTS_COMPENSATED or item == 0))
            total = total + item
    if COMPENSATED and isinstance(total, float) and error:
        return total + error
    return total


@implements(min)
def min_(*args: Any, key: Any = None, default: Any = NotGiven) -> Any:
    return _extreme(args, key, default, False)


@implements(max)
def max_(*args: Any, key: Any = None, default: Any = NotGiven) -> Any:
    return _extreme(args, key, default, True)


def _extreme(args: Any, key: Any, default: Any, greatest: bool) -> Any:
    if not is_short(args):
        require(len(args) > 1 and default is NotGiven)
        return _extreme((args,), key, default, greatest)
    require(len(args) == 1 or len(args) > 1 and default is NotGiven)
    if len(args) > 1 and key is None:
        best = args[0]
        for at in unrolled(len(args) - 1):
            item = args[at + 1]
            best = choose(item > best if greatest else item < best, item, best)
        return best
    found: Any = None
    for item in args if len(args) > 1 else in_any_order(args[0]) if key is None else args[0]:
        item = started(item)
        value = item if key is None else key(item)
        if found is None or (value > found[0] if greatest else value < found[0]):
            found = (value,) if key is None else (value, item)
    if found is not None:
        return found[-1]
    require(default is not NotGiven, ValueError)
    return default


@implements(next)
def next_(iterator: Any, default: Any = NotGiven) -> Any:
    if is_iterator(iterator):
        for item in iterator:
            return item
        require(default is not NotGiven, StopIteration)
        return default
    if default is NotGiven:
        return iterator.__next__()
    if isinstance(iterator, Started):
        return iterator._item if iterator._advance() else default
    try:
        return iterator.__next__()
    except StopIteration:
        return default


@implements(iter)
def iter_(items: Any, sentinel: Any = NotGiven) -> Any:
    if sentinel is not NotGiven:
        return _until(items, sentinel)
    if is_iterator(items):
        return items
    if hasattr(items, "__iter__") and not is_short(items) and not isinstance(items, type):
        iterator = items.__iter__()
        require(is_iterator(iterator) or hasattr(iterator, "__next__"))
        return iterator
    require(hasattr(items, "__getitem__"))
    return _each(items)


def _until(function: Any, sentinel: Any) -> Iterator[Any]:
    while not sentinel == (item := function()):
        poll()
        yield item


def _each(items: Any) -> Iterator[Any]:
    yield from items


@implements(enumerate)
def enumerate_(iterable: Any, start: Any = 0) -> Any:
    return _numbered(begun(iterable), index(start))


def _numbered(iterable: Any, number: int) -> Iterator[Any]:
    for item in iterable:
        yield number, item
        number += 1


@implements(reversed)
def reversed_(items: Any) -> Any:
    if is_short(items) or hasattr(items, "__reversed__"):
        return items[:].__reversed__() if is_short(items) else items.__reversed__()
    return _from_end(items, len(items))


def _from_end(items: Any, size: int) -> Iterator[Any]:
    for i in counting(0, size):
        yield items[size - 1 - i]


@implements(zip)
def zip_(*iterables: Any, strict: Any = False) -> Any:
    if not is_short(iterables):
        return _transposed([begun(row) for row in iterables], strict)
    rows: Any = ()
    for k in unrolled(len(iterables)):
        rows += (begun(iterables[k]),)
    return _zipped(rows, strict)


def _zipped(iterables: Any, strict: Any) -> Iterator[Any]:
    """Loops over one iterable and indexes the others."""
    if not iterables:
        return
    driver = 0
    for k in unrolled(len(iterables)):
        if not has_positions(iterables[k]):
            if not has_positions(iterables[driver]) and k != driver:
                yield from _in_step(iterables, strict)
                return
            driver = k
    if not is_constant(driver):  # one of them may or may not have positions
        yield from _in_step(iterables, strict)
        return
    at = 0
    for k in unrolled(driver):
        if len(iterables[k]) == 0:
            require(not strict)
            return
    for item in iterables[driver]:
        row: Any = ()
        for k in unrolled(len(iterables)):
            if k != driver and at >= len(iterables[k]):
                require(not strict and k > driver)
                return
            row += (item if k == driver else iterables[k][at],)
        yield row
        at += 1
        for k in unrolled(driver):
            if at >= len(iterables[k]):
                require(not strict)
                return
    for k in unrolled(len(iterables)):
        require(not strict or k == driver or len(iterables[k]) == at)


def _in_step(iterables: Any, strict: Any) -> Iterator[Any]:
    """Loops over the first iterable and advances the others."""
    others: Any = ()
    for k in unrolled(len(iterables) - 1):
        others += (started(iter(iterables[k + 1])),)
    for item in iterables[0]:
        row: Any = (item,)
        for k in unrolled(len(others)):
            item = next(others[k], Exhausted)
            if item is Exhausted:
                require(not strict)
                return
            row += (item,)
        yield row
    for k in unrolled(len(others)):
        require(not strict or next(others[k], Exhausted) is Exhausted)


def _transposed(rows: Any, strict: Any) -> Iterator[Any]:
    at = 0
    while rows:
        poll()
        column = []
        for row in rows:
            item = _item_at(row, at)
            if item is Exhausted:
                require(not strict or all(has_positions(row) and len(row) == at for row in rows))
                return
            column.append(item)
        yield tuple(column)
        at += 1


def _item_at(row: Any, at: int) -> Any:
    if isinstance(row, POSITIONAL):
        return row[at] if at < len(row) else Exhausted
    return next(row, Exhausted)


@implements(map)
def map_(function: Any, iterable: Any, *more: Any) -> Any:
    if is_short(more) and not more:
        return _mapped(function, begun(iterable))
    return _mapped(lambda row: function(*row), zip(iterable, *more))


def _mapped(function: Any, iterable: Any) -> Iterator[Any]:
    for item in iterable:
        yield function(item)


@implements(filter)
def filter_(function: Any, iterable: Any) -> Any:
    return _filtered(function, begun(iterable))


def _filtered(function: Any, iterable: Any) -> Iterator[Any]:
    for item in iterable:
        item = started(item)
        if item if function is None else function(item):
            yield item


@implements(slice)
def slice_(start: Any, stop: Any = NotGiven, step: Any = None) -> Any:
    return Slice(None, start, None) if stop is NotGiven else Slice(start, stop, step)
