"""Text mazes: `#` is wall, a space or a dot is floor, and two letters mark the ends."""

import re

from .text import FormatError, cells, is_comment, numbered_lines, separator_of

MAX_CELLS = 4_100_000

Place = tuple[int, int]

_ENDS = (("S", "E"), ("S", "G"), ("A", "B"))
_WORD = re.compile(r"(?![SEGAB]{2}(?![^\W_]))[^\W_]{2}")  # two letters or digits that are not two ends
_STRAY = re.compile(r"[^#. SEGAB]")


def parse_maze(text: str) -> tuple[list[str], Place, Place]:
    """The rows, all equally long, and the (row, column) of the start and of the exit."""
    rows = _rows(text)
    width = max((len(row) for _, row in rows), default=0)
    if width * len(rows) > MAX_CELLS:
        raise FormatError(f"the maze is {len(rows):,} by {width:,}; the limit is {MAX_CELLS:,} cells")
    marks: dict[str, Place] = {}
    for index, (number, row) in enumerate(rows):
        if stray := _STRAY.search(row):
            raise FormatError(
                f"{stray[0]!r} in column {stray.start() + 1} is not a wall (#), floor (space or .) or end",
                number,
            )
        for mark in re.finditer("[A-Z]", row):
            if mark[0] in marks:
                raise FormatError(
                    f"a second {mark[0]}; the first is on line {rows[marks[mark[0]][0]][0]}", number
                )
            marks[mark[0]] = index, mark.start()
    for start, goal in _ENDS:
        if marks.keys() == {start, goal}:
            return [row.ljust(width) for _, row in rows], marks[start], marks[goal]
    raise FormatError(
        f"the ends must be S and E, S and G, or A and B, but the maze has {' and '.join(marks) or 'none'}",
        rows[max(marks.values(), default=(0, 0))[0]][0] if rows else None,
    )


def _rows(text: str) -> list[tuple[int, str]]:
    """The lines that draw the maze, with a spreadsheet's cells joined up."""
    lines: list[tuple[int, str]] = []
    drawing = False
    for number, line in numbered_lines(text):
        words = line.lstrip(' #"')
        if not drawing and _WORD.search(words) and not is_comment(line):
            lines.clear()  # empty rows among the titles
        is_prose = "#" not in words and _WORD.search(words) and (is_comment(line) or not drawing)
        if line and not is_prose and not line.lstrip().startswith(("//", "%")):
            lines.append((number, line))
            drawing = drawing or bool(line.strip(' \t,;"'))
    separator = next(filter(None, (separator_of(line.strip()) for _, line in lines)), None)
    if separator:
        return [(number, _joined(line, separator, number)) for number, line in lines if line.strip(" ")]
    lines = [(number, line.rstrip("\t")) for number, line in lines]
    drawn = [line for _, line in lines if line.strip()]
    even = len(set(map(len, drawn))) == 1  # if not, spaces beyond the last mark of all are strays
    width = max((len(line if even else line.rstrip()) for line in drawn), default=0)
    return [(number, line[:width]) for number, line in lines if line.strip() or len(line) >= width]


def _joined(line: str, separator: str, number: int) -> str:
    row = cells(line, separator, number)
    if any(len(cell) > 1 for cell in row):
        raise FormatError(f"cells are parted by {separator!r}, so each must hold one character", number)
    return "".join(cell or " " for cell in row)
