"""Six textbook searches. Each has a twin in twins/ that walks the same tree in C."""

from collections.abc import Callable
from typing import Any, NamedTuple

from problems import Nikolaus, Queens

JUMPS = ((2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1))


class KnightsPaths:
    """Paths of a knight from a corner through every square."""

    def __init__(self, height, width):
        self.height = height
        self.width = width
        self.visited = [[False] * width for _ in range(height)]
        self.visited[0][0] = True
        self.path = [(0, 0)]

    def candidates(self):
        row, column = self.path[-1]
        moves = []
        for down, right in JUMPS:
            r, c = row + down, column + right
            if 0 <= r < self.height and 0 <= c < self.width and not self.visited[r][c]:
                moves.append((r, c))
        return moves

    def apply(self, square):
        r, c = square
        self.visited[r][c] = True
        self.path.append(square)

    def undo(self, square):
        r, c = square
        self.path.pop()
        self.visited[r][c] = False

    def is_complete(self):
        return len(self.path) == self.height * self.width


class LatinSquares:
    """Latin squares whose first row is in order, cell by cell."""

    def __init__(self, n):
        self.n = n
        self.square = [[-1] * n for _ in range(n)]
        self.in_row = [[False] * n for _ in range(n)]
        self.in_column = [[False] * n for _ in range(n)]
        self.cell = 0
        for symbol in range(n):
            self.apply(symbol)

    def candidates(self):
        row, column = divmod(self.cell, self.n)
        return [s for s in range(self.n) if not self.in_row[row][s] and not self.in_column[column][s]]

    def apply(self, symbol):
        row, column = divmod(self.cell, self.n)
        self.square[row][column] = symbol
        self.in_row[row][symbol] = self.in_column[column][symbol] = True
        self.cell += 1

    def undo(self, symbol):
        self.cell -= 1
        row, column = divmod(self.cell, self.n)
        self.in_row[row][symbol] = self.in_column[column][symbol] = False
        self.square[row][column] = -1

    def is_complete(self):
        return self.cell == self.n * self.n


class Langford:
    """Rows of 1, 1, ..., n, n with k slots between the two k's, placed from n down."""

    def __init__(self, n):
        self.n = n
        self.slots = [0] * (2 * n)
        self.k = n

    def candidates(self):
        k = self.k
        for i in range(2 * self.n - k - 1):
            if self.slots[i] == 0 and self.slots[i + k + 1] == 0:
                yield i

    def apply(self, i):
        self.slots[i] = self.slots[i + self.k + 1] = self.k
        self.k -= 1

    def undo(self, i):
        self.k += 1
        self.slots[i] = self.slots[i + self.k + 1] = 0

    def is_complete(self):
        return self.k == 0


class Coloring:
    """Colorings in which no two neighbors match, vertex by vertex."""

    def __init__(self, neighbors, colors):
        self.neighbors = neighbors
        self.colors = colors
        self.color_of = [-1] * len(neighbors)
        self.vertex = 0

    def is_safe(self, color):
        for other in self.neighbors[self.vertex]:
            if self.color_of[other] == color:
                return False
        return True

    def candidates(self):
        return [color for color in range(self.colors) if self.is_safe(color)]

    def apply(self, color):
        self.color_of[self.vertex] = color
        self.vertex += 1

    def undo(self, color):
        self.vertex -= 1
        self.color_of[self.vertex] = -1

    def is_complete(self):
        return self.vertex == len(self.neighbors)


class Job(NamedTuple):
    """One instance: a title, how to make it in Python, and its twin with the integers that it reads."""

    title: str
    make: Callable[[], Any]
    twin: str
    numbers: list[int]


def queens(n):
    return Job(f"{n} queens", lambda: Queens(n), "queens", [n])


def trails(n):
    """Trails on the complete graph less the triangle 0-1-2, from a corner outside it."""
    matrix = [[int(i != j and max(i, j) > 2) for j in range(n)] for i in range(n)]
    numbers = [n, n - 1, *(entry for row in matrix for entry in row)]
    return Job(f"Trails on K{n} less a triangle", lambda: Nikolaus(n - 1, matrix), "trails", numbers)


def knights(height, width):
    title = f"Knight's paths, {height} x {width}"
    return Job(title, lambda: KnightsPaths(height, width), "knights", [height, width])


def latin(n):
    return Job(f"Latin squares of order {n}", lambda: LatinSquares(n), "latin", [n])


def langford(n):
    return Job(f"Langford pairs, n = {n}", lambda: Langford(n), "langford", [n])


def coloring(height, width, colors):
    """Colorings of the graph of a king's moves on a board."""
    squares = [(r, c) for r in range(height) for c in range(width)]
    neighbors = [
        [k for k, (r, c) in enumerate(squares) if max(abs(r - row), abs(c - column)) == 1]
        for row, column in squares
    ]
    numbers = [len(squares), colors, *(x for others in neighbors for x in (len(others), *others))]
    title = f"{colors}-colorings of the {height} x {width} king's graph"
    return Job(title, lambda: Coloring(neighbors, colors), "coloring", numbers)


FULL = [queens(13), trails(7), knights(4, 7), latin(6), langford(12), coloring(4, 5, 5)]
QUICK = [queens(8), trails(5), knights(3, 7), latin(5), langford(8), coloring(3, 3, 5)]
