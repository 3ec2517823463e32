r"""Das Haus vom Nikolaus: draw every edge once without lifting the pen.

      4         A corner is a row of the adjacency matrix, in which 1 marks an edge not yet drawn.
     / \        A move is the corner to draw to. A solution is the tuple of corners visited.
    2---3
    | X |       >>> import backtrack
    0---1       >>> backtrack.first(Nikolaus(start=0))
                (0, 1, 2, 0, 3, 2, 4, 3, 1)
"""

from collections.abc import Sequence

from . import pictures

HOUSE = (
    (0, 1, 1, 1, 0),
    (1, 0, 1, 1, 0),
    (1, 1, 0, 1, 1),
    (1, 1, 1, 0, 1),
    (0, 0, 1, 1, 0),
)


class Nikolaus:
    """Trails through every edge of a graph given as a symmetric 0/1 matrix.

    With `start=None` the first move puts the pen down on any corner.
    """

    checkpoint_version = 1

    def __init__(self, start: int | None = None, matrix: Sequence[Sequence[int]] = HOUSE) -> None:
        self.matrix = _checked(matrix)
        self.n = len(self.matrix)
        if start is not None and start not in range(self.n):
            raise ValueError(f"start must be None or a corner from 0 to {self.n - 1}, not {start!r}")
        self.edges = sum(sum(row[i:]) for i, row in enumerate(self.matrix))
        self.trail = [] if start is None else [int(start)]

    def candidates(self) -> list[int]:
        if not self.trail:
            return list(range(self.n))
        row = self.matrix[self.trail[-1]]
        return [corner for corner in range(self.n) if row[corner]]

    def apply(self, corner: int) -> None:
        if self.trail:
            here = self.trail[-1]
            self.matrix[here][corner] = self.matrix[corner][here] = 0
        self.trail.append(corner)

    def undo(self, corner: int) -> None:
        self.trail.pop()
        if self.trail:
            here = self.trail[-1]
            self.matrix[here][corner] = self.matrix[corner][here] = 1

    def is_complete(self) -> bool:
        return len(self.trail) == self.edges + 1

    def snapshot(self) -> tuple[int, ...]:
        return tuple(self.trail)

    def _repr_svg_(self) -> str | None:
        return pictures.house(self)

    def draw(self, solution: Sequence[int]) -> str:
        return " -> ".join(map(str, solution))


def _checked(matrix: Sequence[Sequence[int]]) -> list[list[int]]:
    """A copy of the matrix, if it is square, symmetric and all 0 and 1."""
    for i, row in enumerate(matrix):
        if not hasattr(row, "__len__"):
            raise ValueError(f"matrix row {i} is {row!r}, not a row of 0s and 1s")
        if len(row) != len(matrix):
            raise ValueError(f"matrix row {i} has {len(row)} entries, but there are {len(matrix)} rows")
    for i, row in enumerate(matrix):
        for j, entry in enumerate(row):
            if entry not in (0, 1):
                raise ValueError(f"matrix[{i}][{j}] is {entry!r}, not 0 or 1")
            if j < i and entry != matrix[j][i]:
                raise ValueError(
                    f"matrix is not symmetric: matrix[{j}][{i}] is {matrix[j][i]} "
                    f"but matrix[{i}][{j}] is {entry}"
                )
    return [[int(entry) for entry in row] for row in matrix]
