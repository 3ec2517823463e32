"""int and float: their methods, and the arithmetic that is more than an instruction."""

from typing import Any

from .primitives import bits, convert, foreign, give_up, index, low_word, reinterpret, require, unforeseen
from .registry import implements, models, shared


@models(int)
class Int:
    def bit_length(self: Any) -> int:
        size = abs(self)
        return bits(size) - low_word(foreign("llvm.ctlz", int, size, False))

    def bit_count(self: Any) -> int:
        return low_word(foreign("llvm.ctpop", int, abs(self)))

    def __index__(self: Any) -> Any:
        return +self

    @property
    def real(self: Any) -> Any:
        return +self

    @property
    def imag(self) -> int:
        return 0


@models(float)
class Float:
    def is_integer(self: Any) -> bool:
        return abs(self) < 1e999 and foreign("llvm.floor", float, self) == self  # type: ignore[no-any-return]

    @property
    def real(self: Any) -> Any:
        return self

    @property
    def imag(self) -> float:
        return 0.0


@implements(int)
def int_(value: Any = 0, base: Any = None) -> Any:
    if base is not None:
        return value._to_int(index(base))
    if isinstance(value, float):
        return convert(value)
    if isinstance(value, int):
        return +value
    return value.__int__() if hasattr(value, "__int__") else value._to_int(10)


@implements(float)
def float_(value: Any = 0.0) -> Any:
    if isinstance(value, float):
        return value
    return convert(+value) if isinstance(value, int) else value.__float__()


@implements(abs)
def abs_(value: Any) -> Any:
    if isinstance(value, float):
        return foreign("llvm.fabs", float, value)
    if isinstance(value, int):
        return -value if value < 0 else +value
    return value.__abs__()


@implements(divmod)
def divmod_(a: Any, b: Any) -> Any:
    return a // b, a % b


@implements(pow)
def pow_(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    require(isinstance(base, int) and isinstance(mod, int) and isinstance(exp, int))
    require(mod != 0, ValueError)
    if unforeseen(exp < 0):
        base, exp = _inverse(base, abs(mod)), -exp
    result, base = 1 % mod, base % mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base, exp = base * base % mod, exp >> 1
    return result


def _inverse(number: Any, mod: Any) -> Any:
    factor, other = 1, 0
    while mod:
        times = number // mod
        number, mod, factor, other = mod, number - times * mod, other, factor - times * other
    require(number == 1, ValueError)
    return factor


def power(base: Any, exponent: Any) -> Any:
    if isinstance(base, float) or isinstance(exponent, float):
        return _float_power(float(base), float(exponent))
    if exponent == 2:
        return base * base
    if unforeseen(exponent < 0):  # or every power would have to allow for a float
        return _float_power(float(base), float(exponent))
    if base == 2:
        return 1 << exponent
    result, base = 1, +base
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def _float_power(base: float, exponent: float) -> Any:
    result = foreign("pow", float, base, exponent)
    if abs(result) == 1e999:
        give_up()
    return result


@shared
def wide_to_float(number: int) -> Any:
    """LLVM can do this only for some processors. The lowest bit kept says if any below it was set."""
    size = abs(number)
    dropped = max(0, size.bit_length() - 62)
    require(dropped < 900)
    kept = low_word(size >> dropped) | (1 if size >> dropped << dropped != size else 0)
    return convert(-kept if number < 0 else kept) * reinterpret(low_word((1023 + dropped) * (1 << 52)))


def float_mod(a: float, b: float) -> Any:
    rest = foreign("fmod", float, a, b)
    if rest == 0:
        return foreign("llvm.copysign", float, 0.0, b)
    return rest + b if (b < 0) != (rest < 0) else rest


def float_floordiv(a: float, b: float) -> Any:
    rest = foreign("fmod", float, a, b)
    quotient = (a - rest) / b
    if rest != 0 and (b < 0) != (rest < 0):
        quotient -= 1.0
    if quotient == 0:
        return foreign("llvm.copysign", float, 0.0, a / b)
    whole = foreign("llvm.floor", float, quotient)
    return whole + 1.0 if quotient - whole > 0.5 else whole
