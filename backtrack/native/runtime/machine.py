"""Slices of one search in machine code.

A failure can come halfway through `apply`, so nothing is salvaged from it. The machine goes back to its
last snapshot and runs again up to the node before, which gives the same state, since nothing in machine
code depends on anything but the state. Snapshots are taken as often as costs a twentieth of the time.
"""

import gc
import sys
from operator import is_
from time import perf_counter
from typing import Any

from ...cursor import Cursor
from ...interrupts import ticker
from ...solution import take_path
from ..ir import ABORTED, OUT_OF_MEMORY
from ..jit import Code
from ..layout import HEADER
from ..library.registry import is_model
from ..live import Root, getter
from ..types import Scalar
from .heap import Heap
from .loading import Image
from .memory import ABORT, DEPTH, MEMORY, STOP
from .unloading import Export, Unloader

PATIENCE, MAX_PATIENCE = 4, 100
"""The ticks for which one node may run before it is aborted: at first, and before it is left to Python."""


class Machine:
    """Holds a search's state from loading until `close`.

    Attributes:
        closed: The state is back in the Python objects.
    """

    def __init__(self, code: Code, image: Image, unloader: Unloader, root: Root, found: list[Any]) -> None:
        self.entry, self.image, self.unloader = code.entry, image, unloader
        self.code = code
        self.cursor: Cursor = root.cursor
        self.heap = Heap(image)
        self.words = image.region.words
        self.words[DEPTH] = min(sys.getrecursionlimit() - 300, 2000)
        self.layout, self.address = image.places[id(self.cursor)]
        fields = self.layout.fields
        self.tallies = [
            (name, self.layout.first[name]) for name in self.layout.written if isinstance(fields[name], Scalar)
        ]
        self.found = found  # stands in for the cursor's list, which stays in Python
        self.taken = 0  # how many of its items have been handed over
        self.closed = False
        self.shown: _Fingerprint | None = None
        self.interrupted = False
        self.ticks, self.patience = 0, PATIENCE
        self._save()

    # Running

    def run(self, nodes: int) -> int:
        """Run one slice. After a failure, whose code is returned, the state is that before the failing node."""
        cursor = self.cursor
        target = min(cursor.nodes + nodes, 1 << 62)
        self.interrupted, self.ticks = False, 0
        ticker.add(self._tick)
        try:
            while True:
                if self.heap.is_full():
                    self.heap.collect()
                if perf_counter() >= self.save_due:
                    self._save()
                before = cursor.nodes
                if code := self._call(target):
                    ticker.remove(self._tick)
                    self._rewind(max(before, cursor.nodes - 1))
                    return 0 if self._can_retry(code) else code
                done = cursor.finished or cursor.at_solution or cursor.nodes >= target or cursor.runs_away()
                if done or self.interrupted or cursor.take:
                    return 0
        finally:
            ticker.remove(self._tick)

    def _call(self, target: int) -> int:
        self.words[ABORT], self.words[STOP] = 0, target
        if self.interrupted:
            self.words[STOP] = 0
        code = self.entry(self.image.base)
        self._read_tallies()
        return code

    def _read_tallies(self) -> None:
        row = self.layout.row.unpack_from(MEMORY, self.address + HEADER)
        for name, leaf in self.tallies:
            setattr(self.cursor, name, row[leaf])

    def interrupt(self) -> None:
        self.interrupted = True
        self.words[STOP] = 0

    def _tick(self) -> None:
        self.interrupt()
        self.ticks += 1
        if self.ticks > self.patience:
            self.words[ABORT] = 1

    def _can_retry(self, code: int) -> bool:
        if code == ABORTED:
            self.patience *= 3
            return self.patience <= 3 * MAX_PATIENCE
        return code == OUT_OF_MEMORY and self.heap.grow()

    def _save(self) -> None:
        began = perf_counter()
        if self.taken:
            layout, address = self.image.places[id(self.found)]
            at = address + layout.offset("size")
            MEMORY[at : at + 8], self.taken = bytes(8), 0
        self.snapshot = None  # free it before the next is made
        self.snapshot = self.heap.save()
        now = perf_counter()
        self.save_due = now + max(0.002, 20 * (now - began))

    def _rewind(self, nodes: int) -> None:
        while True:
            assert self.snapshot
            self.heap.restore(self.snapshot)
            self._read_tallies()
            code = 0
            while self.cursor.nodes < nodes and code in (0, None):
                if self.heap.is_full():
                    self.heap.collect()
                self.interrupted = False
                code = self._call(nodes)
            if not code:
                break
            if code == OUT_OF_MEMORY:  # the collections fell differently this time
                self.heap.restore(self.snapshot)
                self.heap.grow()
                self._save_in_place()
            elif code != ABORTED:  # a tick that was already on its way
                raise RuntimeError(f"machine code did not repeat itself (code {code})")
        self.cursor.at_solution = False

    def _save_in_place(self) -> None:
        self.snapshot = self.heap.save()

    # Handing state back

    def drain(self) -> None:
        """Move the collected solutions to the cursor."""
        if id(self.found) not in self.image.places:
            return
        export = Export(self.unloader, self.image)
        fields = export.fields(*self.image.places[id(self.found)])
        self.cursor.found += export.run(lambda: fields["items"].read(fields["size"], self.taken))
        self.taken = fields["size"]
        if export.made_mutable and self.cursor.take is take_path:  # they must stay the search's own objects
            self.close(export=export)

    def show(self) -> None:
        """Bring the problem and the path up to date, and keep running if the caller leaves them alone."""
        if self.shown or self.closed:
            return
        export = Export(self.unloader, self.image)
        self._write(export, untried=False)
        if export.made_mutable:
            self._write(export, problem=False)
            self._release()
        else:
            self.shown = _Fingerprint(self.image, self.cursor)

    def is_current(self) -> bool:
        """Whether machine code can go on. If the caller has changed what was shown, the machine closes."""
        if self.shown and self.shown.has_changed():
            self.close()
        self.shown = None
        return not self.closed

    def close(self, last: bool = False, export: Export | None = None) -> None:
        """Write everything back. After the `last` slice, transient attributes and untried moves are left out."""
        if not self.closed:
            self._write(export or Export(self.unloader, self.image), not self.shown, not last, last)
            self._release()

    def _release(self) -> None:
        self.closed, self.shown, self.snapshot = True, None, None
        self.heap.release()
        self.image.release()

    def _write(self, export: Export, problem: bool = True, untried: bool = True, last: bool = False) -> None:
        image, layouts = self.image, self.unloader.layouts
        stack = image.places[id(self.cursor.untried)][0] if id(self.cursor.untried) in image.places else None
        frames = {stack, *(held for items in layouts.held(stack) for held in layouts.held(items))} if stack else ()
        skipped = {id(self.found), id(self.cursor)}
        changing = [layout for layout in image.addresses if layouts.changes(layout)]
        changing.sort(key=lambda layout: is_model(layout.cls))  # objects first, since sets may hash them

        def write() -> None:
            for layout in changing:
                if untried if layout in frames else problem:
                    transient = getattr(layout.cls, "transient", ()) if last and _is_ours(layout.cls) else ()
                    for address in image.addresses[layout]:
                        target = image.objects[address]
                        if id(target) not in skipped:
                            skipped.update(id(getattr(target, name, None)) for name in transient)
                            export.fill(layout, address, target, transient)

        export.run(write)

    def peek(self, holder: Any, name: str) -> Any:
        layout, address = self.image.places.get(id(holder), (None, 0))
        if self.shown or not layout or name not in layout.fields:
            return getattr(holder, name)
        export = Export(self.unloader, self.image)
        value = export.run(lambda: export.field(layout, address, name))
        if _is_immutable(value):
            return value
        self.close(export=export)
        return getattr(holder, name)

    def poke(self, holder: Any, name: str, value: Any) -> None:
        layout, address = self.image.places.get(id(holder), (None, 0))
        if layout and name in layout.fields and not self._poke(layout, address, name, value):
            self.close()
        setattr(holder, name, value)

    def _poke(self, layout: Any, address: int, name: str, value: Any) -> bool:
        kind, first = layout.fields[name], layout.first[name]
        if self.shown or "ptr" in kind.leaves or name not in layout.written:
            return False
        row, leaves = list(layout.row.unpack_from(MEMORY, address + HEADER)), list[Any]()
        try:
            self.image.loader.encoder(kind)(value, leaves, self.image)
            row[first : first + len(leaves)] = leaves
            data = layout.row.pack(*row)
        except Exception:  # it does not fit the compiled type
            return False
        MEMORY[address + HEADER : address + HEADER + len(data)] = data
        self._save()
        return True


def _is_ours(cls: Any) -> bool:
    return str(getattr(cls, "__module__", "")).startswith("backtrack.")


def _is_immutable(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_immutable, value))
    return value is None or isinstance(value, int | float | complex | str | bytes)


class _Fingerprint:
    """What the loaded objects hold, to tell whether the caller has changed any of it."""

    def __init__(self, image: Image, cursor: Cursor) -> None:
        if not hasattr(image, "watched"):
            image.watched = _watched(image, cursor)  # type: ignore[attr-defined]
        self.containers, self.others, self.readers = image.watched  # type: ignore[attr-defined]
        self.held, self.contents = self._take()

    def _take(self) -> tuple[list[Any], list[Any]]:
        held = gc.get_referents(*self.containers) + [get(holder) for get, holder in self.readers]
        contents = [*map(len, self.containers), *(cls.fingerprint(value) for cls, value in self.others)]
        return held, contents

    def has_changed(self) -> bool:
        held, contents = self._take()
        return contents != self.contents or len(held) != len(self.held) or not all(map(is_, held, self.held))


def _watched(image: Image, cursor: Cursor) -> tuple[list[Any], list[Any], list[Any]]:
    containers, others, readers = [], [], []
    for layout, addresses in image.addresses.items():
        cls = layout.cls
        if layout.is_buffer or cls is Cursor:
            continue
        objects = [image.objects[address] for address in addresses]
        if not is_model(cls):
            getters = [getter(cls, name) for name in layout.fields if name[0] != "<"]
            readers += [(get, holder) for get in getters for holder in objects]
        elif hasattr(cls, "fingerprint"):
            others += [(cls, value) for value in objects]
        elif hasattr(cls, "fill"):
            if hasattr(objects[0], "__len__"):
                containers += objects
            else:
                readers += [(lambda cell, pack=cls.pack: pack(cell)["value"], cell) for cell in objects]
    return containers, others, readers
