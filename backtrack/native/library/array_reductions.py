"""The methods that sum up an array, or search it."""

from typing import Any

from .array_shapes import built, cells, empty
from .primitives import choose, refuse, require, unrolled
from .registry import raw
from .scalars import FLOAT, MAX, MIN, UNSIGNED, Bool, Int64, UInt64, cast, combined


class Reductions:
    def _reduced(self: Any, axis: Any, dtype: Any, reduce: Any) -> Any:
        if axis is None:
            return reduce(self)
        if len(self.shape) > 2:
            refuse("`axis` is supported only for arrays of one or two dimensions")
        require(type(axis) is int and -len(self.shape) <= axis < len(self.shape))
        if len(self.shape) == 1:
            return reduce(self)
        rows = choose(axis & 1, self, self.T)
        require(len(rows) > 0)
        return built(dtype, (len(rows),), lambda cell: reduce(rows[cell[0]]))

    @raw
    def _nonzero(self: Any) -> int:
        found = 0
        for item in self._elements():
            found += bool(item)
        return found

    def any(self: Any, axis: Any = None) -> Any:
        return self._reduced(axis, Bool, lambda part: Bool(part._nonzero() > 0))

    def all(self: Any, axis: Any = None) -> Any:
        return self._reduced(axis, Bool, lambda part: Bool(part._nonzero() == part.size))

    def sum(self: Any, axis: Any = None) -> Any:
        if self._dtype._kind == FLOAT:
            refuse("the sum of an array of floats is not supported, since its rounding depends on the layout")
        dtype = UInt64 if self._dtype._kind == UNSIGNED else Int64
        return self._reduced(axis, dtype, lambda part: cast(sum(x.value for x in part._elements()), dtype))

    def _extreme(self: Any, op: int) -> Any:
        require(self.size > 0)
        best = self.memory._get(self.offset)
        for item in self._elements():
            best = combined(op, best, item)
        return best

    def min(self: Any, axis: Any = None) -> Any:
        return self._reduced(axis, self._dtype, lambda part: part._extreme(MIN))

    def max(self: Any, axis: Any = None) -> Any:
        return self._reduced(axis, self._dtype, lambda part: part._extreme(MAX))

    def _where_is(self: Any, op: int) -> Any:
        best = self._extreme(op)
        return Int64(next(at for at, item in enumerate(self._elements()) if item == best))

    def argmin(self: Any, axis: Any = None) -> Any:
        return self._reduced(axis, Int64, lambda part: part._where_is(MIN))

    def argmax(self: Any, axis: Any = None) -> Any:
        return self._reduced(axis, Int64, lambda part: part._where_is(MAX))

    def nonzero(self: Any) -> Any:
        found = self._argwhere()
        columns: Any = ()
        for axis in unrolled(len(self.shape)):
            columns += (found[:, axis],)
        return columns

    @raw
    def _argwhere(self: Any) -> Any:
        found, at = empty(Int64, (self._nonzero(), len(self.shape))), 0
        for cell in cells(self.shape):
            if self._at(cell):
                for axis in unrolled(len(cell)):
                    found.memory._set(at + axis, Int64(cell[axis]))
                at += len(cell)
        return found
