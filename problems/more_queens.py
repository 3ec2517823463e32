"""Two more ways to place queens: up to symmetry, and most constrained first.

>>> import backtrack
>>> backtrack.count(DistinctQueens(8))
12
>>> len(backtrack.first(ConstrainedQueens(200)))
200
"""

from collections.abc import Sequence

from . import pictures
from .queens import Queens
from .sizes import whole

MAX_QUEENS = 5000


class DistinctQueens(Queens):
    """One solution of each class under rotation and reflection: the least of its eight images."""

    checkpoint_version = 1

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.column_of = [0] * self.n
        self.row_of = [0] * self.n

    def candidates(self) -> list[int]:
        """Some image begins with any queen on the rim, so none may be nearer a corner than the first."""
        last, row, margin = self.n - 1, self.row, self.column_of[0]
        columns = super().candidates()
        if row == 0:
            return [column for column in columns if column <= last - column]
        if row == last:
            return [column for column in columns if margin <= column <= last - margin]
        return [column for column in columns if 0 < column < last or margin <= row <= last - margin]

    def apply(self, column: int) -> None:
        self.column_of[self.row] = column
        self.row_of[column] = self.row
        super().apply(column)

    def undo(self, column: int) -> None:
        super().undo(column)
        self.column_of[self.row] = self.row_of[column] = 0

    def is_dead_end(self) -> bool:
        return self.row == self.n and any(self.image_is_less(image) for image in range(1, 8))

    def image_is_less(self, image: int) -> bool:
        """The image's three bits say: transpose, turn upside down, mirror."""
        last = self.n - 1
        source = self.row_of if image & 4 else self.column_of
        for row in range(self.n):
            column = source[last - row if image & 2 else row]
            if image & 1:
                column = last - column
            if column != self.column_of[row]:
                return column < self.column_of[row]
        return False


class ConstrainedQueens:
    """Queens for large boards: fill the row or column with the fewest safe squares next.

    Lines 0 to n - 1 are the rows, and n to 2n - 1 the columns. A move is a square, row * n + column.
    A solution is the tuple of columns, as for `Queens`.
    """

    checkpoint_version = 1
    scratch = ("counted", "agreed", "safe", "columns", "sums", "differences")

    def __init__(self, n: int) -> None:
        from random import Random

        self.n = n = whole("n", n, 0, MAX_QUEENS)
        self.order = Random(n).sample(range(n), n)  # regular orders build patterns that cannot be finished
        self.column_of = [-1] * n
        self.path: list[int] = []

        # The counts cost O(n) a queen, so they catch up with the path only when moves are asked for.
        self.counted: list[int] = []
        self.agreed = 0  # how many queens `counted` and `path` begin with alike
        self.safe = [n] * (2 * n)  # each line's safe squares, plus n + 1 once it has its queen
        self.columns = [True] * n  # these three are true while they hold no queen
        self.sums = [True] * (2 * n)
        self.differences = [True] * (2 * n)

    def candidates(self) -> list[int]:
        self.catch_up()
        n, line = self.n, self.safe.index(min(self.safe))
        if line < n:
            return [line * n + column for column in self.order if self.is_safe(line, column)]
        return [r * n + line - n for r in self.order if self.column_of[r] < 0 and self.is_safe(r, line - n)]

    def apply(self, square: int) -> None:
        self.column_of[square // self.n] = square % self.n
        self.path.append(square)

    def undo(self, square: int) -> None:
        self.column_of[square // self.n] = -1
        self.path.pop()
        self.agreed = min(self.agreed, len(self.path))

    def is_complete(self) -> bool:
        return len(self.path) == self.n

    def snapshot(self) -> tuple[int, ...]:
        return tuple(self.column_of)

    def _repr_svg_(self, path: Sequence[int] | None = None) -> str | None:
        return pictures.scattered_queens(self.column_of, path)

    def draw(self, solution: tuple[int, ...]) -> str:
        return Queens(self.n).draw(solution)

    def catch_up(self) -> None:
        while len(self.counted) > self.agreed:
            row, column = divmod(self.counted.pop(), self.n)
            self.mark(row, column, True)
            self.attack(row, column, 1)
        for square in self.path[self.agreed :]:
            row, column = divmod(square, self.n)
            self.attack(row, column, -1)
            self.mark(row, column, False)
            self.counted.append(square)
        self.agreed = len(self.path)

    def is_safe(self, row: int, column: int) -> bool:
        return self.columns[column] and self.sums[row + column] and self.differences[row - column + self.n]

    def mark(self, row: int, column: int, free: bool) -> None:
        self.columns[column] = self.sums[row + column] = self.differences[row - column + self.n] = free

    def attack(self, row: int, column: int, change: int) -> None:
        """Count the squares that this queen alone attacks out of their lines (-1), or back in (1)."""
        n, safe = self.n, self.safe
        for other in range(n):
            if self.is_safe(row, other):
                safe[n + other] += change
            if safe[other] <= n and other != row:
                for hit in (column, column + other - row, column - other + row):
                    if 0 <= hit < n and self.is_safe(other, hit):
                        safe[other] += change
                        safe[n + hit] += change
        safe[row] -= change * (n + 1)
        safe[n + column] -= change * (n + 1)
