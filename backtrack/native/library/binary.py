"""bytes and bytearray."""

from collections.abc import Iterator
from typing import Any

from . import strings
from .characters import is_ascii_space
from .lists import List
from .primitives import below, buffer, counting, index, is_short, move, position, rarely, require, room
from .registry import Buffer, Stored, implements, models, per_type, raw
from .scanning import Run
from .text import FIELDS, FIRST, Text, packed, space_for, unpacked


class Octets(Buffer):
    storage = "B"
    pooled = False


def _byte(value: Any) -> int:
    code = index(value)
    require(below(code, 256), ValueError)
    return code


def _single(code: int) -> Any:
    char = strings.character(code)
    return Bytes(1, code, char.start, char.items)


def _check_encoding(run: Any, encoding: Any) -> None:
    """Text and bytes are converted only where the codes stay as they are."""
    require(encoding == "utf-8" or encoding == "ascii" or encoding == "latin-1" or encoding == "utf8")
    require(run.isascii())


def encoded(text: Any, encoding: Any) -> Any:
    _check_encoding(text, encoding)
    return Bytes(text.size, text.word, text.start, text.items)


class Binary(Run):
    """What bytes and bytearray do alike, and str does not."""

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, Binary)

    def _needle(self, wanted: Any) -> Any:
        return wanted if isinstance(wanted, Binary) else _single(_byte(wanted))

    def _is_space(self, code: int) -> bool:
        return is_ascii_space(code)

    def _to_int(self, base: int) -> Any:
        return strings.parsed(self, base)

    def decode(self, encoding: Any = "utf-8") -> Any:
        _check_encoding(self, encoding)
        data: Any = bytes_(self)
        return strings.Str(data.size, data.word, data.start, data.items)


@implements(bytes)
@per_type
@raw
def bytes_(source: Any = (), encoding: Any = ...) -> Any:
    if encoding is not ...:
        require(isinstance(source, strings.Str))
        return source.encode(encoding)
    if isinstance(source, Bytes):
        return source
    if not isinstance(source, ByteArray):
        source = bytearray_(source)
    if source.size == 1:
        return _single(source.items[0])
    items = space_for(source.size)
    move(items, FIRST, source.items, 0, source.size)
    return Bytes(source.size, -1, FIRST, items)


@models(bytes, FIELDS)
class Bytes(Binary, Text):
    @staticmethod
    def pack(data: bytes) -> dict[str, Any]:
        return packed(data.decode("latin-1"))  # which has the same hash

    @staticmethod
    def unpack(**fields: Any) -> bytes:
        return unpacked(**fields).encode("latin-1")

    def _new(self, size: int, word: int, start: int, items: Any) -> Any:
        return Bytes(size, word, start, items)

    def _item(self, at: int) -> Any:
        return self.items[at]

    def _single(self, code: int) -> Any:
        return _single(code)


@implements(bytearray)
@per_type
def bytearray_(source: Any = (), encoding: Any = ...) -> Any:
    if encoding is not ...:
        source = bytes_(source, encoding)
    require(not hasattr(source, "__bytes__") or isinstance(source, Bytes))
    require(not hasattr(source, "dtype"))  # Python would copy its memory
    if hasattr(source, "__index__"):
        require(index(source) >= 0, ValueError)
        made = ByteArray(index(source))
        for at in counting(0, index(source)):
            made.items[at] = 0
        made.size = index(source)
    else:
        made = ByteArray(len(source) if isinstance(source, (Binary, list)) or is_short(source) else 0)
        made._take(source)
    return made


@models(bytearray)
class ByteArray(Binary):
    """Like a list, whose methods it borrows where they put nothing in."""

    start = 0
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, capacity: int) -> None:
        self.size = 0
        self.capacity = capacity = room(capacity, self)
        self.items = buffer(capacity, self, Octets)

    @staticmethod
    def pack(data: bytearray) -> dict[str, Any]:
        return {"size": len(data), "capacity": len(data), "items": Octets(memoryview(bytes(data)))}

    blank = bytearray
    fingerprint = bytes

    @staticmethod
    def fill(target: bytearray, size: int, capacity: int, items: Stored) -> None:
        target[:] = items.raw(size)

    def _like(self, capacity: int) -> Any:
        return ByteArray(capacity)

    @raw
    def _reserve(self, needed: int) -> None:
        if rarely(needed > self.capacity):
            self.capacity = needed + self.size + 8
            larger = buffer(self.capacity, None, Octets)
            move(larger, 0, self.items, 0, self.size)
            self.items = larger

    __getitem__, __reversed__, __delitem__ = List.__getitem__, List.__reversed__, List.__delitem__
    __mul__, __rmul__, __imul__ = List.__mul__, List.__mul__, List.__imul__
    _sliced, _backwards, _splice, _truncate = List._sliced, List._backwards, List._splice, List._truncate
    clear, pop, reverse = List.clear, List.pop, List.reverse

    def __iter__(self) -> Iterator[int]:
        return List.__iter__(self)  # type: ignore[arg-type]

    def __setitem__(self, at: Any, item: Any) -> None:
        if isinstance(at, slice):
            require(not hasattr(item, "__index__"))
            new = bytearray_(item)
            require(new.size > 0 or at.step is None)  # else Python deletes
            List._replace(self, at, new)  # type: ignore[arg-type]
        else:
            code = _byte(item)
            self.items[position(at, self.size)] = code

    def append(self, item: Any, /) -> None:
        List.append(self, _byte(item))  # type: ignore[arg-type]

    def insert(self, at: Any, item: Any, /) -> None:
        List.insert(self, at, _byte(item))  # type: ignore[arg-type]

    def remove(self: Any, item: Any, /) -> None:
        self.pop(self.index(_byte(item)))

    def copy(self: Any) -> Any:
        return self[:]

    _copied = copy

    def extend(self, items: Any, /) -> None:
        require(not hasattr(items, "__index__"))
        self._take(items if isinstance(items, Binary) else bytearray_(items))

    @per_type
    @raw
    def _take(self, items: Any) -> None:
        require(not isinstance(items, str))
        if isinstance(items, Binary):
            count = items.size
            self._reserve(self.size + count)
            move(self.items, self.size, items.items, items.start, count)
            self.size += count
        else:
            for item in items:
                self.append(item)

    def __iadd__(self, other: Any) -> Any:
        require(isinstance(other, Binary) and other is not self)
        self._take(other)
        return self

    @raw
    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Binary):
            return NotImplemented
        both = ByteArray(self.size + other.size)
        both._take(self)
        both._take(other)
        return both

    def split(self, sep: Any = None, maxsplit: Any = -1) -> Any:
        return [bytearray_(part) for part in bytes_(self).split(sep, maxsplit)]

    def join(self, parts: Any, /) -> Any:
        return bytearray_(bytes_(self).join(parts))

    def strip(self, chars: Any = None, /) -> Any:
        return bytearray_(bytes_(self).strip(chars))

    def replace(self, old: Any, new: Any, count: Any = -1, /) -> Any:
        return bytearray_(bytes_(self).replace(old, new, count))
