"""Reading and replacing a real set's table, so that its order survives the trip to machine code and back.

After the object's header CPython has: the slots not empty, the members, the mask, the table's address, a
cached hash, pop's finger, and a table of 8 slots for small sets. A slot is a key's address and its hash.
"""

import ctypes
import struct
import sys
import zlib
from array import array
from typing import Any, NamedTuple

_HEAD = struct.Struct("qqqQqq")
_START = object.__basicsize__
_SMALL, _SLOT = 8, 16
_WRITABLE = 0x200

_view = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int)(
    ("PyMemoryView_FromMemory", ctypes.pythonapi)
)
_allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t)(("PyMem_Malloc", ctypes.pythonapi))
_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_Free", ctypes.pythonapi))


def _memory(address: int, size: int) -> memoryview:
    return _view(address, size, _WRITABLE)  # type: ignore[no-any-return]


class Table(NamedTuple):
    """For each slot, a key's address and hash. An empty one has 0 and 0; a vacated one has the hash -1."""

    addresses: list[int]
    hashes: list[int]
    filled: int
    finger: int


def read(members: Any) -> Table:
    filled, _, mask, table, _, finger = _HEAD.unpack(_memory(id(members) + _START, _HEAD.size))
    words = _memory(table, _SLOT * (mask + 1)).cast("q").tolist()
    return Table(words[::2], words[1::2], filled, finger)


def arrange(members: Any, table: Table) -> None:
    """Give a set another table of the very same objects, so that no reference count changes."""
    words = array("q", bytes(_SLOT * len(table.hashes)))
    words[::2], words[1::2] = array("q", table.addresses), array("q", table.hashes)
    data, start = words.tobytes(), id(members) + _START
    small = new = start + _HEAD.size
    if len(table.hashes) > _SMALL:
        if not (new := _allocate(len(data))):
            raise MemoryError
        _memory(new, len(data))[:], data = data, b""
    _, used, _, old, code, _ = _HEAD.unpack(_memory(start, _HEAD.size))
    data = _HEAD.pack(table.filled, used, len(table.hashes) - 1, new, code, table.finger) + data
    _memory(start, len(data))[:] = data  # in one step, so the garbage collector never sees half of it
    if old != small:
        _free(old)


def _vacated() -> int:
    """The address that marks a vacated slot; 0 unless sets are laid out as described above."""
    if sys.implementation.name != "cpython" or sys.hash_info.width != 64 or sys.byteorder != "little":
        return 0
    if set.__basicsize__ != _START + _HEAD.size + _SMALL * _SLOT + 8:
        return 0
    three, five = 3, 5
    probe = {three, five}
    probe.pop()
    start = id(probe) + _START
    if _HEAD.unpack(_memory(start, _HEAD.size)) != (2, 1, _SMALL - 1, start + _HEAD.size, -1, 4):
        return 0
    table = read(probe)
    return (
        table.addresses[3]
        if table.hashes == [0, 0, 0, -1, 0, 5, 0, 0] and table.addresses[5] == id(five)
        else 0
    )


def behaviour() -> int:
    """A checksum of the tables that a fixed series of operations leaves."""
    a, seen = set[Any](), list[Any]()
    for i in range(90):
        a.add(i * i * 8 % 311 if i % 4 else (i, -i / 4, frozenset([i, 1 << 70])))
        a.discard((i - 5) ** 2 * 8 % 311)
        if i % 11 == 0:
            b = {j * 24 % 311 for j in range(i % 25)}
            made = [a | b, a & b, a - b, b - a, a ^ b, a.copy(), set(dict.fromkeys(b)), a.intersection([*b])]
            a -= b
            seen += [read(each)[1:] for each in [*made, a]] + [hash(a.pop()) if a else 0]
    return zlib.crc32(repr(seen).encode())


VACATED = _vacated()

IS_KNOWN = bool(VACATED) and behaviour() == 3265107485
"""Whether this interpreter's sets are the ones that `sets_table` copies."""
