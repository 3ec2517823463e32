"""The memory of one search.

    ... cold objects | base: control words, hot objects ...        and apart from them, two heap spaces

Live objects are loaded round the base and never move. Cold ones never change. Machine code makes its own
objects by moving a pointer up through one heap space; between slices the collector copies what is still
in use to the other.
"""

import ctypes
import mmap
import sys
from contextlib import suppress
from functools import lru_cache
from struct import Struct

from ..layout import CONTROL, OVERREAD

MEMORY = memoryview((ctypes.c_char * (sys.maxsize // 2 + 1)).from_address(0)).cast("B")
"""The address space, so that an address is an index."""

WORDS = MEMORY.cast("q")

STOP, ABORT, TOP, LIMIT, END, DEPTH = map(CONTROL.index, ("stop", "abort", "top", "limit", "end", "depth"))
ROOM = CONTROL.index("room")

USUAL = 1 << 20
"""The bytes round the base that most searches need."""

HUGE_PAGE = 1 << 21
"""Past this, a large region asks for huge pages: page faults would be half the time of a large table."""


@lru_cache(maxsize=1024)
def row_of(letter: str, count: int) -> Struct:
    """Reads and writes so many numbers side by side, faster than `array` does."""
    return Struct(f"{count}{letter}")


class Region:
    """Bytes that take no real memory until they are touched."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._mapping = mmap.mmap(-1, size + 4 * OVERREAD, access=mmap.ACCESS_COPY)
        if size > 4 * HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
            with suppress(OSError):  # the kernel may lack them
                self._mapping.madvise(mmap.MADV_HUGEPAGE, HUGE_PAGE)
        self.start = ctypes.addressof(ctypes.c_char.from_buffer(self._mapping)) + 2 * OVERREAD
        self.end = self.start + size
        middle = 2 * OVERREAD + size // 2
        self.words = memoryview(self._mapping)[middle:].cast("q")  # from where a base would be

    def discard(self) -> None:
        """Give the memory back, but keep the addresses."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._mapping.madvise(mmap.MADV_DONTNEED)


_spare: dict[int, list[Region]] = {}


def take(size: int) -> Region:
    try:
        return _spare[size].pop()
    except (KeyError, IndexError):
        return Region(size)


def give_back(region: Region, used: int) -> None:
    """Keep a lightly used region for the next search, since a new one costs more than a small search."""
    if used <= 4 * USUAL and region.size <= 64 * USUAL:
        spare = _spare.setdefault(region.size, [])
        if len(spare) < 8:
            spare.append(region)
