"""SVG pictures of the plug-ins' states, for notebooks and for `backtrack.trace`.

Each has its own paper, so it reads on any background. One element a thing keeps a recording small, because
only what a move changes is stored. `data-move` gives the last move a name that people can read.
A board too large to make out gives None, and is then shown as text.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise
from math import cos, hypot, pi, sin
from typing import TYPE_CHECKING

import backtrack

if TYPE_CHECKING:
    from . import KnightsTour, Maze, Nikolaus, Queens, Sudoku

Point = tuple[float, float]

PAPER, INK, SOFT, FAINT = "#fff", "#1c2433", "#5d6779", "#c5ccd8"
BLUE, WASH, GREEN, RED = "#2f5bea", "#dfe7ff", "#0a7d4f", "#c2372b"
LIGHT_SQUARE, DARK_SQUARE = "#f6f1e7", "#ddd0b8"

CELL = 40
MAX_SIDE = 64
MAX_MAZE = 100_000

RHYME = ("Das", "ist", "das", "Haus", "vom", "Ni-", "ko-", "laus")
CORNERS = ((70, 290), (250, 290), (70, 130), (250, 130), (160, 26))
HOUSE_EDGES = {(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4)}


def house(problem: "Nikolaus") -> str | None:
    """Strokes with their numbers and directions. Any other graph stands in a circle, without the rhyme."""
    n, trail = problem.n, problem.trail
    if n > 24:
        return None
    strokes = list(pairwise(trail))
    undrawn = [(a, b) for a in range(n) for b in range(a, n) if problem.matrix[a][b]]
    is_house = n == 5 and {*undrawn, *((min(stroke), max(stroke)) for stroke in strokes)} == HOUSE_EDGES
    ring = [(160 + 120 * sin(2 * pi * i / n), 165 - 120 * cos(2 * pi * i / n)) for i in range(n)]
    spots: Sequence[Point] = CORNERS if is_house else ring
    color = GREEN if problem.is_complete() else BLUE

    parts = [
        _edge(spots[a], spots[b], f'stroke="{FAINT}" stroke-width="2" stroke-dasharray="2 6"')
        for a, b in undrawn
    ]
    parts += [_edge(spots[a], spots[b], f'stroke="{color}" stroke-width="4"') for a, b in strokes]
    for number, (a, b) in enumerate(strokes, 1):
        x, y = spots[a][0], spots[a][1] - 34
        if a != b:
            x, y = _between(spots[a], spots[b], 0.32)
            parts.append(_arrowhead(spots[a], spots[b], color))
        parts.append(
            f'<rect x="{x - 10:.1f}" y="{y - 10:.1f}" width="20" height="20" rx="5" fill="{color}"/>'
        )
        parts.append(_text((x, y), number, 13, PAPER, bold=True))
    for corner, spot in enumerate(spots):
        pen = trail[-1:] == [corner]
        parts.append(_disc(spot, 15, INK if pen else PAPER, INK))
        parts.append(_text(spot, corner, 15, PAPER if pen else INK, bold=True))
    if is_house:
        for number, syllable in enumerate(RHYME, 1):
            x, spoken = 38 * number - 11, number <= len(strokes)
            parts.append(
                _text((x, 332), syllable, 13, color if spoken else "#8c96a8", number == len(strokes))
            )
            parts.append(_text((x, 349), number, 10, SOFT if spoken else FAINT))
    return _svg(320, 362 if is_house else 320, parts)


def queens(problem: "Queens", path: Sequence[int] | None) -> str | None:
    """The board of the row-by-row search, which itself remembers lines and not queens."""
    n = problem.n
    if n > MAX_SIDE:
        return None
    whole = path is not None and len(path) == problem.row
    placed = list(enumerate(path or ())) if whole else _certain_queens(problem)
    attacked = [
        (row, column)
        for row in range(problem.row, n)
        for column in range(n)
        if problem.columns[column] or problem.sums[row + column] or problem.differences[row - column + n - 1]
    ]
    return _queens_board(n, placed, attacked, problem.row)


def scattered_queens(column_of: Sequence[int], path: Sequence[int] | None) -> str | None:
    """A board whose rows fill in any order; -1 is an empty row."""
    n = len(column_of)
    if n > MAX_SIDE:
        return None
    placed = [(row, column) for row, column in enumerate(column_of) if column >= 0]
    lines = {line for row, column in placed for line in _lines(row, column)}
    attacked = [
        (row, column)
        for row in range(n)
        for column in range(n)
        if column_of[row] < 0 and not lines.isdisjoint(_lines(row, column))
    ]
    return _queens_board(n, placed, attacked, n, _square(*divmod(path[-1], n)) if path else None)


def maze(problem: "Maze") -> str | None:
    rows, width = tuple(problem.rows), problem.width
    if len(rows) * width > MAX_MAZE:
        return None
    cells = [(cell // width - 1, cell % width) for cell in (*problem.path, problem.exit)]
    *way, goal = [_middle(row, column) for row, column in cells]
    color = GREEN if problem.is_complete() else BLUE
    parts = [_walls(rows), *_polyline(way, f'stroke="{color}" stroke-width="12"')]
    parts += _disc(way[0], 16, PAPER, color), _text(way[0], "S", 20, color, bold=True)
    parts += _disc(goal, 16, PAPER, GREEN), _text(goal, "E", 20, GREEN, bold=True)
    move = None
    if len(way) > 1:
        move = {1: "→", -1: "←", width: "↓", -width: "↑"}[problem.path[-1] - problem.path[-2]]
        if way[-1] != goal:
            parts.append(_disc(way[-1], 13, color, PAPER))
    return _svg((width - 1) * CELL, len(rows) * CELL, parts, move)


def sudoku(problem: "Sudoku", path: Sequence[int] | None) -> str:
    """Givens in bold, the search's digits in blue, and in red each empty cell that no digit fits."""
    n, side = problem.n, problem.n * CELL
    parts, move = [], None
    if path:
        row, column = divmod(path[-1] >> 5, n)
        move = f"{_square(row, column)}={problem.symbols[path[-1] & 31]}"
        parts.append(_fill(row, column, WASH))
    for cell, digit in enumerate(problem.digits):
        middle = _middle(*divmod(cell, n))
        if digit >= 0:
            given = problem.givens[cell] >= 0
            parts.append(_text(middle, problem.symbols[digit], 22, INK if given else BLUE, bold=given))
        elif not problem.fitting(cell):
            parts += _fill(*divmod(cell, n), "#fde3e0"), _cross(middle, 7)
    for across, down, color, thickness in (
        (1, 1, FAINT, 1),
        (problem.box_width, n // problem.box_width, INK, 2.5),
    ):
        lines = [f"M{x} 0v{side}" for x in range(0, side + 1, across * CELL)]
        lines += [f"M0 {y}h{side}" for y in range(0, side + 1, down * CELL)]
        parts.append(f'<path d="{"".join(lines)}" stroke="{color}" stroke-width="{thickness}"/>')
    return _svg(side, side, parts, move)


def tour(problem: "KnightsTour") -> str | None:
    if max(problem.rows, problem.cols) > MAX_SIDE:
        return None
    squares: list[tuple[int, int]] = [problem.labels[vertex] for vertex in problem.path]
    way = [_middle(*square) for square in squares]
    color = GREEN if problem.is_complete() else BLUE
    home = way[:1] if problem.cycle and problem.is_complete() else []
    parts = [
        _chessboard(problem.rows, problem.cols),
        *_polyline(way + home, f'stroke="{color}" stroke-width="2"'),
    ]
    for number, spot in enumerate(way, 1):
        latest = number == len(way)
        parts.append(_disc(spot, 14 if latest else 11, color if latest else PAPER, color))
        parts.append(_text(spot, number, 12 if number < 100 else 8, PAPER if latest else INK, bold=True))
    return _svg(problem.cols * CELL, problem.rows * CELL, parts, _square(*squares[-1]) if squares else None)


class _Placings:
    """The ways to stand queens on exactly the lines that are taken."""

    def __init__(self, board: "Queens") -> None:
        self.board = board
        self.columns: list[int] = []

    def candidates(self) -> list[int]:
        board, row = self.board, len(self.columns)
        used = {line for square in enumerate(self.columns) for line in _lines(*square)}
        return [
            column
            for column in range(board.n)
            if board.columns[column]
            and board.sums[row + column]
            and board.differences[row - column + board.n - 1]
            and used.isdisjoint(_lines(row, column))
        ]

    def apply(self, column: int) -> None:
        self.columns.append(column)

    def undo(self, column: int) -> None:
        self.columns.pop()

    def is_complete(self) -> bool:
        return len(self.columns) == self.board.row


def _certain_queens(problem: "Queens") -> list[tuple[int, int]]:
    """The queens that the taken lines give away. Two placings can take the same lines."""
    try:
        placings = backtrack.all_solutions(_Placings(problem), backend="python", max_nodes=50_000)
    except backtrack.LimitReached:
        return []
    return [(row, columns[0]) for row, columns in enumerate(zip(*placings)) if len(set(columns)) == 1]


def _lines(row: int, column: int) -> tuple[tuple[str, int], ...]:
    return ("|", column), ("/", row + column), ("\\", row - column)


def _queens_board(
    n: int,
    placed: Iterable[tuple[int, int]],
    attacked: Iterable[tuple[int, int]],
    next_row: int,
    move: str | None = None,
) -> str:
    crown = "m-11 7-3-15 8 7 6-11 6 11 8-7-3 15zm0 2.5h22v4h-22z"
    parts = [_chessboard(n, n), *(_cross(_middle(*square), 5) for square in attacked)]
    for x, y in (_middle(*square) for square in placed):
        parts.append(f'<path class="queen" d="M{x:g} {y:g}{crown}" fill="{INK}"/>')
    if next_row < n:
        frame = f'x="1" y="{next_row * CELL + 1}" width="{n * CELL - 2}" height="{CELL - 2}" rx="3"'
        parts.append(f'<rect {frame} stroke="{BLUE}" stroke-width="2"/>')
    return _svg(n * CELL, n * CELL, parts, move)


@lru_cache(maxsize=4)
def _chessboard(rows: int, columns: int) -> str:
    stripes = [f"M0 {row * CELL}h{columns * CELL}v{CELL}H0z" for row in range(1, rows, 2)]
    stripes += [f"M{column * CELL} 0v{rows * CELL}h{CELL}V0z" for column in range(1, columns, 2)]
    return (
        f'<rect width="{columns * CELL}" height="{rows * CELL}" fill="{LIGHT_SQUARE}"/>'
        f'<path d="{"".join(stripes)}" fill="{DARK_SQUARE}" fill-rule="evenodd"/>'
    )


@lru_cache(maxsize=4)
def _walls(rows: tuple[str, ...]) -> str:
    runs = [
        f"M{run.start() * CELL} {row * CELL}h{len(run[0]) * CELL}v{CELL}H{run.start() * CELL}z"
        for row, line in enumerate(rows)
        for run in re.finditer("#+", line)
    ]
    floor = (
        f'<rect width="{len(rows[0]) * CELL}" height="{len(rows) * CELL}" fill="#f3f5f9" stroke="{FAINT}"/>'
    )
    return f'{floor}<path d="{"".join(runs)}" fill="#39435a"/>'


def _svg(width: int, height: int, parts: Iterable[str], move: str | None = None) -> str:
    width, height = width + 12, height + 12
    scale = min(1, 480 / max(width, height))
    name = "" if move is None else f' data-move="{escape(move)}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg"{name} width="{width * scale:.0f}" '
        f'height="{height * scale:.0f}" viewBox="-6 -6 {width} {height}">'
        f'<rect x="-6" y="-6" width="{width}" height="{height}" rx="6" fill="{PAPER}"/>'
        '<g font-family="system-ui,sans-serif" text-anchor="middle" fill="none" stroke-linecap="round" '
        f'stroke-linejoin="round">{"".join(parts)}</g></svg>'
    )


def _square(row: int, column: int) -> str:
    return f"r{row + 1}c{column + 1}"


def _middle(row: int, column: int) -> Point:
    return column * CELL + CELL // 2, row * CELL + CELL // 2


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def _text(at: Point, text: object, size: int, color: str, bold: bool = False) -> str:
    style = f'font-size="{size}" fill="{color}"' + (' font-weight="700"' if bold else "")
    return f'<text x="{at[0]:g}" y="{at[1] + 0.35 * size:g}" {style}>{escape(str(text))}</text>'


def _disc(at: Point, radius: int, fill: str, rim: str) -> str:
    return (
        f'<circle cx="{at[0]:g}" cy="{at[1]:g}" r="{radius}" fill="{fill}" stroke="{rim}" stroke-width="2"/>'
    )


def _fill(row: int, column: int, color: str) -> str:
    return f'<rect x="{column * CELL}" y="{row * CELL}" width="{CELL}" height="{CELL}" fill="{color}"/>'


def _cross(at: Point, arm: int) -> str:
    shape = f"M{at[0] - arm:g} {at[1] - arm:g}l{2 * arm} {2 * arm}m0 {-2 * arm}l{-2 * arm} {2 * arm}"
    return f'<path class="cross" d="{shape}" stroke="{RED}" stroke-width="2"/>'


def _edge(a: Point, b: Point, paint: str) -> str:
    if a == b:
        return f'<circle cx="{a[0]:g}" cy="{a[1] - 19:g}" r="15" {paint}/>'
    return f'<path d="M{a[0]:g} {a[1]:g}L{b[0]:g} {b[1]:g}" {paint}/>'


def _arrowhead(a: Point, b: Point, color: str) -> str:
    length = hypot(b[0] - a[0], b[1] - a[1])
    dx, dy = (b[0] - a[0]) / length, (b[1] - a[1]) / length
    x, y = _between(a, b, 0.78)
    wings = [f"{x - 15 * dx + side * dy:.1f} {y - 15 * dy - side * dx:.1f}" for side in (8, -8)]
    return f'<path class="arrow" d="M{x:.1f} {y:.1f}L{"L".join(wings)}z" fill="{color}"/>'


def _polyline(points: Sequence[Point], paint: str) -> list[str]:
    """In short lengths, so that a long path's next step changes only the last."""
    texts = [f"{x:g},{y:g}" for x, y in points]
    return [
        f'<polyline points="{" ".join(texts[i : i + 17])}" {paint}/>' for i in range(0, len(texts) - 1, 16)
    ]
