"""Where things are in memory, and what the finished IR says about each class of heap objects.

Every object is a header, then `count` rows of leaves: one row for a record, any number for a buffer.
The header is two 32-bit words: where the collector's table describes the row, and `count`.
"""

import struct
from array import array

from ..cursor import Cursor
from .ir import Access, Function
from .library.registry import Buffer, is_model
from .types import Ref, Type

HEADER = 8
CONTROL = ("stop", "abort", "top", "limit", "end", "depth", "serial", "room", "floor")
"""The words at the base address, through which Python and machine code talk."""

OVERREAD = 256
"""How many bytes before or after a buffer a vector load may touch."""

_LETTERS = {"i1": "?", "i32": "i", "i64": "q", "double": "d", "ptr": "Q"}


class Layout:
    def __init__(self, ref: Ref) -> None:
        self.ref = ref
        self.cls = cls = ref.cls
        self.is_buffer = isinstance(cls, type) and issubclass(cls, Buffer)
        self.storage: str | None = cls.storage if self.is_buffer else None
        self.fields: dict[str, Type] = {name: slot.type for name, slot in ref.fields.items() if slot.type}
        self.first: dict[str, int] = {}  # each field's first leaf
        self.leaves: list[str] = []
        self.offsets: list[int] = []
        form = ""
        for name, kind in self.fields.items():
            self.first[name] = len(self.leaves)
            for leaf in kind.leaves:
                align = _LETTERS.get(leaf, "q")
                self.leaves.append(leaf)
                self.offsets.append(struct.calcsize(f"{form}0{align}"))
                form += _LETTERS.get(leaf) or f"0q{int(leaf[1:]) // 8}s"
        self.row = struct.Struct(self.storage or (form if self.is_buffer and form == "?" else form + "0q"))
        ours = isinstance(cls, type) and cls.__module__.startswith("backtrack.")
        self.transient: tuple[str, ...] = getattr(cls, "transient", ()) if ours else ()
        self.entry = 0  # in the collector's table
        self.written: set[str] = set()
        self.allocated = False  # machine code makes such objects
        self.is_hot = False  # such objects can change, and so belong to every snapshot
        self.overread = False  # it is read by vector loads
        self.escapes = ref.stored.type is not None

    def offset(self, field: str, part: int = 0) -> int:
        return HEADER + (self.offsets[self.first[field] + part] if not self.storage else 0)

    def size(self, count: int = 1) -> int:
        return HEADER + (count * self.row.size + 7 & -8)


class Layouts:
    """The layouts of one program."""

    def __init__(self, functions: list[Function], root: Ref, escaping: list[Type]) -> None:
        self._all: dict[Ref, Layout] = {}
        self.root = self[root]
        for function in functions:
            for op in function.ops():
                if op.name == "store":
                    self[op.detail.ref].written.add(op.detail.field)
                elif op.name == "move":
                    self[op.detail[0]].written.add("item")
                elif op.name in ("new", "buffer"):
                    self[op.detail if op.name == "new" else op.detail[0]].allocated = True
                elif op.name == "load":
                    self[op.detail.ref]
        for kind in escaping:
            for ref in kind.refs():
                self[ref].escapes = True
        self.table = array("q")
        done = 0
        while done < len(self._all):
            for layout in list(self._all.values())[done:]:
                done += 1
                pointers = [at for at, leaf in zip(layout.offsets, layout.leaves) if leaf == "ptr"]
                layout.entry = 8 * len(self.table)
                self.table.extend([layout.row.size, len(pointers), *pointers])
                for kind in layout.fields.values():
                    for ref in kind.refs():
                        self[ref]
        self.live = [self.root]  # those that a state can hold
        for layout in self.live:
            layout.is_hot = bool(layout.written) or layout.allocated
            self.live += {held: None for held in self.held(layout) if held not in self.live}
        changing = filter(self._changes, self.live)
        # Objects come first, since sets may hash them.
        self.changing = sorted(
            changing, key=lambda layout: is_model(layout.cls) + hasattr(layout.cls, "_late")
        )

    def __getitem__(self, ref: Ref) -> Layout:
        ref = ref.find()
        if ref not in self._all:
            self._all[ref] = Layout(ref)
        return self._all[ref]

    def all(self) -> list[Layout]:
        return list(self._all.values())

    def held(self, layout: Layout) -> list[Layout]:
        """The layouts that one's fields point to."""
        return [self[ref] for kind in layout.fields.values() for ref in kind.refs()]

    def _changes(self, layout: Layout) -> bool:
        """Whether a live object of this layout can differ after machine code has run."""
        if not is_model(layout.cls):
            return bool(layout.written) and not layout.is_buffer
        parts = [layout, *(part for part in self.held(layout) if part.is_buffer)]
        return hasattr(layout.cls, "fill") and any(part.written for part in parts)


def is_stop(access: Access) -> bool:
    """The cursor's `stop` lives in the control block, where other threads can lower it."""
    return access.ref.cls is Cursor and access.field == "stop"
