"""Candidates that are rising ints below 64, kept as the bits of one word. `lower/moves.py` says when."""

from collections.abc import Iterator
from typing import Any

from .primitives import collect, foreign
from .registry import models, raw


@models(None)
class Collector:
    def __init__(self) -> None:
        self.mask = 0

    def append(self, move: Any) -> None:
        collect(self, move)

    def moves(self) -> Any:
        return Moves(self.mask)


@models(None, "mask")
class Moves:
    def __init__(self, mask: int) -> None:
        self.mask = mask

    def __bool__(self) -> bool:
        return self.mask != 0

    def __len__(self) -> Any:
        return foreign("llvm.ctpop", int, self.mask)

    @raw
    def __iter__(self) -> Iterator[int]:
        rest = self.mask
        while rest:
            yield foreign("llvm.cttz", int, rest, True)
            rest &= rest - 1

    def __getitem__(self, at: Any) -> Any:
        return list(self)[at]
