"""n queens: put one in each row of an n x n board so that none attacks another.

A move is the column for the next row, and a solution is the tuple of columns. The squares of a rising
diagonal share row + column; those of a falling diagonal share row - column.

    >>> import backtrack
    >>> backtrack.first(Queens(4))
    (1, 3, 0, 2)
"""

from collections.abc import Sequence

from . import pictures


class Queens:
    """The textbook n-queens search, row by row."""

    checkpoint_version = 1

    def __init__(self, n: int) -> None:
        if isinstance(n, bool) or not hasattr(n, "__index__") or not 0 <= n <= 100_000:
            raise ValueError(f"n must be a whole number from 0 to 100,000, not {n!r}")
        self.n = n = int(n)
        self.row = 0
        self.columns = [False] * n
        self.sums = [False] * (2 * n - 1)
        self.differences = [False] * (2 * n - 1)

    def candidates(self) -> list[int]:
        n, row = self.n, self.row
        return [
            column
            for column in range(n)
            if not self.columns[column]
            and not self.sums[row + column]
            and not self.differences[row - column + n - 1]
        ]

    def apply(self, column: int) -> None:
        self.mark(column, True)
        self.row += 1

    def undo(self, column: int) -> None:
        self.row -= 1
        self.mark(column, False)

    def is_complete(self) -> bool:
        return self.row == self.n

    def mark(self, column: int, taken: bool) -> None:
        self.columns[column] = taken
        self.sums[self.row + column] = taken
        self.differences[self.row - column + self.n - 1] = taken

    def _repr_svg_(self, path: Sequence[int] | None = None) -> str | None:
        return pictures.queens(self, path)

    def draw(self, solution: tuple[int, ...]) -> str:
        return "\n".join(". " * column + "Q" + " ." * (self.n - 1 - column) for column in solution)
