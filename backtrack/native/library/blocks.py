"""The memory behind NumPy arrays. All views of one array share one block, here as in NumPy."""

from typing import Any
from weakref import WeakValueDictionary

from .primitives import buffer, low_word, reinterpret, require
from .registry import Buffer, Stored, models
from .scalars import BOOL, DTYPES, FLOAT, UNSIGNED, UInt64, numpy

_INFINITY = 0x7FF << 52


class Block:
    """Python's side of a block.

    Attributes:
        flat: Its elements in the order of their addresses.
        views: The arrays that look at it, by their offset, shape and steps, so that each stays one object.
    """

    def __init__(self, flat: Any = None) -> None:
        self.flat = flat
        self.views: WeakValueDictionary[Any, Any] = WeakValueDictionary()


_blocks: WeakValueDictionary[int, Block] = WeakValueDictionary()


def owner_of(array: Any) -> Any:
    """The array that owns the memory; None if that is not one, or if the elements do not line up with its."""
    owner = array
    while type(owner.base) is numpy.ndarray:
        owner = owner.base
    is_plain = (
        owner.flags.owndata and owner.base is None and array.dtype.isnative and array.dtype == owner.dtype
    )
    lengths = *array.strides, distance(owner, array)
    return owner if is_plain and not any(length % array.itemsize for length in lengths) else None


def distance(owner: Any, array: Any) -> int:
    """The bytes from one's first element to the other's."""
    return int(array.__array_interface__["data"][0] - owner.__array_interface__["data"][0])


def block_of(owner: Any) -> Block:
    return _blocks.setdefault(id(owner), Block(owner.ravel(order="K")))


@models(Block)
class Memory:
    """There is a subclass for each dtype. Floats of every width are kept as doubles."""

    _dtype: Any
    _storage: Any

    def __init__(self, count: int) -> None:
        self.items = buffer(count, self, self._storage)

    @staticmethod
    def variant(block: Block) -> Any:
        return DTYPES[block.flat.dtype.type]._memory

    @classmethod
    def pack(cls, block: Block) -> dict[str, Any]:
        with numpy.errstate(invalid="ignore"):  # numpy.empty may have left signalling NaNs
            values = block.flat.astype("d") if cls._dtype._kind == FLOAT else block.flat
        return {"items": cls._storage(memoryview(values))}

    blank = Block

    @classmethod
    def fill(cls, block: Block, items: Stored) -> None:
        if block.flat.flags.writeable:
            stored = "d" if cls._dtype._kind == FLOAT else block.flat.dtype
            block.flat[:] = numpy.frombuffer(items.raw(block.flat.size), stored)

    @staticmethod
    def fingerprint(block: Block) -> Any:
        return block.flat.tobytes()

    def _get(self, at: int) -> Any:
        dtype, stored = self._dtype, self.items[at]
        if dtype._kind == FLOAT:
            require(reinterpret(stored) & (1 << 63) - 1 <= _INFINITY)  # not NaN
        return dtype(
            stored != 0 if dtype._kind == BOOL else stored & dtype._high if dtype is UInt64 else stored
        )

    def _set(self, at: int, scalar: Any) -> None:
        self.items[at] = low_word(scalar.value) if self._dtype is UInt64 else scalar.value


for _dtype in DTYPES.values():
    _letter = "d" if _dtype._kind == FLOAT else {8: "b", 16: "h", 32: "i", 64: "q"}[_dtype._bits]
    _letter = _letter.upper() if _dtype._kind <= UNSIGNED else _letter
    _storage = type("Elements", (Buffer,), {"storage": _letter, "pooled": False})
    _dtype._memory = type("Memory", (Memory,), {"_dtype": _dtype, "_storage": _storage})
