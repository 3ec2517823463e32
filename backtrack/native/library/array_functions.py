"""NumPy's functions."""

from typing import Any

from .array_shapes import built, common_shape, empty
from .arrays import NDArray, array_of, element, elementwise, model_of, operand, shape_of, spread
from .primitives import index, is_short, refuse, require, unrolled
from .registry import implements, per_type, raw
from .scalars import (
    AND,
    MAX,
    MIN,
    OR,
    Bool,
    Int64,
    Operators,
    cast,
    combined,
    common_type,
    dtype_of,
    is_number,
    numpy,
)


def _array(value: Any) -> Any:
    return value if isinstance(value, NDArray) else array_of(value)


# Making arrays


@implements(numpy.array)
def array(source: Any, /, dtype: Any = None) -> Any:
    return array_of(source, None if dtype is None else model_of(dtype))


@implements(numpy.copy)
def copy(source: Any, /) -> Any:
    return array_of(source)


@implements(numpy.full)
@per_type
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    if isinstance(shape, (tuple, list)) and not is_short(shape):
        refuse("a shape must be an int, or a tuple whose length is known when compiling")
    given, lengths = shape if is_short(shape) else (shape,), ()
    for axis in unrolled(len(given)):
        require(not isinstance(given[axis], bool) and index(given[axis]) >= 0)
        lengths += (index(given[axis]),)  # type: ignore[assignment]
    item = cast(fill_value, dtype_of(fill_value) if dtype is None else model_of(dtype))
    return built(item._dtype, lengths, lambda cell: item)


@implements(numpy.zeros)
def zeros(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 0.0, dtype)


@implements(numpy.ones)
def ones(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 1.0, dtype)


@implements(numpy.zeros_like)
@per_type
def zeros_like(source: Any, /, dtype: Any = None) -> Any:
    source = _array(source)
    return full(source.shape, cast(0, source._dtype), dtype)


@implements(numpy.arange)
def arange(*bounds: Any) -> Any:
    for axis in unrolled(len(bounds)):
        require(type(bounds[axis]) is int or isinstance(bounds[axis], Int64))
    return array_of(range(*bounds), Int64)


# Views


@implements(numpy.diagonal)
def diagonal(source: Any, /, offset: Any = 0) -> Any:
    return _array(source).diagonal(offset)


@implements(numpy.diag)
def diag(source: Any, /, k: Any = 0) -> Any:
    return _array(source).diagonal(k)


@implements(numpy.trace)
def trace(source: Any, /, offset: Any = 0) -> Any:
    return _array(source).trace(offset)


@implements(numpy.fliplr)
def fliplr(source: Any, /) -> Any:
    return _array(source)[:, ::-1]


@implements(numpy.flipud)
def flipud(source: Any, /) -> Any:
    return _array(source)[::-1]


# Element by element


@per_type
def _paired(op: int, a: Any, b: Any) -> Any:
    if is_number(a) and is_number(b):
        return combined(op, a if isinstance(b, Operators) else cast(a, dtype_of(a)), b)
    return elementwise(op, operand(a), operand(b))


def _truth(value: Any) -> Any:
    value = operand(value)
    return array_of(value, Bool) if isinstance(value, NDArray) else cast(value, Bool)


@implements(numpy.minimum)
def minimum(a: Any, b: Any, /) -> Any:
    return _paired(MIN, a, b)


@implements(numpy.maximum)
def maximum(a: Any, b: Any, /) -> Any:
    return _paired(MAX, a, b)


@implements(numpy.logical_and)
def logical_and(a: Any, b: Any, /) -> Any:
    return _paired(AND, _truth(a), _truth(b))


@implements(numpy.logical_or)
def logical_or(a: Any, b: Any, /) -> Any:
    return _paired(OR, _truth(a), _truth(b))


@implements(numpy.logical_not)
def logical_not(value: Any, /) -> Any:
    return ~_truth(value)


@implements(numpy.absolute)
@per_type
def absolute(value: Any, /) -> Any:
    return abs(cast(value, dtype_of(value)) if is_number(value) else _array(value))


@implements(numpy.where)
def where(condition: Any, *choices: Any) -> Any:
    condition = _array(condition)
    if len(choices) == 0:
        return condition.nonzero()
    require(len(choices) == 2)
    return _either(condition, operand(choices[0]), operand(choices[1]))


@per_type
def _either(condition: Any, a: Any, b: Any) -> Any:
    dtype, shape = common_type(a, b), common_shape(condition.shape, common_shape(shape_of(a), shape_of(b)))
    test, x, y = spread(condition, shape), _all_cast(a, dtype, shape), _all_cast(b, dtype, shape)
    return built(dtype, shape, lambda cell: element(x, cell) if test._at(cell) else element(y, cell))


def _all_cast(value: Any, dtype: Any, shape: Any) -> Any:
    return array_of(value, dtype)._stretched(shape) if isinstance(value, NDArray) else cast(value, dtype)


# Searching and reducing


@implements(numpy.flatnonzero)
@raw
@per_type
def flatnonzero(source: Any, /) -> Any:
    source = _array(source)
    places, count, at = empty(Int64, (source.size,)), 0, 0
    for item in source._elements():  # without a branch, which would be hard to predict
        places.memory._set(count, Int64(at))
        count, at = count + bool(item), at + 1
    return places._view(0, (count,), (1,))


@implements(numpy.nonzero)
def nonzero(source: Any, /) -> Any:
    return _array(source).nonzero()


@implements(numpy.argwhere)
def argwhere(source: Any, /) -> Any:
    return _array(source)._argwhere()


@implements(numpy.count_nonzero)
def count_nonzero(source: Any, /) -> Any:
    found = _array(source)._nonzero()
    return found if COUNTS_IN_INTS else Int64(found)


COUNTS_IN_INTS = type(numpy.count_nonzero([])) is int


@implements(numpy.array_equal)
def array_equal(a: Any, b: Any, /) -> bool:
    a, b = _array(a), _array(b)
    return a.shape == b.shape and bool((a == b).all())


@implements(numpy.any)
def any_(source: Any, /, axis: Any = None) -> Any:
    return _array(source).any(axis)


@implements(numpy.all)
def all_(source: Any, /, axis: Any = None) -> Any:
    return _array(source).all(axis)


@implements(numpy.sum)
def sum_(source: Any, /, axis: Any = None) -> Any:
    return _array(source).sum(axis)


@implements(numpy.min, numpy.amin)
def min_(source: Any, /, axis: Any = None) -> Any:
    return _array(source).min(axis)


@implements(numpy.max, numpy.amax)
def max_(source: Any, /, axis: Any = None) -> Any:
    return _array(source).max(axis)


@implements(numpy.argmin)
def argmin(source: Any, /, axis: Any = None) -> Any:
    return _array(source).argmin(axis)


@implements(numpy.argmax)
def argmax(source: Any, /, axis: Any = None) -> Any:
    return _array(source).argmax(axis)
