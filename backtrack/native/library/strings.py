"""str, and reading numbers from text."""

from typing import Any

from .characters import DECIMAL, NUMERIC, PRINTABLE, is_ascii_space, is_space
from .primitives import below, counting, give_up, index, refuse, require
from .registry import implements, models, raw, shared
from .scanning import Run
from .text import CODES, FIELDS, FIRST, Text, packed, space_for, unpacked

LATIN = "".join(map(chr, range(256)))
"""These characters need no buffer of their own."""

MAX_DIGITS = 640
"""Python can be set to refuse longer numbers."""


@models(str, FIELDS)
class Str(Text):
    pack = staticmethod(packed)
    unpack = staticmethod(unpacked)

    def _new(self, size: int, word: int, start: int, items: Any) -> Any:
        return Str(size, word, start, items)

    def _item(self, at: int) -> Any:
        return Str(1, self.items[at], at, self.items)

    def _single(self, code: int) -> Any:
        return character(code)

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, Str)

    def _is_space(self, code: int) -> bool:
        return is_space(code)

    def _to_int(self, base: int) -> Any:
        if base == 10 and 48 <= self.word <= 57:
            return self.word - 48
        return parsed(self, base)

    def __str__(self) -> Any:
        return self

    def __mod__(self, values: Any) -> Any:
        return formatting.interpolated(self, values)

    def format(self, *values: Any) -> Any:
        return formatting.filled(self, values)

    def isdecimal(self) -> bool:
        return self._all_have(DECIMAL)

    def isnumeric(self) -> bool:
        return self._all_have(NUMERIC)

    def isprintable(self) -> bool:
        return self.size == 0 or self._all_have(PRINTABLE)

    def casefold(self) -> Any:
        require(self.isascii())
        return self.lower()

    def encode(self, encoding: Any = "utf-8") -> Any:
        return binary.encoded(self, encoding)

    def translate(self, table: Any, /) -> Any:
        if not isinstance(table, dict):
            refuse("str.translate() is supported only with a dict")
        return "".join([_translated(table.get(ord(char), char)) for char in self])


def _translated(entry: Any) -> Any:
    return "" if entry is None else chr(entry) if isinstance(entry, int) else entry


@raw
def character(code: int) -> Any:
    if below(code, 256):
        return Str(1, code, FIRST + code, LATIN.items)  # type: ignore[attr-defined]
    return Str(1, code, FIRST, _holding(code))


@shared
def _holding(code: int) -> Any:
    items = space_for(1)
    items[FIRST] = code
    return items


@implements(chr)
def chr_(code: Any, /) -> Any:
    require(-(1 << 31) <= index(code) < 1 << 31)
    require(below(index(code), CODES), ValueError)
    return character(index(code))


@implements(ord)
def ord_(char: Any, /) -> Any:
    require(isinstance(char, Run) and char.size == 1)
    return char._only()


@shared
def parsed(run: Any, base: int) -> Any:
    """`int(run, base)`. Underscores, prefixes such as 0x, and digits beyond ASCII are left to Python."""
    require(2 <= base <= 36 and run.size <= MAX_DIGITS)
    low, high = 0, run.size
    while low < high and is_ascii_space(run._at(low)):
        low += 1
    while low < high and is_ascii_space(run._at(high - 1)):
        high -= 1
    negative = low < high and run._at(low) == 45
    if negative or low < high and run._at(low) == 43:
        low += 1
    require(low < high, ValueError)
    number = 0
    for at in counting(low, high):
        code = run._at(at)
        digit = code - 48 if 48 <= code <= 57 else (code | 32) - 87 if 97 <= code | 32 <= 122 else base
        if digit >= base:
            if not 32 <= code < 127 or code == 95 or base != 10 or not run.isascii():
                give_up()
            raise ValueError
        number = number * base + digit
    return -number if negative else number


from . import binary, formatting  # noqa: E402  (they build on Str)
