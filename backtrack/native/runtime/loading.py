"""Python objects into memory."""

import struct
from collections.abc import Hashable
from typing import Any

from ..layout import HEADER, Layout, Layouts
from ..live import Place, Root
from ..optimize.facts import Facts
from . import memory
from .encoders import Encoders, WrongType
from .memory import MEMORY


class WrongFact(Exception):
    """The types are right, but something that the machine code assumes is not."""


class _Full(Exception):
    pass


_write_header = struct.Struct("II").pack_into


class Image:
    """One state in memory.

    Attributes:
        objects: Each loaded object by its address.
        places: The layout and address of each mutable one, by its id.
        addresses: The objects of each layout.
    """

    def __init__(self, loader: "Loader", facts: Facts, root: Root, size: int) -> None:
        self.loader, self.pins, self.root = loader, facts.pins, root
        self.region = region = memory.take(size)
        self.base = region.start + size // 2
        self.hot, self.cold = self.base + facts.hot, self.base + facts.cold
        self.objects: dict[int, Any] = {}
        self.places: dict[Hashable, tuple[Layout, int]] = {}
        self.addresses: dict[Layout, list[int]] = {layout: [] for layout in loader.layouts.live}
        self.rows: dict[Hashable, Any] = {}  # of values such as strings, which are packed once
        self.waiting: list[tuple[Layout, int]] = []
        try:
            if self.hot > region.end or self.cold < region.start:
                raise _Full
            self.put(loader.layouts.root, root, id(root))
            fill, objects = loader.encoders.fill, self.objects
            for number, (layout, address) in enumerate(self.waiting):  # it grows on the way
                if number & 63 == 63:
                    root.spend(64 * 8)
                fill[layout](objects[address], address, self)
            self.waiting.clear()
            self.rows.clear()
            if not facts.hold(self.addresses):
                raise WrongFact
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        memory.give_back(self.region, self.hot - self.cold)

    def put(self, layout: Layout, value: Any, key: Hashable) -> int:
        """The address of a record, which will be filled in its turn."""
        if key in self.places:
            known, address = self.places[key]
            if known is not layout:  # one object in two places that the program takes to be apart
                raise WrongType
            return address
        address = self.allocate(layout, 1)
        self.places[key] = place = layout, address
        self.objects[address] = value
        self.waiting.append(place)
        return address

    def allocate(self, layout: Layout, count: int) -> int:
        others, size = self.addresses[layout], HEADER + (count * layout.row.size + 7 & -8)
        if pin := self.pins.get(layout):
            offset, rows, objects = pin
            if len(others) == objects or rows != count:
                raise WrongFact
            address = self.base + offset + len(others) * size
        elif layout.is_hot:
            address = self.hot
            self.hot += size
            if self.hot > self.region.end:
                raise _Full
        else:
            address = self.cold = self.cold - size
            if address < self.region.start:
                raise _Full
        others.append(address)
        if layout.is_buffer:
            _write_header(MEMORY, address, layout.entry, count)
            if count > 256:
                self.root.spend(count // 16)
        return address


class Loader:
    """Loads states for one program."""

    def __init__(self, layouts: Layouts, places: dict[str, Place]) -> None:
        self.layouts = layouts
        self.encoders = Encoders(layouts, places)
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
