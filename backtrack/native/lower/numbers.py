"""Arithmetic on bools, ints and floats.

No integer wraps. An operation that overflows fails with a code that names its site, and the program is
compiled again with that site twice as wide. NaN is left to Python, so floats are totally ordered here.
"""

import operator
from collections.abc import Hashable
from typing import Any

from ..ir import Atom, Op
from ..library import numbers as library
from ..types import ABSENT, BOOL, FLOAT, INT, MAX_BITS, Scalar, bits_for, integer
from . import calls
from .builder import Builder
from .values import Value, constant, known

EXACT = 1 << 53
"""Every int up to here is a float too."""

SHIFTS = "<<"
"""The one site of all shifts by a variable: where one mask outgrows a word, the others will."""

_COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}


def is_number(value: Value) -> bool:
    return isinstance(value.type, Scalar)


def width(value: Value) -> int:
    assert isinstance(value.type, Scalar)
    return max(64, value.type.bits)


def resize(b: Builder, value: Value, bits: int) -> Atom:
    """An int or bool at this width, cut off if it is wider."""
    assert isinstance(value.type, Scalar)
    atom, own = value.atom, value.type.bits
    if not isinstance(atom, Op):
        return _wrap(int(atom), bits)
    if own == bits:
        return atom
    return b.op("zext" if own == 1 else "sext" if own < bits else "trunc", f"i{bits}", atom)


def narrow(b: Builder, value: Value) -> Atom:
    """An int as a word; one that does not fit is left to Python."""
    word = resize(b, value, 64)
    if (bits := width(value)) > 64:
        b.check(b.compare("eq", resize(b, Value(INT, (word,)), bits), value.atom, f"i{bits}"))
    return word


def to_float(b: Builder, value: Value) -> Atom:
    if value.type is FLOAT:
        return value.atom
    if not isinstance(value.atom, Op):
        return float(value.atom) if abs(value.atom) < 1 << 1000 else b.fail()
    if width(value) == 64:
        return b.op("sitofp", "double", resize(b, value, 64))
    return calls.helper(b, library.wide_to_float, value).atom


def _within(b: Builder, value: Value, limit: int) -> Atom:
    bits = width(value)
    atom, leaf = resize(b, value, bits), f"i{bits}"
    return b.logic("and", b.compare("sle", atom, limit, leaf), b.compare("sge", atom, -limit, leaf))


def _wrap(number: int, bits: int) -> int:
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def compare(b: Builder, name: str, x: Value, y: Value) -> Atom:
    if known(x) is not ABSENT and known(y) is not ABSENT:
        return int(getattr(operator, name)(known(x), known(y)))
    if FLOAT not in (x.type, y.type):
        bits = max(width(x), width(y))
        return b.compare(_COMPARISONS[name], resize(b, x, bits), resize(b, y, bits), f"i{bits}")
    left, right = to_float(b, x), to_float(b, y)
    for side in x, y:
        if side.type is not FLOAT:  # rounding keeps the order, except that it can make a tie
            b.check(b.logic("or", b.compare("one", left, right, "double"), _within(b, side, EXACT)))
    return b.compare(f"o{name}", left, right, "double")


def truth(b: Builder, value: Value) -> Atom:
    return value.atom if value.type is BOOL else compare(b, "ne", value, constant(0))


def unary(b: Builder, name: str, value: Value) -> Value:
    if value.type is FLOAT:
        if name == "invert":
            b.fail()
        return value if name == "pos" else binary(b, "mul", value, constant(-1.0))
    if name == "neg":
        return binary(b, "sub", constant(0), value)
    return binary(b, "xor", value, constant(-1 if name == "invert" else 0))


def binary(b: Builder, name: str, x: Value, y: Value) -> Value:
    if (folded := _fold(b, name, known(x), known(y))) is not None:
        return folded
    if name == "pow":
        return calls.helper(b, library.power, x, y)
    if FLOAT in (x.type, y.type) or name == "truediv":
        return _on_floats(b, name, x, y)
    if name in ("and", "or", "xor"):
        return _bitwise(b, name, x, y)
    if name in ("add", "sub", "mul"):
        return _arithmetic(b, name, x, y)
    if name in ("lshift", "rshift"):
        return _shift(b, name, x, y)
    return _divide(b, name, x, y) if name in ("floordiv", "mod") else b.fail()


def _fold(b: Builder, name: str, x: Any, y: Any) -> Value | None:
    if x is ABSENT or y is ABSENT or name in ("pow", "lshift") and abs(y) > MAX_BITS:
        return None
    try:
        result = getattr(operator, f"__{name}__")(x, y)
    except (ArithmeticError, TypeError, ValueError):
        return None
    if type(result) is int and b.frame.raw:
        result = _wrap(result, 64)
    usable = (
        bits_for(result) <= MAX_BITS
        if isinstance(result, int)
        else type(result) is float and result == result
    )
    return constant(result) if usable else None


def _on_floats(b: Builder, name: str, x: Value, y: Value) -> Value:
    if name not in ("add", "sub", "mul", "truediv", "floordiv", "mod"):
        b.fail()
    if name not in ("add", "sub", "mul"):
        b.check(truth(b, y), ZeroDivisionError)
    if FLOAT not in (x.type, y.type):
        b.check(b.logic("and", _within(b, x, EXACT), _within(b, y, EXACT)))
    left, right = to_float(b, x), to_float(b, y)
    if name in ("floordiv", "mod"):
        function = library.float_floordiv if name == "floordiv" else library.float_mod
        return calls.helper(b, function, Value(FLOAT, (left,)), Value(FLOAT, (right,)))
    return checked_float(b, b.op("fdiv" if name == "truediv" else f"f{name}", "double", left, right))


def checked_float(b: Builder, atom: Atom) -> Value:
    b.check(b.compare("ord", atom, 0.0, "double"))
    return Value(FLOAT, (atom,))


def _bitwise(b: Builder, name: str, x: Value, y: Value) -> Value:
    if x.type is BOOL and y.type is BOOL:
        return Value(BOOL, (b.logic(name, x.atom, y.atom),))
    bits = max(width(x), width(y))
    for side in x, y:
        if name == "and" and not isinstance(side.atom, Op) and side.atom >= 0:
            bits = min(bits, width(side))
    return _integer(b.logic(name, resize(b, x, bits), resize(b, y, bits), f"i{bits}"), bits)


def _integer(atom: Atom, bits: int) -> Value:
    return Value(integer(bits), (atom,))


def site_of(b: Builder) -> Hashable:
    site = b.site()
    return (site and site.node, b.frame.node)


def _arithmetic(b: Builder, name: str, x: Value, y: Value) -> Value:
    site = site_of(b)
    bits = max(width(x), width(y), b.session.widths.get(site, 64))
    leaf, left, right = f"i{bits}", resize(b, x, bits), resize(b, y, bits)
    if b.frame.raw:
        return _integer(b.op(name, leaf, left, right), bits)
    if name == "mul" and bits > 64:  # LLVM's own test calls a helper that may be missing
        lengths = [calls.helper(b, library.Int.bit_length, side).atom for side in (x, y)]
        fits = b.compare("slt", b.op("add", "i64", *lengths), bits)
    else:
        fits = b.negate(b.op("overflows", "i1", left, right, detail=(name, leaf)))
    b.check_code(fits, b.overflow_code(site, bits))
    return _integer(b.op(f"{name} nsw", leaf, left, right), bits)


def _shift(b: Builder, name: str, x: Value, y: Value) -> Value:
    count, bits = narrow(b, y), width(x)

    def shifted(operation: str, atom: Atom, places: Atom) -> Atom:
        return b.op(operation, f"i{bits}", atom, resize(b, Value(INT, (places,)), bits))

    if b.frame.raw:
        return _integer(shifted("shl" if name == "lshift" else "ashr", resize(b, x, bits), count), bits)
    if name == "rshift":
        b.check(b.compare("sge", count, 0), ValueError)
        places = b.select(b.compare("slt", count, bits), count, bits - 1)
        return _integer(shifted("ashr", resize(b, x, bits), places), bits)
    site = SHIFTS if isinstance(count, Op) else site_of(b)
    bits = max(bits, b.session.widths.get(site, 64))
    code, number = b.overflow_code(site, bits), resize(b, x, bits)
    b.check(b.compare("sge", count, 0), ValueError)
    if isinstance(number, Op):
        b.check_code(b.compare("slt", count, bits), code)
        result = shifted("shl", number, count)
        b.check_code(b.compare("eq", shifted("ashr", result, count), number, f"i{bits}"), code)
        return _integer(result, bits)
    b.check_code(b.compare("slt", count, bits - int(number).bit_length()), code)
    return _integer(shifted("shl", number, count), bits)


def _divide(b: Builder, name: str, x: Value, y: Value) -> Value:
    """// and %, rounding down."""
    bits = max(width(x), width(y))
    if b.frame.raw:
        return _integer(b.op("udiv" if name == "floordiv" else "urem", "i64", x.atom, y.atom), 64)
    divisor = known(y)
    if divisor is not ABSENT and divisor > 0 and divisor & divisor - 1 == 0:
        if name == "mod":
            return _bitwise(b, "and", x, constant(divisor - 1))
        return _shift(b, "rshift", x, constant(divisor.bit_length() - 1))
    b.check(truth(b, y), ZeroDivisionError)
    work = 256 if bits == 128 else bits  # at 128 bits LLVM calls a helper that may be missing
    leaf, left, right = f"i{work}", resize(b, x, work), resize(b, y, work)
    b.check(b.compare("ne", resize(b, x, bits), -1 << bits - 1, f"i{bits}"))
    quotient = b.op("sdiv", leaf, left, right)
    rest = (
        b.op("sub", leaf, left, b.op("mul", leaf, quotient, right))
        if bits > 64
        else b.op("srem", leaf, left, right)
    )
    signs_differ = b.compare("slt", b.op("xor", leaf, rest, right), 0, leaf)
    adjust = b.logic("and", b.compare("ne", rest, 0, leaf), signs_differ)
    if name == "mod":
        result, bits = b.op("add", leaf, rest, b.select(adjust, right, 0, leaf)), width(y)
    else:
        result = b.op("sub", leaf, quotient, b.op("zext", leaf, adjust))
    return _integer(resize(b, _integer(result, work), bits), bits)
