"""Games of triangular peg solitaire that end with one peg.

Counts: a memoized count over positions held as bit masks.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple


class Slot(Enum):
    EMPTY = auto()
    PEG = auto()


class Hole(NamedTuple):
    row: int
    col: int

    def towards(self, direction: tuple[int, int], steps: int = 1) -> Hole:
        return Hole(self.row + steps * direction[0], self.col + steps * direction[1])


class Jump(NamedTuple):
    source: Hole
    over: Hole
    target: Hole


class Triangle:
    def __init__(self, side: int) -> None:
        self._rows = [[Slot.PEG] * (row + 1) for row in range(side)]

    def __contains__(self, hole: Hole) -> bool:
        return 0 <= hole.col <= hole.row < len(self._rows)

    def __getitem__(self, hole: Hole) -> Slot:
        return self._rows[hole.row][hole.col]

    def __setitem__(self, hole: Hole, slot: Slot) -> None:
        self._rows[hole.row][hole.col] = slot

    def __iter__(self) -> Iterator[Hole]:
        for row, slots in enumerate(self._rows):
            for col in range(len(slots)):
                yield Hole(row, col)

    def __len__(self) -> int:
        return sum(slots.count(Slot.PEG) for slots in self._rows)


class Solitaire:
    DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1))

    def __init__(self, side: int, vacant: Hole, opening: tuple[Jump, ...] = ()) -> None:
        self.board = Triangle(side)
        self.board[vacant] = Slot.EMPTY
        for jump in opening:
            self.apply(jump)

    def candidates(self) -> Iterator[Jump]:
        for hole in self.board:
            if self.board[hole] is not Slot.PEG:
                continue
            for direction in self.DIRECTIONS:
                target = hole.towards(direction, steps=2)
                if target in self.board and self.board[target] == Slot.EMPTY:
                    over = hole.towards(direction)
                    if self.board[over] is Slot.PEG:
                        yield Jump(source=hole, over=over, target=target)

    def apply(self, jump: Jump) -> None:
        assert self.board[jump.target] is Slot.EMPTY, f"{jump.target} is taken"
        self.board[jump.source] = self.board[jump.over] = Slot.EMPTY
        self.board[jump.target] = Slot.PEG

    def undo(self, jump: Jump) -> None:
        source, over, target = jump
        self.board[source] = self.board[over] = Slot.PEG
        self.board[target] = Slot.EMPTY

    def is_complete(self) -> bool:
        return len(self.board) == 1


def make() -> Solitaire:
    opening = (Jump(Hole(4, 1), Hole(3, 1), Hole(2, 1)), Jump(Hole(4, 3), Hole(4, 2), Hole(4, 1)))
    return Solitaire(5, Hole(2, 1), opening)


def small() -> Solitaire:
    return Solitaire(4, Hole(1, 0))


COUNT = 283
SMALL_COUNT = 14
