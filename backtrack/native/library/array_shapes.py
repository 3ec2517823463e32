"""The shapes of arrays, and new arrays of a given shape."""

from collections.abc import Iterator
from typing import Any

from .primitives import choose, counting, index, refuse, unrolled
from .registry import per_type
from .scalars import cast

MAX_DIMENSIONS = 4


def size_of(shape: Any) -> int:
    size = 1
    for axis in unrolled(len(shape)):
        size *= shape[axis]
    return index(size)


def cells(shape: Any) -> Iterator[Any]:
    """Every index, in row-major order."""
    if len(shape) == 0:
        yield ()
    else:
        for at in counting(0, shape[0]):
            for rest in cells(shape[1:]):
                yield (at, *rest)


def common_shape(a: Any, b: Any) -> Any:
    """What two shapes broadcast to, if they do."""
    if len(a) < len(b):
        return common_shape(b, a)
    shape = a[: len(a) - len(b)]
    for axis in unrolled(len(b)):
        ours = a[len(a) - len(b) + axis]
        shape += (choose(ours == 1, b[axis], ours),)
    return shape


def empty(dtype: Any, shape: Any) -> Any:
    """A new array, whose elements the caller will set."""
    if not 1 <= len(shape) <= MAX_DIMENSIONS:
        refuse("arrays must have one to four dimensions")
    steps: Any = ()
    for axis in unrolled(len(shape)):
        steps += (size_of(shape[axis + 1 :]),)
    size = size_of(shape)
    return dtype._arrays[len(shape) - 1](dtype._memory(size), size, 0, shape, steps, True)


@per_type
def built(dtype: Any, shape: Any, item_at: Any) -> Any:
    made = empty(dtype, shape)
    for cell in cells(shape):
        made.memory._set(made._place(cell), cast(item_at(cell), dtype))
    return made
