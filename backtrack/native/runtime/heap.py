"""The objects that machine code makes: room for them, collecting them, and snapshots to go back to."""

from array import array
from functools import cache
from typing import NamedTuple

from .. import llvm
from ..ir import reachable
from ..jit import Code
from ..layout import CONTROL, Layouts
from ..library.collector import collect
from ..live import Root
from ..lower import lowered
from ..lower.builder import Session
from ..optimize.facts import Facts
from . import memory
from .loading import Image
from .memory import END, LIMIT, MEMORY, TOP, Region

NURSERY = 1 << 19
"""The bytes made between two collections, at least. They fit in the processor's cache."""

ROOMY = 1 << 23
"""Up to so many bytes, the space fills to several times what is in use."""

SLACK, MAX_SLACK = 1 << 24, 1 << 31
"""What one node may make beyond that, at first and at most."""


class Snapshot(NamedTuple):
    hot: bytes
    space: Region
    used: bytes


class Heap:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.words = image.region.words
        self.slack = SLACK
        self.space = memory.take(2 * SLACK)
        self.other: Region | None = None
        self.peak = 0
        self._open(self.space.start)

    def _open(self, top: int) -> None:
        """Let the space fill by at least what is in use, so that collecting costs a fixed share."""
        self.words[TOP] = top
        self.kept = self.size()  # at the last collection
        self.words[LIMIT] = min(top + max(NURSERY, self.kept, min(8 * self.kept, ROOMY)), self.space.end - 8)
        self.words[END] = self.space.end - 8

    def size(self) -> int:
        return self.image.hot - self.image.base + self.words[TOP] - self.space.start

    def is_full(self) -> bool:
        return self.words[TOP] > self.words[LIMIT]

    def collect(self) -> None:
        image, old, top = self.image, self.space, self.words[TOP]
        self.peak = max(self.peak, top - old.start)
        needed = 1 << (2 * self.size() + self.slack).bit_length()
        new = self.other if self.other and self.other.size >= needed else memory.take(needed)
        roots = image.base + 8 * len(CONTROL), image.hot
        job = array("q", [image.loader.layouts.table.buffer_info()[0], *roots, old.start, top, new.start])
        _collector().entry(job.buffer_info()[0])
        self.space, self.other = new, old
        if top - old.start > 1.5 * ROOMY:
            old.discard()
        self._open(job[5])

    def grow(self) -> bool:
        """Allow one node to make more. False if it has had enough."""
        self.slack *= 8
        if self.slack <= MAX_SLACK:
            self.collect()
        return self.slack <= MAX_SLACK

    def save(self) -> Snapshot:
        image, space = self.image, self.space
        return Snapshot(
            bytes(MEMORY[image.base : image.hot]), space, bytes(MEMORY[space.start : self.words[TOP]])
        )

    def restore(self, snapshot: Snapshot) -> None:
        if snapshot.space is not self.space:
            self.space, self.other = snapshot.space, self.space
        MEMORY[self.image.base : self.image.hot] = snapshot.hot
        MEMORY[self.space.start : self.space.start + len(snapshot.used)] = snapshot.used

    def release(self) -> None:
        for space in self.space, self.other:
            if space:
                memory.give_back(space, max(self.peak, self.size()))


@cache
def _collector() -> Code:
    session = Session(Root(None, None, {}), {})
    functions = reachable(lowered(collect, session))
    code = Code(llvm.text(functions, Layouts(functions, session.inference.shared(Root), []), Facts()))
    code.ready(None)
    return code
