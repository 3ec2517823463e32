"""CPython's own hash values, on which the order of a set depends. `lower/hashing.py` picks among them."""

from typing import Any

from .primitives import (
    below,
    bits,
    choose,
    convert,
    is_plain,
    is_same_object,
    is_short,
    low_word,
    rarely,
    reinterpret,
    shift_right,
    unrolled,
)
from .registry import cold, raw, shared
from .text import CODES

MODULUS = (1 << 61) - 1
"""Numbers hash to their value modulo this prime, so that equal ones of different types hash alike."""

GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
"""A product with this has top bits that depend on all of the other factor."""

_XX1, _XX2, _XX5 = 11400714785074694791 - (1 << 64), 14029467366897019727 - (1 << 64), 2870177450012600261


@raw
def of_int(value: Any) -> int:
    value = +value
    if bits(value) > 64:
        return _of_wide(value)
    if rarely(not below(value + MODULUS - 1, 2 * MODULUS - 1)):
        return _of_long(value)
    return _legal(value)  # type: ignore[no-any-return]


@raw
def _legal(code: int) -> Any:
    """-1 is not a hash: in C it reports an error."""
    return code - (code == -1)


@raw
def _doubled(value: int, times: int) -> int:
    """value * 2**times, nearly reduced; value < 2**62 and times < 61."""
    return (value << times & MODULUS) + shift_right(value, 61 - times)


@raw
def _signed(total: int, negative: bool) -> Any:
    total = _doubled(total, 0)
    total = choose(total >= MODULUS, total - MODULUS, total)
    return _legal(choose(negative, -total, total))


@cold
def _of_long(value: int) -> int:
    return _of_wide(value)


@shared
@raw
def _of_wide(value: int) -> int:
    size, total = choose(value < 0, -value, value), 0
    for k in unrolled(bits(value) // 64):
        word = _doubled(low_word(size >> 64 * k), 0)
        total = _doubled(total + _doubled(word, 3 * k % 61), 0)
    return _signed(total, value < 0)  # type: ignore[no-any-return]


def of_float(value: float) -> Any:
    if abs(value) < 1e18:
        whole = convert(value)
        if not rarely(convert(whole) != value):
            return _legal(whole)
    return _of_fraction(reinterpret(value))


@shared
@raw
def _of_fraction(word: int) -> Any:
    exponent, mantissa = word >> 52 & 2047, word & (1 << 52) - 1
    if exponent == 2047:
        return -314159 if word < 0 else 314159
    if exponent:
        exponent, mantissa = exponent - 1, mantissa | 1 << 52
    return _signed(_doubled(mantissa, (exponent + 18 * 61 - 1074) % 61), word < 0)


def of_answer(answer: Any) -> Any:
    """The hash of an object whose `__hash__` gave this."""
    if bits(answer) > 64 and low_word(answer) != answer:
        return of_int(answer)
    return _legal(low_word(answer))


@raw
def of_address(at: int) -> Any:
    return _legal(shift_right(at, 4) | at << 60)


@raw
def of_tuple(items: Any) -> Any:
    state = _XX5
    if is_short(items):
        for at in unrolled(len(items)):
            state = _absorbed(state, hash(items[at]))
    else:
        for item in items:
            state = _absorbed(state, hash(item))
    state += len(items) ^ _XX5 ^ 3527539
    return choose(state == -1, 1546275796, state)


@raw
def _absorbed(state: int, code: int) -> int:
    state += code * _XX2
    return (state << 31 | shift_right(state, 33)) * _XX1


@raw
def of_members(entries: Any, count: int) -> Any:
    """The hash of a frozenset, from each member and its hash."""
    state = (count + 1) * 1927868237
    for _, code in entries:
        state ^= (code ^ 89869747 ^ code << 16) * 3644798167
    state ^= shift_right(state, 11) ^ shift_right(state, 25)
    state = state * 69069 + 907133923
    return choose(state == -1, 590923713, state)


@raw
def rough(point: Any, factor: int = GOLDEN) -> Any:
    """A quicker hash, good in its top bits, for numbers or tuples of them that all have the same types."""
    if isinstance(point, int):
        return point * factor
    if isinstance(point, float):
        word = reinterpret(point + 0.0)  # -0.0 becomes 0.0
        return (word ^ shift_right(word, 40)) * factor
    parts, total = (point.real, point.imag) if isinstance(point, complex) else point, 0
    for at in unrolled(len(parts)):
        factor = factor * _XX2 + 2 * _XX5
        total += rough(parts[at], factor * _XX1)
    return total


def is_same_key(held: Any, key: Any, code: int) -> Any:
    """Whether a table takes `key`, whose hash is `code`, for the one that it holds."""
    if is_plain(held) and is_plain(key):
        if isinstance(held, str) and isinstance(key, str):
            return not rarely(not _is_same_text(held, key)) or _are_equal(held, key)
        return is_same_object(held, key) or held == key
    return is_same_object(held, key) or hash(held) == code and bool(held == key)


def _is_same_text(a: Any, b: Any) -> Any:
    """The two cheap ways for strings to be equal: as one character, and as one stretch of memory."""
    return a.word == b.word and (
        below(a.word, CODES) or a.items is b.items and (a.start, a.size) == (b.start, b.size)
    )


@cold
def _are_equal(a: Any, b: Any) -> Any:
    return a == b
