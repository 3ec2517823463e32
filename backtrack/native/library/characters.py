"""What kind of character a code point is, and its other case.

The table is filled by Python's own methods, so it follows the running version of Unicode. It covers the
Latin, Greek and Cyrillic scripts; a question about any other character is left to Python.
"""

from array import array

from .primitives import below, peek, require
from .registry import raw

KNOWN = 0x530
"""The code points in the table."""

ALPHA, DECIMAL, DIGIT, NUMERIC, LOWER, UPPER, TITLE, SPACE, PRINTABLE = (1 << at for at in range(9))
TO_UPPER, TO_LOWER, TO_TITLE = 16, 32, 48
"""Where an entry has the character in another case, or 0xFFFF if that is not always one character."""


def _entry(char: str) -> int:
    tests = (
        *(char.isalpha(), char.isdecimal(), char.isdigit(), char.isnumeric(), char.islower()),
        *(char.isupper(), char.istitle() and not char.isupper(), char.isspace(), char.isprintable()),
    )
    entry = sum(1 << at for at, passed in enumerate(tests) if passed)
    for shift, other in (TO_UPPER, char.upper()), (TO_LOWER, char.lower()), (TO_TITLE, char.title()):
        is_simple = len(other) == 1 and char != "\N{GREEK CAPITAL LETTER SIGMA}"  # it has two lower cases
        entry |= (min(ord(other), 0xFFFF) if is_simple else 0xFFFF) << shift
    return entry


_ENTRIES = array("Q", [_entry(chr(code)) for code in range(KNOWN)])
_HASHES = array("q", [hash(chr(code)) for code in range(256)])
_ENTRIES_AT, _HASHES_AT = _ENTRIES.buffer_info()[0], _HASHES.buffer_info()[0]


@raw
def traits(code: int) -> int:
    require(below(code, KNOWN))
    return peek(_ENTRIES_AT + 8 * code)


@raw
def recased(code: int, case: int) -> int:
    other = traits(code) >> case & 0xFFFF
    require(other != 0xFFFF)
    return other


def is_space(code: int) -> bool:
    """Only three small stretches beyond the table have spaces in them."""
    return (code < KNOWN or code == 0x1680 or 0x2000 <= code < 0x2060 or code == 0x3000) and (
        traits(code) & SPACE != 0
    )


def is_ascii_space(code: int) -> bool:
    return code == 32 or 9 <= code <= 13


@raw
def hash_of(code: int) -> int:
    """`hash` of one character below 256."""
    return peek(_HASHES_AT + 8 * code)
