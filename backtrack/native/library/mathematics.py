"""The math module, and round. Where a result would be infinite or NaN, Python decides what happens."""

import math
from typing import Any

from .primitives import convert, counting, foreign, index, is_short, poll, require, unrolled
from .registry import implements, shared

INFINITY = math.inf


def _real(value: Any) -> Any:
    """As a float; unlike `float`, this takes no text."""
    require(not isinstance(value, (str, bytes, bytearray)))
    return float(value)


def _whole(value: Any) -> Any:
    """As an int of any width."""
    require(not isinstance(value, float))
    return value.__index__()


def _finite(result: float) -> float:
    require(abs(result) < INFINITY)
    return result


# Rounding


@implements(math.floor)
def floor(x: Any) -> Any:
    if isinstance(x, float):
        return convert(foreign("llvm.floor", float, x))
    return +x if isinstance(x, int) else x.__floor__()


@implements(math.ceil)
def ceil(x: Any) -> Any:
    if isinstance(x, float):
        return convert(foreign("llvm.ceil", float, x))
    return +x if isinstance(x, int) else x.__ceil__()


@implements(math.trunc)
def trunc(x: Any) -> Any:
    return int(x) if isinstance(x, (int, float)) else x.__trunc__()


@implements(round)
def round_(number: Any, ndigits: Any = None) -> Any:
    if isinstance(number, float):
        if ndigits is None:
            return convert(foreign("llvm.rint", float, number))
        return _round_float(number, index(ndigits))
    if not isinstance(number, int):
        return number.__round__() if ndigits is None else number.__round__(ndigits)
    if ndigits is None or index(ndigits) >= 0:
        return +number
    unit = 10 ** -index(ndigits)
    units, rest = divmod(number, unit)
    return (units + (2 * rest > unit or 2 * rest == unit and units % 2 == 1)) * unit


@shared
def _round_float(number: float, digits: int) -> Any:
    """Python rounds the exact value, so what scaling lost decides an apparent tie."""
    if abs(number) == INFINITY:
        return number
    require(-22 <= digits <= 22)
    scale = 1.0
    for _ in counting(0, abs(digits)):
        scale *= 10.0
    scaled = number * scale if digits >= 0 else number / scale
    if abs(scaled) >= 2.0**54:
        return number
    require(abs(scaled) < 2.0**51)
    nearest = foreign("llvm.rint", float, scaled)
    if abs(scaled - nearest) == 0.5:
        lost = _fused(number, scale, -scaled) if digits >= 0 else _fused(-scaled, scale, number)
        if lost:
            nearest = math.copysign(scaled + math.copysign(0.5, lost), number)
    return nearest / scale if digits >= 0 else nearest * scale


def _fused(a: float, b: float, c: float) -> Any:
    """a * b + c, rounded once."""
    return foreign("llvm.fma", float, a, b, c)


# Integers


def _gcd(a: Any, b: Any) -> Any:
    while b:
        a, b = b, a % b
    return a


def _lcm(a: Any, b: Any) -> Any:
    return a // _gcd(a, b) * b if a and b else 0


@implements(math.gcd)
def gcd(*integers: Any) -> Any:
    if is_short(integers) and len(integers) == 2:
        return _gcd(abs(_whole(integers[0])), abs(_whole(integers[1])))
    result = 0
    for number in integers:
        result = _gcd(result, abs(_whole(number)))
    return result


@implements(math.lcm)
def lcm(*integers: Any) -> Any:
    result = 1
    for number in integers:
        result = _lcm(result, abs(_whole(number)))
    return result


@implements(math.isqrt)
def isqrt(n: Any) -> Any:
    n = _whole(n)
    require(n >= 0, ValueError)
    if n < 1 << 52:
        return convert(foreign("llvm.sqrt", float, float(index(n))))
    root = n >> (n.bit_length() - 2) // 2  # too large, and Newton's steps go down
    while (better := (root + n // root) >> 1) < root:
        root = better
    return root


@implements(math.factorial)
def factorial(n: Any) -> Any:
    return perm(n)


@implements(math.perm)
def perm(n: Any, k: Any = None) -> Any:
    n = _whole(n)
    k = n if k is None else _whole(k)
    require(n >= 0 and k >= 0, ValueError)
    if k > n:
        return 0
    result = 1
    for i in counting(0, k):
        result *= n - i
    return result


@implements(math.comb)
def comb(n: Any, k: Any) -> Any:
    n, k = _whole(n), _whole(k)
    require(n >= 0 and k >= 0, ValueError)
    if k > n:
        return 0
    result = 1
    for i in counting(0, min(k, n - k)):
        result = result * (n - i) // (i + 1)
    return result


@implements(math.prod)
def prod(iterable: Any, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


# Floats


@implements(math.sqrt)
def sqrt(x: Any) -> Any:
    x = _real(x)
    require(x >= 0, ValueError)
    return foreign("llvm.sqrt", float, x)


@implements(math.pow)
def pow_(x: Any, y: Any) -> Any:
    return _real(x) ** _real(y)


def _positive(x: Any) -> Any:
    x = _real(x)
    require(x > 0, ValueError)
    return x


@implements(math.log)
def log(x: Any, *base: Any) -> Any:
    require(len(base) < 2)
    result = foreign("log", float, _positive(x))
    return result / foreign("log", float, _positive(base[0])) if base else result


implements(math.log2)(lambda x: _finite(foreign("log2", float, _positive(x))))
implements(math.log10)(lambda x: _finite(foreign("log10", float, _positive(x))))
implements(math.log1p)(lambda x: _finite(foreign("log1p", float, _real(x))))
implements(math.exp)(lambda x: _finite(foreign("exp", float, _real(x))))
implements(math.expm1)(lambda x: _finite(foreign("expm1", float, _real(x))))
implements(math.sin)(lambda x: _finite(foreign("sin", float, _real(x))))
implements(math.cos)(lambda x: _finite(foreign("cos", float, _real(x))))
implements(math.tan)(lambda x: _finite(foreign("tan", float, _real(x))))
implements(math.asin)(lambda x: _finite(foreign("asin", float, _real(x))))
implements(math.acos)(lambda x: _finite(foreign("acos", float, _real(x))))
implements(math.atan)(lambda x: _finite(foreign("atan", float, _real(x))))
implements(math.sinh)(lambda x: _finite(foreign("sinh", float, _real(x))))
implements(math.cosh)(lambda x: _finite(foreign("cosh", float, _real(x))))
implements(math.tanh)(lambda x: _finite(foreign("tanh", float, _real(x))))


@implements(math.atan2)
def atan2(y: Any, x: Any) -> Any:
    return foreign("atan2", float, _finite(_real(y)), _finite(_real(x)))


@implements(math.fmod)
def fmod(x: Any, y: Any) -> Any:
    return foreign("fmod", float, _real(x), _real(y))


@implements(math.fabs)
def fabs(x: Any) -> Any:
    return abs(_real(x))


@implements(math.copysign)
def copysign(x: Any, y: Any) -> Any:
    return foreign("llvm.copysign", float, _real(x), _real(y))


@implements(math.radians)
def radians(x: Any) -> Any:
    return _real(x) * (math.pi / 180.0)


@implements(math.degrees)
def degrees(x: Any) -> Any:
    return _real(x) * (180.0 / math.pi)


@implements(math.isinf)
def isinf(x: Any) -> Any:
    return abs(_real(x)) == INFINITY


@implements(math.isfinite)
def isfinite(x: Any) -> Any:
    return abs(_real(x)) < INFINITY


@implements(math.isnan)
def isnan(x: Any) -> bool:
    _real(x)
    return False


@implements(math.isclose)
def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    a, b, rel_tol, abs_tol = _real(a), _real(b), _real(rel_tol), _real(abs_tol)
    require(rel_tol >= 0 and abs_tol >= 0, ValueError)
    if a == b or isinf(a) or isinf(b):
        return a == b
    gap = abs(b - a)
    return gap <= abs(rel_tol * b) or gap <= abs(rel_tol * a) or gap <= abs_tol


def _two_sum(a: float, b: float) -> tuple[float, float]:
    """The rounded sum, and exactly what rounding lost."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@implements(math.fsum)
def fsum(items: Any) -> Any:
    """The exact sum, rounded once. It is kept in two floats; Python takes one that needs more."""
    high = low = 0.0
    for item in items:
        poll()
        high, lost = _two_sum(high, _finite(_real(item)))
        low, lost = _two_sum(low, lost)
        require(lost == 0)
    return _finite(high + low)


@implements(math.hypot)
def hypot(*coordinates: Any) -> Any:
    """Correctly rounded, as Python's is, unless the root lies all but halfway between two floats."""
    high = low = 0.0
    for coordinate in coordinates:
        x = _real(coordinate)
        require(x == 0 or 1e-100 < abs(x) < 1e100)
        square = x * x
        high, lost = _two_sum(high, square)
        low += lost + _fused(x, x, -square)
    if high == 0:
        return 0.0
    root = foreign("llvm.sqrt", float, high)
    correction = (_fused(-root, root, high) + low) / (2.0 * root)
    require(root + correction * (1 + 1e-7) == root + correction * (1 - 1e-7))
    return root + correction


@implements(math.dist)
def dist(p: Any, q: Any) -> Any:
    p, q = tuple(p), tuple(q)
    require(len(p) == len(q), ValueError)
    if not is_short(p):
        return hypot(*[_real(a) - _real(b) for a, b in zip(p, q)])
    gaps: Any = ()
    for at in unrolled(len(p)):
        gaps += (_real(p[at]) - _real(q[at]),)
    return hypot(*gaps)
