"""The way out of a labyrinth: from the start to the exit, never through a cell twice.

Cells are numbered row by row, inside a border of walls. A move is the cell to step to, and a solution is
the tuple of (row, column) pairs from start to exit.

    >>> import backtrack
    >>> maze = Maze("S.#E\\n#...")
    >>> print(maze.draw(backtrack.first(maze)))
    S*#E
    #***

A flood fill gives each cell's distance from the exit. Nearer cells are tried first, so the first path is
a shortest one, and the same distance is the bound that proves it.
"""

from collections.abc import Sequence

from . import pictures
from .formats.maze import parse_maze


class Maze:
    """Paths through a text maze; `minimize` gives the shortest, and its value is the number of steps.

    `#` is wall; a space or a dot is floor. The ends are S and E, S and G, or A and B. There is no
    `state_key`, because the ways onward depend on the whole path and not only on its last cell.

    Attributes:
        obstacle: Why there is no path, or None if there is one.
    """

    checkpoint_version = 1

    def __init__(self, text: str) -> None:
        self.rows, start, goal = parse_maze(text)
        self.width = width = len(self.rows[0]) + 1  # one wall stands between a row's end and the next row
        walled = "#" * width + "#".join(self.rows) + "#" * (width + 1)
        self.blocked = [cell == "#" for cell in walled]  # walls, and the path so far
        self.exit = (goal[0] + 1) * width + goal[1]
        self.path = [(start[0] + 1) * width + start[1]]
        self.distance = self.flood()
        self.blocked[self.path[0]] = True
        self.obstacle = None if self.distance[self.path[0]] >= 0 else "walls part the start from the exit"

    def candidates(self) -> list[int]:
        here, width, distance = self.path[-1], self.width, self.distance
        onward = [cell for cell in (here + 1, here + width, here - 1, here - width) if not self.blocked[cell]]
        nearer = [cell for cell in onward if distance[cell] < distance[here]]
        return nearer + [cell for cell in onward if distance[cell] > distance[here]]

    def apply(self, cell: int) -> None:
        self.blocked[cell] = True
        self.path.append(cell)

    def undo(self, cell: int) -> None:
        self.path.pop()
        self.blocked[cell] = False

    def is_complete(self) -> bool:
        return self.path[-1] == self.exit

    def objective(self) -> int:
        return len(self.path) - 1

    def lower_bound(self) -> int:
        return len(self.path) - 1 + self.distance[self.path[-1]]

    def snapshot(self) -> tuple[tuple[int, int], ...]:
        return tuple([(cell // self.width - 1, cell % self.width) for cell in self.path])

    def _repr_svg_(self) -> str | None:
        return pictures.maze(self)

    def draw(self, solution: Sequence[tuple[int, int]]) -> str:
        picture = [list(row) for row in self.rows]
        for row, column in solution[1:-1]:
            picture[row][column] = "*"
        return "\n".join(map("".join, picture))

    def flood(self) -> list[int]:
        """Each cell's distance from the exit. Cut-off cells all have -1, so none is nearer or farther."""
        width, blocked = self.width, self.blocked
        distance = [-1] * len(blocked)
        distance[self.exit] = 0
        reached = [self.exit]
        for here in reached:
            steps = distance[here] + 1
            for cell in (here + 1, here + width, here - 1, here - width):
                if distance[cell] < 0 and not blocked[cell]:
                    distance[cell] = steps
                    reached.append(cell)
        return distance
