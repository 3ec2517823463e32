"""complex, with the same operations in the same order as CPython, so that roundings and zeros agree."""

import sys
from typing import Any

from .primitives import foreign, require
from .registry import implements, models, per_type, raw, shared

MIXED_MODE = sys.version_info >= (3, 14)
"""Whether a real operand stays real, rather than gaining an imaginary 0.0."""


def _is_real(value: Any) -> bool:
    return type(value) is int or type(value) is float or type(value) is bool


@implements(complex)
@per_type
def complex_(real: Any = 0.0, imag: Any = ...) -> Any:
    if isinstance(real, Complex) and imag is ...:
        return real
    require(not isinstance(real, (str, bytes, bytearray)) and not isinstance(imag, (str, bytes, bytearray)))
    require(not hasattr(real, "__complex__") and not isinstance(imag, complex))
    return Complex(float(real), 0.0 if imag is ... else float(imag))


@models(complex, "real imag")
class Complex:
    def __init__(self, real: float, imag: float) -> None:
        self.real, self.imag = real, imag

    @staticmethod
    def pack(value: complex) -> dict[str, Any]:
        return {"real": value.real, "imag": value.imag}

    unpack = staticmethod(complex)
    __lt__ = __le__ = __gt__ = __ge__ = None

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, Complex):
            return (self.real == other.real) & (self.imag == other.imag)
        return self.imag == 0.0 and self.real == other if _is_real(other) else NotImplemented

    @raw
    def __hash__(self) -> int:
        mixed = hash(self.real) + 1000003 * hash(self.imag)
        return -2 if mixed == -1 else mixed

    def __bool__(self) -> bool:
        return self.real != 0.0 or self.imag != 0.0

    def __neg__(self) -> Any:
        return Complex(-self.real, -self.imag)

    def __pos__(self) -> Any:
        return self

    def conjugate(self) -> Any:
        return Complex(self.real, -self.imag)

    def __abs__(self) -> Any:
        size = foreign("hypot", float, self.real, self.imag)
        require(size < 1e999)
        return size

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Complex):
            return Complex(self.real + other.real, self.imag + other.imag)
        if not _is_real(other):
            return NotImplemented
        return Complex(self.real + other, self.imag if MIXED_MODE else self.imag + 0.0)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, Complex):
            return Complex(self.real - other.real, self.imag - other.imag)
        return Complex(self.real - other, self.imag) if _is_real(other) else NotImplemented

    def __rsub__(self, other: Any) -> Any:
        if not _is_real(other):
            return NotImplemented
        return Complex(other - self.real, -self.imag if MIXED_MODE else 0.0 - self.imag)

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Complex):
            a, b, c, d = self.real, self.imag, other.real, other.imag
            return Complex(a * c - b * d, a * d + b * c)
        if not _is_real(other):
            return NotImplemented
        if MIXED_MODE:
            return Complex(self.real * other, self.imag * other)
        return self * Complex(float(other), 0.0)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, Complex):
            return _quotient(self, other)
        if not _is_real(other):
            return NotImplemented
        if MIXED_MODE:
            return Complex(self.real / other, self.imag / other)
        return _quotient(self, Complex(float(other), 0.0))

    def __rtruediv__(self, other: Any) -> Any:
        if not _is_real(other):
            return NotImplemented
        require(not MIXED_MODE)
        return _quotient(Complex(float(other), 0.0), self)

    def __pow__(self, exponent: Any) -> Any:
        if not _is_real(exponent) and not isinstance(exponent, Complex):
            return NotImplemented
        require(exponent.imag == 0 and abs(exponent.real) <= 100 and exponent.real == int(exponent.real))
        return _power(self, int(exponent.real))


@shared
def _quotient(a: Complex, b: Complex) -> Any:
    require(b, ZeroDivisionError)
    if abs(b.real) >= abs(b.imag):
        ratio = b.imag / b.real
        scale = b.real + b.imag * ratio
        return Complex((a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale)
    ratio = b.real / b.imag
    scale = b.real * ratio + b.imag
    return Complex((a.real * ratio + a.imag) / scale, (a.imag * ratio - a.real) / scale)


@shared
def _power(base: Complex, exponent: int) -> Any:
    """Small whole powers, by repeated squaring."""
    result, rest = Complex(1.0, 0.0), abs(exponent)
    while rest:
        if rest & 1:
            result = result * base
        base, rest = base * base, rest >> 1
    if exponent <= 0:
        result = _quotient(Complex(1.0, 0.0), result)
    require(abs(result.real) < 1e999 and abs(result.imag) < 1e999)
    return result
