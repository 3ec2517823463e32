"""NumPy arrays of bools, ints and floats, in up to four dimensions.

An array is passed by value, as a way of looking at a block of memory. So `a[i]` and `a[:, j]` cost nothing,
and a write through one view is seen by the others.
"""

from collections.abc import Iterator
from typing import Any

from .array_reductions import Reductions
from .array_shapes import MAX_DIMENSIONS, built, cells, common_shape, size_of
from .blocks import block_of, distance, owner_of
from .primitives import address, choose, counting, index, is_short, position, refuse, require, unrolled
from .registry import models, per_type, raw
from .scalars import (
    ADD,
    AND,
    DIV,
    DTYPES,
    EQ,
    FLOAT,
    FLOORDIV,
    MOD,
    MUL,
    OR,
    SUB,
    XOR,
    Bool,
    Operators,
    cast,
    combined,
    dtype_of,
    is_number,
    numpy,
    result_type,
)


@models("numpy.ndarray", "memory extent offset shape steps writable")
class NDArray(Operators, Reductions):
    """There is a subclass for each dtype and number of dimensions. Lengths count elements, not bytes."""

    _dtype: Any

    def __init__(self, memory: Any, extent: int, offset: int, shape: Any, steps: Any, writable: bool) -> None:
        self.memory, self.extent, self.offset = memory, extent, offset
        self.shape, self.steps, self.writable = shape, steps, writable

    @staticmethod
    def variant(array: Any) -> Any:
        dtype = DTYPES.get(array.dtype.type)
        fits = dtype and 1 <= array.ndim <= MAX_DIMENSIONS and owner_of(array) is not None
        return dtype._arrays[array.ndim - 1] if dtype and fits else None

    @staticmethod
    def pack(array: Any) -> dict[str, Any]:
        owner = owner_of(array)
        block, offset = block_of(owner), distance(owner, array) // array.itemsize
        steps = tuple(stride // array.itemsize for stride in array.strides)
        writable = array.flags.writeable and block.flat.flags.writeable
        block.views[offset, array.shape, steps, writable] = array
        where = {"offset": offset, "shape": array.shape, "steps": steps}
        return {"memory": block, "extent": owner.size, "writable": writable, **where}

    @classmethod
    def unpack(cls, memory: Any, extent: int, offset: int, shape: Any, steps: Any, writable: bool) -> Any:
        if memory.flat is None:
            memory.flat = numpy.empty(extent, cls._dtype._python)
        flat, width = memory.flat, memory.flat.itemsize
        if 0 in shape:
            view = flat[:0].reshape(shape)
        else:
            view = numpy.ndarray(shape, flat.dtype, flat, offset * width, [step * width for step in steps])
        if not writable:
            view.flags.writeable = False
        return memory.views.setdefault((offset, shape, steps, writable), view)

    # Shape

    __hash__ = None  # type: ignore[assignment]

    def __len__(self) -> int:
        return self.shape[0]  # type: ignore[no-any-return]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return size_of(self.shape)

    @property
    def dtype(self) -> Any:
        refuse("the dtype of an array is not supported")

    @property
    def T(self) -> Any:
        return self._view(self.offset, self.shape[::-1], self.steps[::-1])

    def _view(self, offset: int, shape: Any, steps: Any) -> Any:
        if len(shape) == 0:
            return self.memory._get(offset)
        return self._dtype._arrays[len(shape) - 1](
            self.memory, self.extent, offset, shape, steps, self.writable
        )

    def _stretched(self, shape: Any) -> Any:
        """Broadcast: each missing axis, and each of length one, is repeated."""
        missing = len(shape) - len(self.shape)
        require(missing >= 0)
        steps: Any = (0,) * missing
        for axis in unrolled(len(self.shape)):
            same = self.shape[axis] == shape[missing + axis]
            require(same | (self.shape[axis] == 1))
            steps += (choose(same, self.steps[axis], 0),)
        return self._view(self.offset, shape, steps)

    @raw
    def _place(self, cell: Any) -> int:
        place = self.offset
        for axis in unrolled(len(cell)):
            place += cell[axis] * self.steps[axis]
        return place

    def _at(self, cell: Any) -> Any:
        return self.memory._get(self._place(cell))

    def _elements(self) -> Iterator[Any]:
        for cell in cells(self.shape):
            yield self._at(cell)

    # Indexing

    @raw
    def _located(self, key: Any) -> Any:
        """The offset, shape and steps that ints and slices pick out."""
        if isinstance(key, tuple) and not is_short(key):
            require(len(key) == len(self.shape))
            key = _first(key, len(self.shape))
        keys: Any = key if isinstance(key, tuple) else (key,)
        require(len(keys) <= len(self.shape))
        offset, shape, steps = self.offset, keys[:0], keys[:0]
        for axis in unrolled(len(keys)):
            at = keys[axis]
            if isinstance(at, slice):
                first, step, length = at._span(self.shape[axis])  # type: ignore[attr-defined]
                shape, steps = (*shape, length), (*steps, step * self.steps[axis])
            elif at is None or at is ... or isinstance(at, (NDArray, list, tuple)):
                refuse("this way of indexing an array is not supported")
            else:
                require(not isinstance(at, bool) and not isinstance(at, Bool))
                first = position(at, self.shape[axis])
            offset += first * self.steps[axis]
        return offset, shape + self.shape[len(keys) :], steps + self.steps[len(keys) :]

    def _chosen(self, key: Any) -> Any:
        """The places that a mask picks out, or an array of indices into one dimension."""
        if key._dtype is Bool and len(key.shape) == len(self.shape):
            require(key.shape == self.shape)
            return [self._place(cell) for cell in cells(self.shape) if key._at(cell)]
        if len(key.shape) > 1 or len(self.shape) > 1:
            refuse("this way of indexing an array is not supported")
        require(key._dtype._kind != FLOAT)
        return [self._place((position(at, len(self)),)) for at in key]

    @per_type
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, (NDArray, list)):
            places = self._chosen(_as_key(key))
            return built(self._dtype, (len(places),), lambda cell: self.memory._get(places[cell[0]]))
        return self._view(*self._located(key))

    @per_type
    def __setitem__(self, key: Any, value: Any) -> None:
        require(self.writable)
        if isinstance(key, (NDArray, list)):
            source = cast(value, self._dtype) if is_number(value) else array_of(value, self._dtype)
            places = self._chosen(_as_key(key))
            source = spread(source, (len(places),))
            for at, place in enumerate(places):
                self.memory._set(place, element(source, (at,)))
            return
        offset, shape, steps = self._located(key)
        if len(shape) == 0:
            self.memory._set(offset, cast(value, self._dtype))
        else:
            self._view(offset, shape, steps)._assign(value)

    @per_type
    def _assign(self, value: Any) -> None:
        """An array is copied first, since it may overlap this one."""
        require(self.writable)
        source = cast(value, self._dtype) if is_number(value) else array_of(value, self._dtype)
        source = spread(source, self.shape)
        for cell in cells(self.shape):
            self.memory._set(self._place(cell), element(source, cell))

    def fill(self, value: Any) -> None:
        self._assign(cast(value, self._dtype))

    def __iter__(self) -> Iterator[Any]:
        for at in counting(0, len(self)):
            yield self._view(self._place((at,)), self.shape[1:], self.steps[1:])

    def item(self, *key: Any) -> Any:
        require(len(key) == len(self.shape))
        return self[key].item()

    # Copies

    def _mapped(self, dtype: Any, change: Any) -> Any:
        return built(dtype, self.shape, lambda cell: change(self._at(cell)))

    def copy(self) -> Any:
        return self._mapped(self._dtype, lambda item: item)

    def _copied(self, met: Any = None) -> Any:
        """For the module `copy`, whose `deepcopy` lists the objects that it has met."""
        if met is not None:
            met.append(address(self.memory))
        return self.copy()

    def astype(self, dtype: Any) -> Any:
        return array_of(self, model_of(dtype))

    def flatten(self) -> Any:
        return self.copy()._view(0, (self.size,), (1,))

    def ravel(self) -> Any:
        """A view if the elements lie side by side in their order, else a copy."""
        for axis in unrolled(len(self.shape)):
            if self.shape[axis] != 1 and self.steps[axis] != size_of(self.shape[axis + 1 :]):
                return self.flatten()
        return self._view(self.offset, (self.size,), (1,))

    def diagonal(self, offset: Any = 0) -> Any:
        if len(self.shape) != 2:
            refuse("diagonals are supported only for arrays of two dimensions")
        corner = self[max(0, -index(offset)) :, max(0, index(offset)) :]
        shape, steps = (min(corner.shape),), (sum(self.steps),)
        return self._dtype._arrays[0](self.memory, self.extent, corner.offset, shape, steps, False)

    def trace(self, offset: Any = 0) -> Any:
        return self.diagonal(offset).sum()

    def tolist(self) -> Any:
        return [part.value if len(self.shape) == 1 else part.tolist() for part in self]

    # Arithmetic

    def _with(self, op: int, other: Any, flipped: bool = False) -> Any:
        other = operand(other)
        return elementwise(op, other, self) if flipped else elementwise(op, self, other)

    def _update(self, op: int, other: Any) -> Any:
        result = self._with(op, other)
        require(result._dtype._kind <= self._dtype._kind and len(result.shape) == len(self.shape))
        self._assign(result)
        return self

    def __iadd__(self, other: Any) -> Any:
        return self._update(ADD, other)

    def __isub__(self, other: Any) -> Any:
        return self._update(SUB, other)

    def __imul__(self, other: Any) -> Any:
        return self._update(MUL, other)

    def __itruediv__(self, other: Any) -> Any:
        return self._update(DIV, other)

    def __ifloordiv__(self, other: Any) -> Any:
        return self._update(FLOORDIV, other)

    def __imod__(self, other: Any) -> Any:
        return self._update(MOD, other)

    def __iand__(self, other: Any) -> Any:
        return self._update(AND, other)

    def __ior__(self, other: Any) -> Any:
        return self._update(OR, other)

    def __ixor__(self, other: Any) -> Any:
        return self._update(XOR, other)

    def __neg__(self) -> Any:
        require(self._dtype is not Bool)
        return self._mapped(self._dtype, lambda item: -item)

    def __abs__(self) -> Any:
        return self._mapped(self._dtype, abs)

    def __invert__(self) -> Any:
        require(self._dtype._kind != FLOAT)
        return self._mapped(self._dtype, lambda item: ~item)

    def __bool__(self) -> bool:
        require(self.size == 1)
        return bool(self.memory._get(self.offset))

    @per_type
    def __contains__(self, wanted: Any) -> bool:
        return bool(self._with(EQ, wanted).any())


for _dtype in DTYPES.values():
    _dtype._arrays = tuple(type("ndarray", (NDArray,), {"_dtype": _dtype}) for _ in range(MAX_DIMENSIONS))


def _first(items: Any, count: int) -> Any:
    """As a short tuple."""
    row: Any = ()
    for at in unrolled(count):
        row += (items[at],)
    return row


def model_of(dtype: Any) -> Any:
    """The model class for a `dtype` argument."""
    if not isinstance(dtype, type):
        refuse("a dtype must be given as a type, such as int or numpy.uint8")
    return dtype_of(dtype(0))


@per_type
def array_of(source: Any, dtype: Any = None) -> Any:
    """A new array from another, or from a flat list, tuple or range."""
    if isinstance(source, NDArray):
        return source._mapped(source._dtype if dtype is None else dtype, lambda item: item)
    require(isinstance(source, (list, tuple, range)))
    if dtype is None:
        require(len(source) > 0)
        return _like_first(source, source[0])
    return built(dtype, (len(source),), lambda cell: _entry(source[cell[0]]))


def _entry(item: Any) -> Any:
    if not is_number(item):
        refuse("an array can be made only from a flat list of numbers")
    return item


@per_type
def _like_first(source: Any, first: Any) -> Any:
    for item in source:
        require(type(item) is type(first))
    return array_of(source, dtype_of(_entry(first)))


def _as_key(key: Any) -> Any:
    return key if isinstance(key, NDArray) else array_of(key)


def operand(value: Any) -> Any:
    return value if isinstance(value, NDArray) or is_number(value) else array_of(value)


def spread(value: Any, shape: Any) -> Any:
    return value._stretched(shape) if isinstance(value, NDArray) else value


def element(value: Any, cell: Any) -> Any:
    return value._at(cell) if isinstance(value, NDArray) else value


def shape_of(value: Any) -> Any:
    return value.shape if isinstance(value, NDArray) else ()


@per_type
def elementwise(op: int, a: Any, b: Any) -> Any:
    shape = common_shape(shape_of(a), shape_of(b))
    x, y = spread(a, shape), spread(b, shape)
    if size_of(shape) == 0:  # no element will be looked at, yet the operands may not suit
        combined(op, _sample(a), _sample(b))
    return built(result_type(op, a, b), shape, lambda cell: combined(op, element(x, cell), element(y, cell)))


def _sample(value: Any) -> Any:
    return cast(1, value._dtype) if isinstance(value, NDArray) else value


from . import array_functions  # noqa: E402, F401  (it builds on this module)
