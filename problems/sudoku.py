"""Sudoku: fill the grid so that every row, column and box holds each digit once.

Rows, columns and boxes are units. A set of digits is an int, in which bit d stands for the d-th digit.
A move is a cell and a digit, as cell * 32 + d. A solution is the tuple of rows.

    >>> import backtrack
    >>> backtrack.all_solutions(Sudoku("1... ..2. .3.. ...4"))
    [((1, 2, 4, 3), (3, 4, 2, 1), (4, 3, 1, 2), (2, 1, 3, 4))]

The search asks whichever question has the fewest answers: which digit goes in this cell, or where in this
unit does this digit go.
"""

from collections.abc import Sequence
from functools import cache

from . import pictures
from .formats.sudoku import Grid, parse_one

EMPTY = -1


class Sudoku:
    """One puzzle, from 4x4 to 25x25, as text in any layout that `read_sudokus` takes, or as rows of ints.

    Attributes:
        obstacle: Names two givens that clash, if any do.
    """

    checkpoint_version = 1

    def __init__(self, text: str | Sequence[Sequence[int | None]] | Grid) -> None:
        grid = text if isinstance(text, Grid) else parse_one(text)
        self.symbols, self.lowest, self.box_width = grid.symbols, grid.lowest, grid.box_width
        self.n = n = len(grid.symbols)
        self.units = _units(n, grid.box_width)
        self.givens = grid.digits
        self.digits = list(grid.digits)
        self.missing = [(1 << n) - 1] * (3 * n)  # the digits that each unit still needs
        self.obstacle: str | None = None
        self.empty = [cell for cell, digit in enumerate(self.digits) if digit == EMPTY]
        for cell, digit in enumerate(self.digits):
            if digit != EMPTY:
                if not self.fitting(cell) >> digit & 1:
                    self.obstacle = self.describe_clash(cell)
                    break
                self.toggle(cell, digit)
        self.hopeless = self.obstacle is not None
        self.places: list[int] = []  # where in `empty` each filled cell stood

    def candidates(self) -> list[int]:
        best, fewest = 0, self.n + 1
        for cell in self.empty:
            count = self.fitting(cell).bit_count()
            if count < fewest:
                best, fewest = cell, count
                if count <= 1:
                    break
        if fewest > 1:
            unit, digits = self.scarcest(fewest)
            if digits:
                digit = digits.bit_length() - 1
                return [
                    cell * 32 + digit
                    for cell in self.empty
                    if unit in self.units[cell] and self.fitting(cell) >> digit & 1
                ]
            best = max(self.empty, key=self.urgency)
        digits = self.fitting(best)
        return [best * 32 + digit for digit in range(self.n) if digits >> digit & 1]

    def apply(self, move: int) -> None:
        cell, digit = move >> 5, move & 31
        self.digits[cell] = digit
        self.toggle(cell, digit)
        self.places.append(self.empty.index(cell))
        self.empty.pop(self.places[-1])

    def undo(self, move: int) -> None:
        cell, digit = move >> 5, move & 31
        self.empty.insert(self.places.pop(), cell)
        self.toggle(cell, digit)
        self.digits[cell] = EMPTY

    def is_complete(self) -> bool:
        return not self.empty

    def is_dead_end(self) -> bool:
        return self.hopeless

    def snapshot(self) -> tuple[tuple[int, ...], ...]:
        n, values = self.n, [digit + self.lowest for digit in self.digits]
        return tuple([tuple(values[start : start + n]) for start in range(0, n * n, n)])

    def _repr_svg_(self, path: Sequence[int] | None = None) -> str:
        return pictures.sudoku(self, path)

    def draw(self, solution: Sequence[Sequence[int]]) -> str:
        size, across = max(map(len, self.symbols)), self.box_width
        lines: list[str] = []
        for number, row in enumerate(solution):
            marks = [self.symbols[value - self.lowest].rjust(size) for value in row]
            boxes = [" ".join(marks[start : start + across]) for start in range(0, self.n, across)]
            if number and number % (self.n // across) == 0:
                lines.append("-+-".join("-" * len(box) for box in boxes))
            lines.append(" | ".join(boxes))
        return "\n".join(lines)

    def fitting(self, cell: int) -> int:
        row, column, box = self.units[cell]
        return self.missing[row] & self.missing[column] & self.missing[box]

    def urgency(self, cell: int) -> int:
        """Few digits come first, and then empty units, where a guess tells most."""
        room = sum(self.missing[unit].bit_count() for unit in self.units[cell])
        return room - 100 * self.fitting(cell).bit_count()

    def toggle(self, cell: int, digit: int) -> None:
        for unit in self.units[cell]:
            self.missing[unit] ^= 1 << digit

    def scarcest(self, fewest: int) -> tuple[int, int]:
        """A unit and the digits that have at most one place in it, or else two; no digits if none has."""
        once, twice, thrice = [0] * (3 * self.n), [0] * (3 * self.n), [0] * (3 * self.n)
        for cell in self.empty:
            digits = self.fitting(cell)
            for unit in self.units[cell]:
                if fewest > 2:
                    thrice[unit] |= twice[unit] & digits
                twice[unit] |= once[unit] & digits
                once[unit] |= digits
        for places, more in enumerate((once, twice, thrice)):
            for unit in range(3 * self.n):
                if places < fewest and self.missing[unit] & ~more[unit]:
                    return unit, self.missing[unit] & ~more[unit]
        return 0, 0

    def describe_clash(self, cell: int) -> str:
        n, digit = self.n, self.digits[cell]
        other, kind = next(
            (other, kind)
            for kind in range(3)
            for other in range(cell)
            if self.digits[other] == digit and self.units[other][kind] == self.units[cell][kind]
        )
        where = " and ".join(f"row {given // n + 1}, column {given % n + 1}" for given in (other, cell))
        return (
            f"givens clash: {self.symbols[digit]} is twice in a {('row', 'column', 'box')[kind]}, at {where}"
        )


@cache
def _units(n: int, box_width: int) -> tuple[tuple[int, int, int], ...]:
    """The row, column and box of each cell, numbered from 0, n and 2n."""
    height = n // box_width
    return tuple(
        (row, n + column, 2 * n + row // height * height + column // box_width)
        for row in range(n)
        for column in range(n)
    )
