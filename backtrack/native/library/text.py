"""What str and bytes have in common. Both are passed by value, as four words:

    size, start, items   a run of codes in a buffer, which slices share
    word                 the code, if there is just one; else the hash, if it is known; else -1

A buffer begins with two numbers: where its used part ends, and where it ends. What is used never changes.
A text that reaches to the end of that part grows in place, so `text += more` costs only what is added.
"""

import ctypes
from array import array
from collections.abc import Iterator
from typing import Any

from .characters import LOWER, TITLE, TO_LOWER, TO_TITLE, TO_UPPER, UPPER, hash_of, recased
from .primitives import (
    address,
    below,
    buffer,
    choose,
    counting,
    foreign,
    index,
    is_constant,
    is_short,
    move,
    position,
    require,
)
from .registry import Buffer, Stored, cold, per_type, raw, shared
from .scanning import Run, all_bits, matches, search

CODES = 0x110000
"""A word below this is a code."""

USED, END, FIRST = range(3)
"""Places in a buffer."""

FIELDS = "size word start items"


class Codes(Buffer):
    storage = "I"


class _Bytes(Buffer):
    storage = "B"


def _hash_function() -> int:
    """The address of the C function that hashes bytes and strings. It does not need the interpreter."""
    definition = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_size_t))(("PyHash_GetFuncDef", ctypes.pythonapi))
    return int(definition()[0])


_HASH_BYTES = _hash_function()


def packed(text: str) -> dict[str, Any]:
    size = len(text)
    codes = array("I", (FIRST + size, FIRST + size))
    codes.frombytes(text.encode("utf-32-le", "surrogatepass"))
    word = ord(text) if size == 1 else -1 if 0 <= hash(text) < CODES else hash(text)
    return {"size": size, "word": word, "start": FIRST, "items": Codes(codes)}


def unpacked(size: int, word: int, start: int, items: Stored) -> str:
    if size == 1:
        return chr(word)
    return str(items.raw(start + size)[4 * start :], "utf-32-le", "surrogatepass")


@raw
def space_for(size: int, spare: int = 0) -> Any:
    """A buffer whose first `size` codes the caller will set."""
    items = buffer(FIRST + size + spare, None, Codes)
    items[USED], items[END] = FIRST + size, FIRST + size + spare
    return items


class Text(Run):
    word: int

    def __init__(self, size: int, word: int, start: int, items: Any) -> None:
        self.size, self.word, self.start, self.items = size, word, start, items

    def _new(self, size: int, word: int, start: int, items: Any) -> Any:
        """Another of the same class."""
        raise NotImplementedError

    def _item(self, at: int) -> Any:
        """What indexing gives, for a place in the buffer."""
        raise NotImplementedError

    def _single(self, code: int) -> Any:
        raise NotImplementedError

    def _over(self, items: Any, start: int, size: int) -> Any:
        return self._new(size, items[start] if size == 1 else -1, start, items)

    @raw
    def _part(self, low: int, high: int) -> Any:
        return self._over(self.items, self.start + low, high - low)

    def _only(self) -> int:
        return self.word

    def __eq__(self, other: Any) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        word = self.word
        if is_constant(other.size) and other.size == 1 or is_constant(self.size) and self.size == 1:
            return word == other.word
        if word != other.word:
            if word != -1 and other.word != -1:
                return False
        elif word != -1 and (self.items is other.items or below(word, CODES)):
            return True  # a text with a known hash was loaded, and is the first in its buffer
        return self.size == other.size and matches(self, 0, other)

    @raw
    def __hash__(self) -> int:
        word = self.word
        if not below(word + 1, CODES + 1):
            return word
        return hash_of(word) if below(word, 256) else self._hash()

    @cold
    @raw
    def _hash(self) -> int:
        """Python hashes the codes at the least width that holds them all."""
        if self.size == 0:
            return 0
        widest = all_bits(self)
        width = 1 if widest < 1 << 8 else 2 if widest < 1 << 16 else 4
        data = buffer(self.size * width, None, _Bytes)
        if width == 1:
            move(data, 0, self.items, self.start, self.size)
        else:
            for at in counting(0, self.size * width):
                data[at] = self._at(at // width) >> 8 * (at % width)
        found: int = foreign(_HASH_BYTES, int, address(data), self.size * width)
        return -2 if found == -1 else found

    # Parts

    @raw
    def __getitem__(self, at: Any) -> Any:
        if not isinstance(at, slice):
            return self._item(self.start + position(at, self.size))
        start, step, length = at._span(self.size)  # type: ignore[attr-defined]
        if is_constant(step) and step == 1:
            return self._part(start, start + length)
        return self._strided(start, step, length)

    @shared
    @raw
    def _strided(self, start: int, step: int, length: int) -> Any:
        items = space_for(length)
        for i in counting(0, length):
            items[FIRST + i] = self._at(start + i * step)
        return self._over(items, FIRST, length)

    @raw
    def __iter__(self) -> Iterator[Any]:
        for at in counting(0, self.size):
            yield self._item(self.start + at)

    def strip(self, chars: Any = None, /) -> Any:
        return self._stripped(chars, True, True)

    def lstrip(self, chars: Any = None, /) -> Any:
        return self._stripped(chars, True, False)

    def rstrip(self, chars: Any = None, /) -> Any:
        return self._stripped(chars, False, True)

    @shared
    @raw
    def _stripped(self, chars: Any, left: bool, right: bool) -> Any:
        require(chars is None or self._is_like(chars))
        low, high = 0, self.size
        while left and low < high and self._is_among(self._at(low), chars):
            low += 1
        while right and low < high and self._is_among(self._at(high - 1), chars):
            high -= 1
        return self._part(low, high)

    def _is_among(self, code: int, chars: Any) -> bool:
        if chars is None:
            return self._is_space(code)
        for at in counting(0, chars.size):
            if chars._at(at) == code:
                return True
        return False

    def removeprefix(self, prefix: Any, /) -> Any:
        require(self._is_like(prefix))
        return self._part(prefix.size, self.size) if self.startswith(prefix) else self

    @raw
    def removesuffix(self, suffix: Any, /) -> Any:
        require(self._is_like(suffix))
        return self._part(0, self.size - suffix.size) if self.endswith(suffix) else self

    def _separator(self, sep: Any) -> None:
        require(type(sep) is type(self))
        require(sep.size > 0, ValueError)

    def partition(self, sep: Any, /) -> Any:
        self._separator(sep)
        at = self.find(sep)
        return self._in_three(self.size, 0) if at < 0 else self._in_three(at, sep.size)

    def rpartition(self, sep: Any, /) -> Any:
        self._separator(sep)
        at = self.rfind(sep)
        return self._in_three(0, 0) if at < 0 else self._in_three(at, sep.size)

    @raw
    def _in_three(self, at: int, size: int) -> Any:
        return self._part(0, at), self._part(at, at + size), self._part(at + size, self.size)

    def split(self, sep: Any = None, maxsplit: Any = -1) -> Any:
        if sep is None:
            return self._words(index(maxsplit))
        self._separator(sep)
        return self._fields_between(sep, index(maxsplit))

    def rsplit(self, sep: Any = None, maxsplit: Any = -1) -> Any:
        parts = self[::-1].split(None if sep is None else sep[::-1], maxsplit)
        return [part[::-1] for part in reversed(parts)]

    @raw
    def _fields_between(self, sep: Any, cuts: int) -> Any:
        parts, low = [], 0
        while low >= 0:
            at = search(self, sep, low, self.size) if cuts else -1
            parts.append(self._part(low, self.size if at < 0 else at))
            low, cuts = -1 if at < 0 else at + sep.size, max(-1, cuts - 1)
        return parts

    @raw
    def _words(self, cuts: int) -> Any:
        parts, low = [], 0
        while (low := self._skip(low, True)) < self.size:
            high = self._skip(low, False) if cuts else self.size
            parts.append(self._part(low, high))
            low, cuts = high, max(-1, cuts - 1)
        return parts

    @shared
    @raw
    def _skip(self, at: int, spaces: bool) -> int:
        while at < self.size and self._is_space(self._at(at)) == spaces:
            at += 1
        return at

    @raw
    def splitlines(self) -> Any:
        for at in counting(0, self.size):  # the other line ends are left to Python
            code = self._at(at)
            require(not (11 <= code <= 13 or 28 <= code <= 30 or code == 0x85 or code | 1 == 0x2029))
        lines = self.split(self._single(10))
        if not lines[-1]:
            lines.pop()
        return lines

    # Longer texts

    def __add__(self, other: Any) -> Any:
        return self._extended(other) if self._is_like(other) else NotImplemented

    @shared
    @raw
    def _extended(self, more: Any) -> Any:
        if isinstance(more, Text) and self.size == 0:
            return more
        if more.size == 0:
            return self
        items, start, size = self.items, self.start, self.size + more.size
        if start + self.size == items[USED] and start + size <= items[END]:
            items[USED] = start + size
        else:
            items, start = space_for(size, (size >> 1) + 2), FIRST
            put(items, start, self)
        put(items, start + self.size, more)
        return self._over(items, start, size)

    def __mul__(self, times: Any) -> Any:
        return self._repeated(index(times))

    __rmul__ = __mul__

    @shared
    @raw
    def _repeated(self, times: int) -> Any:
        require(times < 1 << 31)
        times = max(0, times) if self.size else 0
        items = space_for(self.size * times)
        for i in counting(0, times):
            put(items, FIRST + i * self.size, self)
        return self._over(items, FIRST, self.size * times)

    @raw
    def join(self, parts: Any, /) -> Any:
        parts = parts if isinstance(parts, (list, tuple)) or is_short(parts) else list(parts)
        size = -self.size if len(parts) else 0
        for part in parts:
            require(self._is_like(part))
            size += self.size + part.size
        items, at = space_for(size + self.size), FIRST
        for part in parts:
            require(self._is_like(part))
            put(items, at, part)
            put(items, at + part.size, self)
            at += part.size + self.size
        return self._over(items, FIRST, size)

    def replace(self, old: Any, new: Any, count: Any = -1, /) -> Any:
        require(self._is_like(old) and self._is_like(new))
        return self._replaced(old, new, index(count))

    @shared
    @raw
    def _replaced(self, old: Any, new: Any, most: int) -> Any:
        count = self.count(old)
        count = choose(below(most, count), most, count)
        if count == 0:
            return self
        size = self.size + count * (new.size - old.size)
        items, to, low = space_for(size), FIRST, 0
        for i in counting(0, count):
            at = self.find(old, low) if old.size else i
            move(items, to, self.items, self.start + low, at - low)
            put(items, to + at - low, new)
            to, low = to + at - low + new.size, at + old.size
        move(items, to, self.items, self.start + low, self.size - low)
        return self._over(items, FIRST, size)

    def ljust(self, width: Any, fill: Any = ..., /) -> Any:
        return self._padded(0, self._lack(width), self._filler(fill))

    def rjust(self, width: Any, fill: Any = ..., /) -> Any:
        return self._padded(self._lack(width), 0, self._filler(fill))

    @raw
    def center(self, width: Any, fill: Any = ..., /) -> Any:
        lack = self._lack(width)
        left = (lack >> 1) + (lack & index(width) & 1)
        return self._padded(left, lack - left, self._filler(fill))

    @shared
    def zfill(self, width: Any, /) -> Any:
        signed = int(self.size > 0 and (self._at(0) == 43 or self._at(0) == 45))
        return self._part(0, signed) + self._part(signed, self.size)._padded(self._lack(width), 0, 48)

    @raw
    def _lack(self, width: Any) -> int:
        require(index(width) < 1 << 31)
        return max(index(width), self.size) - self.size

    def _filler(self, fill: Any) -> int:
        if fill is ...:
            return 32
        require(self._is_like(fill) and fill.size == 1)
        return fill._only()  # type: ignore[no-any-return]

    @shared
    @raw
    def _padded(self, left: int, right: int, code: int) -> Any:
        size = left + self.size + right
        if size == self.size:
            return self
        items = space_for(size)
        for at in counting(0, size):
            items[FIRST + at] = code
        put(items, FIRST + left, self)
        return self._over(items, FIRST, size)

    # Case

    def upper(self) -> Any:
        return self._in_case(TO_UPPER)

    def lower(self) -> Any:
        return self._in_case(TO_LOWER)

    def capitalize(self) -> Any:
        return self[:1]._in_case(TO_TITLE) + self[1:].lower()

    def _in_case(self, case: int) -> Any:
        if self.size == 1:
            return self._single(self._recased(self.word, case))
        return self._mapped(lambda before, code: self._recased(code, case))

    def swapcase(self) -> Any:
        def swapped(before: int, code: int) -> int:
            found = self._traits(code)
            return (
                self._recased(code, TO_LOWER if found & UPPER else TO_UPPER)
                if found & (LOWER | UPPER)
                else code
            )

        return self._mapped(swapped)

    def title(self) -> Any:
        def titled(before: int, code: int) -> int:
            return self._recased(
                code, TO_LOWER if self._traits(before) & (LOWER | UPPER | TITLE) else TO_TITLE
            )

        return self._mapped(titled)

    def _recased(self, code: int, case: int) -> int:
        return recased(code, case) if isinstance(self, str) or code < 128 else code

    @shared
    @raw
    def _mapped(self, change: Any) -> Any:
        items, before = space_for(self.size), 0
        for at in counting(0, self.size):
            items[FIRST + at] = change(before, self._at(at))
            before = self._at(at)
        return self._over(items, FIRST, self.size)


@per_type
@raw
def put(items: Any, at: int, run: Any) -> None:
    if run.size == 1:
        items[at] = run._only()
    elif run.size:
        move(items, at, run.items, run.start, run.size)
