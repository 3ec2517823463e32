"""Slices of one search in machine code.

A failure can come halfway through `apply`, so nothing is salvaged from it. The machine goes back to its
last snapshot and runs again up to the node before, which gives the same state, since nothing in machine
code depends on anything but the state. Snapshots are taken as often as costs a hundredth of the time.
"""

import struct
import sys
import threading
from collections.abc import Callable
from time import perf_counter
from typing import Any

from ...cursor import NEVER, Cursor
from ...interrupts import ticker
from ...solution import take_path
from ..ir import ABORTED, OUT_OF_MEMORY
from ..layout import HEADER, Layout
from ..uncollected import uncollected
from .encoders import WrongType
from .handover import Handover
from .heap import Heap
from .loading import Image
from .memory import ABORT, DEPTH, MEMORY, ROOM, STOP, WORDS
from .unloading import Export, Unloader

Entry = Callable[[int], int]

PATIENCE, MAX_PATIENCE = 4, 100
"""The ticks for which one node may run before it is aborted: at first, and before it is left to Python."""

LOOK_EVERY = 0.05
"""Seconds between two looks for changes from outside the search, or more if the state is large."""


class Machine:
    """Holds a search's state from loading until `close`.

    Attributes:
        entry: The machine code. Between slices it may be swapped for other code of the same build.
        closed: The state is back in the Python objects.
    """

    def __init__(
        self, entry: Entry, image: Image, unloader: Unloader, cursor: Cursor, found: list[Any]
    ) -> None:
        self.entry, self.image, self.unloader, self.cursor = entry, image, unloader, cursor
        self.heap = Heap(image)
        self.handover = Handover(image, unloader.layouts, cursor, found)
        self.words = image.region.words
        self.words[DEPTH] = sys.getrecursionlimit() - 300
        self.layout, self.address = layout, _ = image.places[id(cursor)]
        self.tallies = unloader.tallies(layout)
        self.found = image.places.get(id(found))  # stands in for the cursor's list, which stays in Python
        self.taken = 0  # how many of its items have been handed over
        self.closed = self.shown = self.interrupted = False
        self.sound_at: int | None = None  # while memory may be in any state: the node count to go back to
        self.ticks, self.patience = 0, PATIENCE
        self.look_due = perf_counter() + LOOK_EVERY + 2e-3 * len(image.objects)
        self._save()

    # Running

    def run(self, nodes: int) -> int:
        """Run one slice. A failure returns its code, and leaves the state as before the failing node."""
        cursor, heap = self.cursor, self.heap
        target = min(cursor.nodes + nodes, NEVER)
        self.interrupted, self.ticks = False, 0
        self.words[ROOM] = _stack_room()
        ticker.add(self._tick)
        try:
            while True:
                self.sound_at = cursor.nodes
                if heap.is_full():
                    self._drop_taken()
                    heap.collect()
                if perf_counter() >= self.save_due:
                    self._save()
                if code := self._call(target):
                    self.sound_at = max(self.sound_at, cursor.nodes - 1)
                    break
                self.sound_at = None
                if cursor.at_solution or cursor.finished or self.interrupted or self.found:
                    return 0
                if cursor.nodes >= target or cursor.runs_away():
                    return 0
        finally:
            ticker.remove(self._tick)
        self._rewind()
        if code == ABORTED:
            self.patience *= 3
            return 0 if self.patience <= 3 * MAX_PATIENCE else code
        return 0 if code == OUT_OF_MEMORY and heap.grow() else code

    def unwind(self) -> None:
        """Undo the path, by running on with no moves left to try. If that fails, Python will do it."""
        layout, address = self.image.places[id(self.cursor.untried)]
        if (
            self.sound_at is not None
            or not self.is_current()
            or "item" not in (frames := self.unloader.layouts.held(layout)[0]).fields
        ):
            return
        size = self.unloader.layouts.held(frames)[0].offset("size") // 8
        stack = Export(self.unloader, self.image).fields(layout, address)
        for frame in stack["items"].raw(stack["size"]).cast("q"):
            WORDS[frame // 8 + size] = 0
        MEMORY[self.address + self.layout.offset("fresh")] = 0
        self._save()
        self.run(0)

    def _call(self, target: int) -> int:
        words = self.words
        words[ABORT], words[STOP] = 0, target
        if self.interrupted:
            words[STOP] = 0
        code = self.entry(self.image.base)
        self._read_tallies()
        return code

    def _read_tallies(self) -> None:
        cursor, row = self.cursor, self.layout.row.unpack_from(MEMORY, self.address + HEADER)
        for name, leaf in self.tallies:
            setattr(cursor, name, row[leaf])

    def interrupt(self) -> None:
        self.interrupted = True
        self.words[STOP] = 0

    def _tick(self) -> None:
        self.interrupt()
        self.ticks += 1
        if self.ticks > self.patience:
            self.words[ABORT] = 1

    def _drop_taken(self) -> None:
        """Let go of the solutions that were handed over. The snapshot counts them, so a new one is due."""
        if self.found and self.taken:
            at = self.found[1] + self.found[0].offset("size")
            MEMORY[at : at + 8] = bytes(8)
            self.save_due = 0.0

    def _save(self) -> None:
        began = perf_counter()
        self._drop_taken()
        self.snapshot, self.taken = self.heap.save(), 0
        now = perf_counter()
        self.save_due = now + max(0.002, 100 * (now - began))

    def _rewind(self) -> None:
        """Make the state sound again, if it is not."""
        while self.sound_at is not None:
            self.heap.restore(self.snapshot)
            self._read_tallies()
            code = 0
            while self.cursor.nodes < self.sound_at and not code:
                if self.heap.is_full():
                    self.heap.collect()
                self.interrupted = False
                code = self._call(self.sound_at)
            if code == OUT_OF_MEMORY:  # the collections fell differently this time
                self.heap.restore(self.snapshot)
                self.heap.grow()
                self.snapshot = self.heap.save()
            elif code and code != ABORTED:  # by a tick that was already on its way
                raise RuntimeError(f"machine code did not repeat itself (code {code})")
            elif not code:
                self.sound_at, self.cursor.at_solution = None, False

    # Handing state back

    def drain(self) -> None:
        """Move the collected solutions to the cursor."""
        if not self.found:
            return
        export = Export(self.unloader, self.image)
        fields = export.fields(*self.found)
        levels = 1 if self.cursor.take is take_path else 3  # moves are shared; a snapshot is a deep copy
        with uncollected():
            new = export.run(lambda: fields["items"].copies(fields["size"], self.taken, levels))
        self.cursor.found += new
        self.taken = fields["size"]
        if export.made_mutable and self.cursor.take is take_path:  # they must stay the search's own objects
            self.close(export=export)

    def show(self) -> None:
        """Bring the problem and the path up to date, and keep running if the caller leaves them alone."""
        if self.shown or self.closed:
            return
        export = Export(self.unloader, self.image)
        self.handover.write(export, "problem")
        self.shown = True
        if export.made_mutable:
            self.close(export=export)
        else:
            self.handover.remember()

    def is_current(self) -> bool:
        """Whether machine code can go on. If the caller has changed what was shown, the machine closes."""
        if self.shown and not self.closed and self.handover.has_changed():
            self.close()
        self.shown = False
        if not self.closed and (began := perf_counter()) >= self.look_due:
            if self.handover.is_outdated(Export(self.unloader, self.image)):
                self.close()
            self.look_due = began + LOOK_EVERY + 200 * (perf_counter() - began)
        return not self.closed

    def close(self, last: bool = False, export: Export | None = None) -> None:
        """Write everything back; after the `last` slice, all that anyone will read."""
        if self.closed:
            return
        self._rewind()  # an exception from a signal handler can come at any point
        export = export or Export(self.unloader, self.image)
        if not self.shown:
            self.handover.write(export, "problem")
        if not last:
            self.handover.write(export, "rest")
        self.closed = True
        del self.snapshot
        self.heap.release()
        self.image.release()

    def peek(self, holder: Any, name: str) -> Any:
        layout, address = self.image.places.get(id(holder), (None, 0))
        if layout and name in layout.fields and not self.shown:
            self._rewind()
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

    def _poke(self, layout: Layout, address: int, name: str, value: Any) -> bool:
        kind, first = layout.fields[name], layout.first[name]
        if self.shown or "ptr" in kind.leaves or name not in layout.written:
            return False
        row = list(layout.row.unpack_from(MEMORY, address + HEADER))
        try:
            row[first : first + len(kind.leaves)] = self.image.loader.encoders.leaves(kind)(value, self.image)
            data = layout.row.pack(*row)
        except (WrongType, OverflowError, struct.error):
            return False
        MEMORY[address + HEADER : address + HEADER + len(data)] = data
        self._save()
        return True


_thread = threading.local()


def _stack_room() -> int:
    """The bytes of this thread's stack that recursive helpers may use before Python takes over."""
    if not hasattr(_thread, "room"):
        size = 0
        if threading.current_thread() is not threading.main_thread():
            threading.stack_size(size := threading.stack_size())  # asking resets it
        _thread.room = min(3 << 19, size // 2 or 3 << 19)
    return _thread.room  # type: ignore[no-any-return]


def _is_immutable(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_immutable, value))
    return value is None or isinstance(value, int | float | complex | str | bytes)
