"""Cheney's copying collector. It runs between slices, when the only roots are the hot objects."""

from .primitives import argument, counting, peek, poke
from .registry import raw


@raw
def collect() -> None:
    """At the argument: the layout table, the spans of the roots and of the old space, the new space."""
    job = argument()
    table, scan, end, free = peek(job), peek(job + 8), peek(job + 16), peek(job + 40)
    low, high, new_space = peek(job + 24), peek(job + 32), free
    in_roots = True
    while in_roots or scan < free:
        if in_roots and scan >= end:
            scan, in_roots = new_space, False
            continue
        header = peek(scan)
        entry = table + (header & 0xFFFFFFFF)
        pointers = peek(entry + 8)
        for row in counting(0, header >> 32 if pointers else 0):
            for k in counting(0, pointers):
                field = scan + 8 + row * peek(entry) + peek(entry + 16 + 8 * k)
                target = peek(field)
                if low <= target < high:
                    if not peek(target) & 1:  # a header's lowest bit says that it is a forwarding address
                        size = _size(table, peek(target))
                        for word in counting(0, size >> 3):
                            poke(free + 8 * word, peek(target + 8 * word))
                        poke(target, free | 1)
                        free += size
                    poke(field, peek(target) - 1)
        scan += _size(table, header)
    poke(job + 40, free)


@raw
def _size(table: int, header: int) -> int:
    return 8 + ((header >> 32) * peek(table + (header & 0xFFFFFFFF)) + 7 & -8)
