"""Python objects into memory."""

import struct
from array import array
from collections.abc import Callable, Hashable
from typing import Any

from ..layout import HEADER, Layout, Layouts
from ..library.registry import MODELS, is_model
from ..live import Method, Root, class_of, getter, is_static
from ..optimize.facts import Facts
from ..types import ABSENT, BOOL, FLOAT, INT, Ref, Scalar, Static, Struct, Type, Union, tag_of
from . import memory
from .memory import MEMORY


class WrongType(Exception):
    """The state has a type that the program was not compiled for."""


class WrongFact(Exception):
    """The types are right, but something that the machine code assumes is not."""


class _Full(Exception):
    pass


Encoder = Callable[[Any, list[Any], "Image"], None]
"""Appends a value's leaves to a row."""

_HEADER = struct.Struct("II")
_PLAIN = {INT: (int, "q"), BOOL: (bool, "b"), FLOAT: (float, "d")}


class Image:
    """One state in memory.

    Attributes:
        objects: Each loaded object by its address.
        places: The layout and address of each mutable one, by its id.
        addresses: The objects of each layout.
    """

    def __init__(self, loader: "Loader", facts: Facts, root: Root, size: int) -> None:
        self.loader, self.facts = loader, facts
        self.region = memory.take(size)
        self.base = self.region.start + size // 2
        self.hot, self.cold = self.base + facts.hot, self.base + facts.cold
        self.objects: dict[int, Any] = {}
        self.places: dict[Hashable, tuple[Layout, int]] = {}
        self.addresses: dict[Layout, list[int]] = {}
        self.rows: dict[Hashable, tuple[Any, list[Any]]] = {}  # of values such as strings, packed once
        self.waiting: list[tuple[Layout, int, Any]] = []
        try:
            if self.hot > self.region.end or self.cold < self.region.start:
                raise _Full
            self.put(loader.layouts.root, root, id(root))
            for layout, address, value in self.waiting:  # it grows on the way
                row = loader.row_of(layout, value, self)
                layout.row.pack_into(MEMORY, address + HEADER, *row)
            self.waiting.clear()
            if not facts.hold(self.addresses):
                raise WrongFact
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        memory.give_back(self.region, self.hot - self.cold)

    def put(self, layout: Layout, value: Any, key: Hashable) -> int:
        if known := self.places.get(key):
            if known[0] is not layout:  # one object in two places that the program takes to be apart
                raise WrongType
            return known[1]
        address = self.allocate(layout, 1)
        self.places[key] = layout, address
        self.objects[address] = value
        self.waiting.append((layout, address, value))
        return address

    def allocate(self, layout: Layout, count: int) -> int:
        others = self.addresses.setdefault(layout, [])
        if pin := self.facts.pins.get(layout):
            if len(others) == pin.objects or pin.rows != count:
                raise WrongFact
            address = self.base + pin.offset + len(others) * layout.size(count)
        elif layout.is_hot:
            address = self.hot
            self.hot += layout.size(count)
        else:
            address = self.cold = self.cold - layout.size(count)
        if self.hot > self.region.end or self.cold < self.region.start:
            raise _Full
        others.append(address)
        _HEADER.pack_into(MEMORY, address, layout.entry, count)
        return address


class Loader:
    """The encoders of one program."""

    def __init__(self, layouts: Layouts) -> None:
        self.layouts = layouts
        self._fields: dict[Layout, list[tuple[Any, Encoder]]] = {}
        self._kinds: dict[Hashable, int] = {}
        self._size = memory.USUAL

    def load(self, root: Root, facts: Facts) -> Image:
        size = self._size
        while True:
            try:
                image = Image(self, facts, root, size)
            except _Full:
                size *= 32
            except (OverflowError, struct.error):  # an int is too wide
                raise WrongType from None
            else:
                self._size = memory.USUAL if image.hot - image.cold < memory.USUAL // 2 else size
                return image

    def row_of(self, layout: Layout, value: Any, image: Image) -> list[Any]:
        model = is_model(layout.cls)
        if layout not in self._fields:
            self._fields[layout] = [
                (name if model else getter(layout.cls, name), self.encoder(kind))
                for name, kind in layout.fields.items()
            ]
        row: list[Any] = []
        if model:
            packed = layout.cls.pack(value)
            for name, encode in self._fields[layout]:
                encode(packed.get(name, ABSENT), row, image)
        else:
            for get, encode in self._fields[layout]:
                encode(get(value), row, image)
        return row

    def encoder(self, kind: Type) -> Encoder:
        if isinstance(kind, Scalar):
            return _scalar(kind)
        if isinstance(kind, Static):
            return _static(kind.value)
        if isinstance(kind, Union):
            return self._union(kind)
        if isinstance(kind, Struct):
            return self._struct(kind)
        assert isinstance(kind, Ref)
        layout = self.layouts[kind]
        return self._buffer(layout) if layout.is_buffer else _record(layout)

    def _union(self, kind: Union) -> Encoder:
        empty = _zeros(kind)
        by_family = {
            member.family: (self.encoder(member), [tag_of(member), *empty[1 : span.start]], empty[span.stop :])
            for member, span in kind.spans()
        }

        def encode(value: Any, row: list[Any], image: Image) -> None:
            found = by_family.get(("static", id(value))) or by_family.get(_family(value))
            if found is None:
                raise WrongType
            row += found[1]
            found[0](value, row, image)
            row += found[2]

        return encode

    def _struct(self, kind: Struct) -> Encoder:
        cls, parts = kind.cls, [self.encoder(item) for item in kind.items]
        same = self._kinds.setdefault(kind.key(), len(self._kinds))

        def encode_tuple(value: Any, row: list[Any], image: Image) -> None:
            if type(value) is not cls or len(value) != len(parts):
                raise WrongType
            for part, item in zip(parts, value):
                part(item, row, image)

        def encode(value: Any, row: list[Any], image: Image) -> None:
            key = value if type(value) is str else id(value), same  # equal strings share their memory
            if key not in image.rows:
                if class_of(value) != cls:
                    raise WrongType
                packed = None if isinstance(cls, Method) else cls.pack(value)
                own: list[Any] = []
                for part, item in zip(parts, map(packed.get, kind.names) if packed else [value.__self__]):
                    part(item, own, image)
                image.rows[key] = value, own
            row += image.rows[key][1]

        return encode_tuple if isinstance(cls, type) and issubclass(cls, tuple) else encode

    def _buffer(self, layout: Layout) -> Encoder:
        kind = layout.fields.get("item")
        plain, letter = _PLAIN.get(kind, (None, ""))  # type: ignore[arg-type]
        parts: list[Encoder] = []  # made on first use, since buffers can lead back to themselves
        hole, pack = bytes(layout.row.size), layout.row.pack

        def encode(buffer: Any, row: list[Any], image: Image) -> None:
            if type(buffer) is not layout.cls:
                raise WrongType
            values = buffer.values
            address = image.allocate(layout, len(values))
            row.append(address)
            if layout.storage:
                data = values if isinstance(values, memoryview | array) else array(layout.storage, iter(values))
            elif plain and {plain}.issuperset(map(type, values)) and (plain is not float or _no_nan(values)):
                data = array(letter, values)
            else:
                if kind and not parts:
                    parts.append(self.encoder(kind))
                data = memoryview(b"".join([hole if v is ABSENT else pack(*leaves(v, image)) for v in values]))
            if len(data):
                data = memoryview(data).cast("B")
                MEMORY[address + HEADER : address + HEADER + len(data)] = data

        def leaves(value: Any, image: Image) -> list[Any]:
            if not parts:
                raise WrongType
            row: list[Any] = []
            parts[0](value, row, image)
            return row

        return encode


def _no_nan(values: Any) -> bool:
    return all(value == value for value in values)


def _family(value: Any) -> Hashable:
    cls = type(value)
    if cls in (int, bool, float, tuple):
        return cls
    return None if is_static(value) else class_of(value)


def _zeros(kind: Type) -> list[Any]:
    return [b"" if leaf[0] == "i" and int(leaf[1:]) > 64 else 0 for leaf in kind.leaves]


def _scalar(kind: Scalar) -> Encoder:
    cls, size = kind.cls, kind.bits // 8

    def encode(value: Any, row: list[Any], image: Image) -> None:
        if type(value) is not cls or value != value:
            raise WrongType
        row.append(value if size <= 8 else value.to_bytes(size, "little", signed=True))

    return encode


def _static(expected: Any) -> Encoder:
    def encode(value: Any, row: list[Any], image: Image) -> None:
        if value is not expected:
            raise WrongType

    return encode


def _record(layout: Layout) -> Encoder:
    cls = layout.cls
    exact = getattr(cls, "_python", None) if is_model(cls) else cls
    if hasattr(cls, "variant") or is_model(cls) and MODELS.get(exact) is not cls:
        exact = None
    mutable = not is_model(cls) or hasattr(cls, "fill")

    def encode(value: Any, row: list[Any], image: Image) -> None:
        if type(value) is not exact and (is_static(value) or class_of(value) != cls):
            raise WrongType
        row.append(image.put(layout, value, id(value) if mutable else (id(value), layout)))

    return encode
