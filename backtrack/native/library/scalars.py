"""NumPy's scalars, and its rules for the type of a result.

Each dtype has a model class whose one field, `value`, is a Python bool, int or float within the dtype's
range. Wherever NumPy would wrap round, warn or raise, the node is left to Python.
"""

import sys
from typing import Any

from .primitives import index, refuse, reinterpret, require, shift_right
from .registry import implements, models, per_type, raw

numpy: Any = sys.modules["numpy"]
"""The user's program has imported it, or this module would not be needed."""

IS_SUPPORTED = int(numpy.__version__.partition(".")[0]) >= 2
"""Before NumPy 2, the type of a result depended on the values."""

BOOL, UNSIGNED, SIGNED, FLOAT = range(4)
EQ, NE, LT, LE, GT, GE, AND, OR, XOR, ADD, MUL, MIN, MAX, SUB, DIV, FLOORDIV, MOD, POW, LEFT, RIGHT = range(
    20
)
"""Operations: first the comparisons, then those that bools have, then the rest."""


class Operators:
    """Python's operators, for scalars and arrays. `_with(op, other, flipped)` does the work."""

    def _with(self, op: int, other: Any, flipped: bool = False) -> Any:
        raise NotImplementedError

    def __eq__(self, other: Any) -> Any:
        return self._with(EQ, other)

    def __ne__(self, other: Any) -> Any:
        return self._with(NE, other)

    def __lt__(self, other: Any) -> Any:
        return self._with(LT, other)

    def __le__(self, other: Any) -> Any:
        return self._with(LE, other)

    def __gt__(self, other: Any) -> Any:
        return self._with(GT, other)

    def __ge__(self, other: Any) -> Any:
        return self._with(GE, other)

    def __and__(self, other: Any) -> Any:
        return self._with(AND, other)

    __rand__ = __and__

    def __or__(self, other: Any) -> Any:
        return self._with(OR, other)

    __ror__ = __or__

    def __xor__(self, other: Any) -> Any:
        return self._with(XOR, other)

    __rxor__ = __xor__

    def __add__(self, other: Any) -> Any:
        return self._with(ADD, other)

    __radd__ = __add__

    def __mul__(self, other: Any) -> Any:
        return self._with(MUL, other)

    __rmul__ = __mul__

    def __sub__(self, other: Any) -> Any:
        return self._with(SUB, other)

    def __rsub__(self, other: Any) -> Any:
        return self._with(SUB, other, True)

    def __truediv__(self, other: Any) -> Any:
        return self._with(DIV, other)

    def __rtruediv__(self, other: Any) -> Any:
        return self._with(DIV, other, True)

    def __floordiv__(self, other: Any) -> Any:
        return self._with(FLOORDIV, other)

    def __rfloordiv__(self, other: Any) -> Any:
        return self._with(FLOORDIV, other, True)

    def __mod__(self, other: Any) -> Any:
        return self._with(MOD, other)

    def __rmod__(self, other: Any) -> Any:
        return self._with(MOD, other, True)

    def __pow__(self, other: Any) -> Any:
        return self._with(POW, other)

    def __rpow__(self, other: Any) -> Any:
        return self._with(POW, other, True)

    def __lshift__(self, other: Any) -> Any:
        return self._with(LEFT, other)

    def __rlshift__(self, other: Any) -> Any:
        return self._with(LEFT, other, True)

    def __rshift__(self, other: Any) -> Any:
        return self._with(RIGHT, other)

    def __rrshift__(self, other: Any) -> Any:
        return self._with(RIGHT, other, True)


class Scalar(Operators):
    _kind: int
    _bits: int
    _low: Any
    _high: Any
    _dtype: Any
    """The model class itself. Arrays have that of their elements."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @staticmethod
    def pack(scalar: Any) -> dict[str, Any]:
        return {"value": scalar.item()}

    def _with(self, op: int, other: Any, flipped: bool = False) -> Any:
        if isinstance(other, Operators) and not isinstance(other, Scalar):
            return NotImplemented
        if op <= NE and (other is None or isinstance(other, str)):
            return op == NE
        require(is_number(other))
        return combined(op, other, self) if flipped else combined(op, self, other)

    def _copied(self, met: Any = None) -> Any:
        return self

    def __bool__(self) -> bool:
        return bool(self.value)

    def __int__(self) -> Any:
        return int(self.value)

    def __float__(self) -> float:
        return float(self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __str__(self) -> str:
        require(self._kind != FLOAT or self._bits == 64)
        return str(self.value)

    def __format__(self, spec: str) -> str:
        require(self._kind != FLOAT or self._bits == 64)
        return format(self.value, spec)

    def item(self) -> Any:
        return self.value

    tolist = item

    def __round__(self) -> Any:
        require(self._kind != BOOL)
        return round(self.value)

    def __neg__(self) -> Any:
        require(self._kind != BOOL)
        return cast(-self.value, self._dtype)

    def __pos__(self) -> Any:
        require(self._kind != BOOL)
        return self

    def __abs__(self) -> Any:
        return cast(abs(self.value), self._dtype)

    def __invert__(self) -> Any:
        require(self._kind != FLOAT)
        if self._kind == BOOL:
            return self._dtype(not self.value)
        return self._dtype(self.value ^ (self._high if self._kind == UNSIGNED else -1))


class Integer(Scalar):
    def __index__(self) -> Any:
        return self.value

    def bit_count(self) -> Any:
        return self.value.bit_count()


DTYPES: dict[Any, Any] = {}
"""The model of each of NumPy's scalar types."""


def _model(name: str, kind: int, bits: int) -> Any:
    theirs = getattr(numpy, name)
    info = numpy.finfo(theirs) if kind == FLOAT else numpy.iinfo("u1" if kind == BOOL else theirs)
    number = float if kind == FLOAT else int
    cls: Any = type(
        name, (Integer if kind in (SIGNED, UNSIGNED) else Scalar,), {"_kind": kind, "_bits": bits}
    )
    cls._dtype, cls._low, cls._high = cls, number(info.min), number(info.max)
    cls.unpack = staticmethod(lambda value: theirs(value))
    if IS_SUPPORTED:
        DTYPES[theirs] = cls
        implements(theirs)(lambda value=0, /, *, _dtype=cls: cast(value, _dtype))
    return models(theirs if IS_SUPPORTED else None, "value")(cls)


Bool = _model("bool_", BOOL, 8)
UINTS = tuple(_model(f"uint{bits}", UNSIGNED, bits) for bits in (8, 16, 32, 64))
INTS = tuple(_model(f"int{bits}", SIGNED, bits) for bits in (8, 16, 32, 64))
FLOATS = tuple(_model(f"float{bits}", FLOAT, bits) for bits in (16, 32, 64))
Int64, UInt64, Float64 = INTS[-1], UINTS[-1], FLOATS[-1]


@per_type
def is_number(value: Any) -> bool:
    return type(value) is int or type(value) is bool or type(value) is float or isinstance(value, Scalar)


def plain(number: Any) -> Any:
    return number.value if isinstance(number, Scalar) else number


def dtype_of(value: Any) -> Any:
    """The model class that NumPy would choose for a number, or for an array's elements."""
    if isinstance(value, Operators):
        return value._dtype  # type: ignore[attr-defined]
    require(is_number(value))
    return Bool if type(value) is bool else Int64 if type(value) is int else Float64


def common_type(a: Any, b: Any) -> Any:
    """The dtype in which two operands meet. A Python number takes that of the other, if its kind allows."""
    x, y = dtype_of(a), dtype_of(b)
    if not isinstance(b, Operators) and (x._kind >= y._kind or x._kind == UNSIGNED and y._kind == SIGNED):
        return x
    if not isinstance(a, Operators) and (y._kind >= x._kind or y._kind == UNSIGNED and x._kind == SIGNED):
        return y
    return _promoted(x, y) if x._kind >= y._kind else _promoted(y, x)


def _promoted(x: Any, y: Any) -> Any:
    """The least dtype that holds both. The second is of the same kind or a lower one."""
    if y._kind == BOOL or x._bits > y._bits:
        return x
    if x._kind == y._kind:
        return y
    if y._bits == 64 or x._kind == FLOAT and y._bits == 32:
        return Float64
    return FLOATS[y._bits // 16] if x._kind == FLOAT else INTS[y._bits // 16 + 1]


def result_type(op: int, a: Any, b: Any) -> Any:
    dtype = common_type(a, b)
    return Bool if op <= GE else Float64 if op == DIV and dtype._kind != FLOAT else dtype


@per_type
def cast(number: Any, dtype: Any) -> Any:
    """A number of Python's or NumPy's as a scalar of this dtype."""
    if isinstance(number, dtype):
        return number
    require(is_number(number))
    value = plain(number)
    if dtype._kind == BOOL:
        return dtype(bool(value))
    if dtype._kind != FLOAT:
        value = int(value)
        require(dtype._low <= value <= dtype._high)
        return dtype(value & dtype._high if dtype is UInt64 else index(value))
    if dtype._bits == 64:
        return dtype(float(value))
    require(type(value) is float or abs(value) <= 1 << 53)
    return dtype(_rounded(float(value), dtype))


@raw
def _rounded(value: float, dtype: Any) -> Any:
    """The nearest float32 or float16, ties to even."""
    dropped, least = (29, 2.0**-126) if dtype._bits == 32 else (42, 2.0**-14)
    require(least <= abs(value) <= dtype._high or value == 0 or abs(value) == 1e999)
    word = reinterpret(value)
    return reinterpret(word + (1 << dropped - 1) - 1 + (shift_right(word, dropped) & 1) & -1 << dropped)


@per_type
def combined(op: int, a: Any, b: Any) -> Any:
    """An operation on two numbers, of which at least one is NumPy's."""
    dtype = common_type(a, b)
    if op <= GE and dtype_of(a)._kind != FLOAT and dtype_of(b)._kind != FLOAT:
        if dtype_of(a) is Bool or dtype_of(b) is Bool:  # only then must a Python int fit
            a, b = cast(a, dtype), cast(b, dtype)
        return Bool(_compared(op, plain(a), plain(b)))
    x, y = cast(a, dtype).value, cast(b, dtype).value
    if op <= GE:
        require(op != EQ or x != y or plain(a) == plain(b))  # sets take equal values to have equal hashes
        return Bool(_compared(op, x, y))
    require(op < DIV or op > MOD or y != 0)
    if op == DIV or dtype._kind == FLOAT:
        return cast(_on_floats(op, float(x), float(y), dtype._bits), result_type(op, a, b))
    require(dtype._kind != BOOL or op < SUB)
    return cast(_on_integers(op, x, y, dtype._bits), dtype)


def _compared(op: int, x: Any, y: Any) -> Any:
    if op <= NE:
        return x == y if op == EQ else x != y
    return x < y if op == LT else x <= y if op == LE else x > y if op == GT else x >= y


def _on_either(op: int, x: Any, y: Any) -> Any:
    if op == MIN or op == MAX:
        require(type(x) is not float or x != 0 or y != 0 or reinterpret(x) == reinterpret(y))
        return min(x, y) if op == MIN else max(x, y)
    if op < DIV:
        return x + y if op == ADD else x * y if op == MUL else x - y
    return x // y if op == FLOORDIV else x % y


def _on_integers(op: int, x: Any, y: Any, bits: int) -> Any:
    if op <= XOR:
        return x & y if op == AND else x | y if op == OR else x ^ y
    if op < POW:
        return _on_either(op, x, y)
    require(0 <= y < bits)
    return x**y if op == POW else x << y if op == LEFT else x >> y


def _on_floats(op: int, x: float, y: float, bits: int) -> Any:
    if op == POW:
        refuse("** on NumPy's floats is not supported")
    require(ADD <= op <= DIV or bits == 64 and DIV < op < POW)
    result = x / y if op == DIV else _on_either(op, x, y)
    require(abs(result) < 1e999 or abs(x) == 1e999 or abs(y) == 1e999)
    return result
