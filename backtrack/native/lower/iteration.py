"""Looping over values. The iterable owns the loop and calls back for its body."""

import enum
from collections.abc import Callable, Iterable
from typing import Any

from ..ir import Op
from ..library import objects
from ..library.iterators import Started
from ..live import Place
from ..types import INT, Struct
from . import attributes, calls, operators, resuming
from .builder import Builder
from .merging import Label, Loop
from .values import Generator, Value, constant, is_short_tuple, items_of, known, struct

Body = Callable[[Value], None]


class Counting:
    """The class of `counting(start, stop)`."""


class Unrolled:
    """The class of `unrolled(count)`; the items are the values."""


def each(b: Builder, iterable: Value, assigned: Iterable[str], body: Body) -> None:
    """Lower the body, which assigns to these names, for each item."""
    frame, handler, carried = b.frame, b.handler, b.carried
    node = frame.node

    def resumed(item: Value) -> None:
        inside = b.frame, b.handler, b.carried
        b.frame, b.handler, b.carried = frame, handler, carried
        try:
            body(item)
        finally:
            b.frame, b.handler, b.carried = inside
            frame.node = node

    b.carried = carried.union((frame, name) for name in assigned)
    try:
        _iterate(b, iterable, resumed)
    finally:
        b.carried = carried


def _iterate(b: Builder, iterable: Value, body: Body) -> None:
    b.dispatch(iterable, lambda member: _iterate_member(b, member, body))


def _iterate_member(b: Builder, value: Value, body: Body) -> None:
    kind = value.type
    if isinstance(kind.cls, Generator):
        definition = kind.cls.definition
        if not definition.trusted and known(b.frame.function) is not Started._resume:
            if definition in b.outer or any(frame.definition is definition for frame in b.frame.chain()):
                return _iterate(b, resuming.start(b, value), body)
        function, *arguments = items_of(value)
        calls.expand(b, definition, function, arguments, body)
    elif kind.cls is Counting:
        start, stop = items_of(value)
        _count(b, start, stop, body)
    elif kind.cls is Unrolled or is_short_tuple(kind) and not _has_own_iter(kind.cls):
        assert isinstance(kind, Struct)
        items = items_of(value)
        if kind.cls is Unrolled or len(items) <= 2 or len({item.family for item in kind.items}) > 1:
            for item in items:
                body(item)
        else:
            _count(b, constant(0), constant(len(items)), lambda i: body(operators.pick(b, items, i.atom)))
    elif isinstance(known(value), enum.EnumType):
        _iterate(b, enum_members(b, known(value)), body)
    elif method := attributes.special(b, value, "__iter__"):
        iterator = calls.call(b, method, [value])

        def run(member: Value) -> None:
            stepped = member.type.cls is not Started and attributes.special(b, member, "__next__")
            _iterate(b, calls.helper(b, objects.steps, member) if stepped else member, body)

        b.dispatch(iterator, run)
    elif attributes.special(b, value, "__getitem__"):
        _iterate(b, calls.helper(b, objects.by_index, value), body)
    else:
        b.fail()


def _has_own_iter(cls: Any) -> bool:
    return cls.__iter__ is not tuple.__iter__


def _count(b: Builder, start: Value, stop: Value, body: Body) -> None:
    done = Label()
    entry = b.block

    def turn(head: Loop) -> None:
        index = Op("phi", "i64", [start.atom], [entry])
        head.block.phis.append(index)
        inside = Label()
        b.split(b.compare("slt", index, stop.atom), inside, done)
        b.place(inside)
        head.counter = index
        body(Value(INT, (index,)))
        index.args.append(b.op("add nsw", "i64", index, 1))
        index.detail.append(b.block)
        b.goto(head)

    b.loop((), turn)
    b.place(done)


def enum_members(b: Builder, cls: Any) -> Value:
    members = tuple(cls)
    return attributes.outside(b, attributes.place(b, ("members", cls), lambda: Place(lambda: members)))


def unpack(b: Builder, value: Value, count: int, star: int | None = None) -> list[Value]:
    """The values for `count` targets, of which the one at `star` takes a list of the rest."""

    def parts(member: Value) -> Value:
        after = 0 if star is None else count - star - 1
        if is_short_tuple(member.type) and not _has_own_iter(member.type.cls):
            items = items_of(member)
            if len(items) != count if star is None else len(items) < count - 1:
                b.fail(ValueError)
            if star is not None:
                middle = slice(star, len(items) - after)
                items[middle] = [calls.helper(b, list, struct(tuple, items[middle]))]
            return struct(tuple, items)
        row = calls.helper(b, objects.unpackable, member, constant(count), constant(star is not None))
        places = range(count) if star is None else [*range(star), *range(-after, 0)]
        items = [operators.get_item(b, row, constant(place)) for place in places]
        if star is not None:
            items.insert(star, calls.helper(b, objects.middle, row, constant(star), constant(after)))
        return struct(tuple, items)

    return items_of(b.dispatch(value, parts))
