"""Two puzzles that are exact covers once they are written as items and options.

>>> import backtrack
>>> pairs = Langford(3)
>>> pairs.draw(backtrack.first(pairs))
'3 1 2 1 3 2'
>>> tiling = Polyominoes((3, 5), {name: PENTOMINOES[name] for name in "PUV"})
>>> print(tiling.draw(backtrack.first(tiling)))
V V V U U
V P P P U
V P P U U
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .exact_cover import ExactCover
from .sizes import whole

Cell = tuple[int, int]

PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "##../.###",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}


class Langford(ExactCover):
    """Lay out 1, 1, 2, 2, ..., n, n with k numbers between the two k. A row and its reverse both count.

    The items are the numbers and the slots; an option puts one number into two slots.
    """

    checkpoint_version = 1

    def __init__(self, n: int) -> None:
        self.n = n = whole("n", n, 0, 500)
        self.pairs = [(k, slot, slot + k + 1) for k in range(1, n + 1) for slot in range(2 * n - k - 1)]
        slots = [f"s{slot + 1}" for slot in range(2 * n)]
        super().__init__([(k, slots[a], slots[b]) for k, a, b in self.pairs], [*range(1, n + 1), *slots])

    def draw(self, solution: Sequence[int]) -> str:
        row = {slot: self.pairs[option][0] for option in solution for slot in self.pairs[option][1:]}
        return " ".join(str(row[slot]) for slot in sorted(row))


class Polyominoes(ExactCover):
    """Tile a board with pieces that may be turned and flipped. Symmetric tilings all count.

    The items are the cells and the pieces; an option lays one piece on its cells.

    Args:
        board: `(rows, columns)`, a picture, or (row, column) cells. In a picture `#` is a cell, a dot or a
            space is none, and rows end at a newline or `/`.
        pieces: A picture or cells for each name.
        reuse: Take each piece any number of times, instead of exactly once.
    """

    checkpoint_version = 1

    def __init__(
        self,
        board: tuple[int, int] | str | Iterable[Cell],
        pieces: Mapping[str, str | Iterable[Cell]] = PENTOMINOES,
        reuse: bool = False,
    ) -> None:
        self.cells = _cells("the board", board)
        inside = set(self.cells)
        self.placements: list[tuple[str, list[Cell]]] = []
        shapes = {name: _orientations(_cells(f"piece {name!r}", piece)) for name, piece in pieces.items()}
        for row, column in self.cells:
            for name, orientations in shapes.items():
                for shape in orientations:
                    cells = [(row + down, column + across) for down, across in shape]
                    if inside.issuperset(cells):
                        self.placements.append((name, cells))
        super().__init__(
            [cells if reuse else [*cells, name] for name, cells in self.placements],
            self.cells if reuse else [*self.cells, *pieces],
        )

    def draw(self, solution: Sequence[int]) -> str:
        names = {cell: str(self.placements[n][0]) for n in solution for cell in self.placements[n][1]}
        width = max(map(len, names.values()))
        rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*self.cells))
        return "\n".join(" ".join(names.get((r, c), ".").ljust(width) for c in columns) for r in rows)


def _cells(what: str, shape: tuple[int, int] | str | Iterable[Cell]) -> list[Cell]:
    if isinstance(shape, str):
        if stray := set(shape) - set("#. /\r\n"):
            raise ValueError(f"the picture of {what} has {min(stray)!r}; draw cells as # and gaps as dots")
        rows = shape.replace("/", "\n").splitlines()
        cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]
    else:
        parts: list[Any] = list(shape)
        cells = sorted({(part[0], part[1]) for part in parts if not isinstance(part, int)})
        if len(parts) == 2 and not cells:
            height, width = whole("rows", parts[0], 1, 300), whole("columns", parts[1], 1, 300)
            cells = [(row, column) for row in range(height) for column in range(width)]
    if not cells:
        raise ValueError(f"{what} has no cells")
    return cells


def _orientations(cells: list[Cell]) -> list[tuple[Cell, ...]]:
    """The distinct turns and flips of a piece, each as offsets from its first cell."""
    shapes = set()
    for turn in range(8):
        cells = sorted((column, row) if turn == 4 else (column, -row) for row, column in cells)
        shapes.add(tuple((row - cells[0][0], column - cells[0][1]) for row, column in cells))
    return sorted(shapes)
