"""The knight's tour: a Hamilton path on the graph of a knight's leaps.

A square is a (row, column) pair, and a solution is the tuple of squares in order.

    >>> import backtrack
    >>> tour = KnightsTour(3, 4)
    >>> print(tour.draw(backtrack.first(tour)))
     1  4  7 10
    12  9  2  5
     3  6 11  8
"""

from collections.abc import Sequence

from . import pictures
from .hamilton import HamiltonPath
from .sizes import whole

MAX_SIDE = 500


class KnightsTour(HamiltonPath):
    """Tours of a board. A closed tour counts once, whatever its start and direction.

    Args:
        start: The first square; by default, any.
        closed: The last square must be a leap from the first.
    """

    checkpoint_version = 1

    def __init__(
        self, rows: int, cols: int, start: tuple[int, int] | None = None, closed: bool = False
    ) -> None:
        self.rows = rows = whole("rows", rows, 1, MAX_SIDE)
        self.cols = cols = whole("cols", cols, 1, MAX_SIDE)
        squares = [(row, col) for row in range(rows) for col in range(cols)]
        if start is not None and (not hasattr(start, "__iter__") or tuple(start) not in squares):
            raise ValueError(f"start must be a square from (0, 0) to ({rows - 1}, {cols - 1}), not {start!r}")
        leaps = [
            ((row, col), (row + down, col + across))
            for row, col in squares
            for down, across in ((1, -2), (1, 2), (2, -1), (2, 1))
            if row + down < rows and 0 <= col + across < cols
        ]
        # Ties go to the square farthest from the centre, which leaves no corner for the end.
        squares.sort(key=lambda square: -((2 * square[0] - rows + 1) ** 2 + (2 * square[1] - cols + 1) ** 2))
        super().__init__(leaps, squares, None if start is None else tuple(start), closed)

        # Across a side of 4, every leap from the two outer lines lands on the two inner ones. So a tour
        # starts and ends outside, and leaps from inside to inside once, halfway.
        self.narrow = 4 in (rows, cols)
        self.inner = [self.narrow and square[0 if rows == 4 else 1] in (1, 2) for square in self.labels]
        if self.narrow and self.openings:
            self.openings = [] if closed else [square for square in self.openings if not self.inner[square]]
            if not self.openings:
                self.obstacle = "on a board with a side of 4, a tour starts and ends on the two outer lines"

    def candidates(self) -> list[int]:
        moves = super().candidates()
        if self.narrow and self.path and self.inner[self.path[-1]]:
            return [square for square in moves if self.inner[square] == (2 * len(self.path) == self.n)]
        return moves

    def _repr_svg_(self) -> str | None:
        return pictures.tour(self)

    def draw(self, solution: Sequence[tuple[int, int]]) -> str:
        step = {square: number for number, square in enumerate(solution, 1)}
        digits = len(str(self.n))
        return "\n".join(
            " ".join(f"{step[row, col]:>{digits}}" for col in range(self.cols)) for row in range(self.rows)
        )
