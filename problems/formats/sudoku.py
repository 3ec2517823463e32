"""Sudokus: one to a line, as grids with or without rulers and titles, or saved from a spreadsheet.

Each line becomes a `Row` of marks or is set aside as prose. Rows between two pieces of prose form a run,
runs are cut into square grids, and each grid's marks are read as digits.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import isqrt
from operator import itemgetter
from typing import NamedTuple

from .text import FormatError, cells, is_comment, numbered_lines, separator_of, shown, without_remark

BOX_WIDTHS = {
    4: 2,
    6: 3,
    8: 4,
    9: 3,
    10: 5,
    12: 4,
    14: 7,
    15: 5,
    16: 4,
    18: 6,
    20: 5,
    21: 7,
    22: 11,
    24: 6,
    25: 5,
}

_WHOLE = {n * n for n in BOX_WIDTHS if n > 4}  # the marks of a puzzle on one line; 16 may also be a row
_BLANKS = {"", ".", "_", "-", "*", "?", "\u00b7"}
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_PLAIN = {".": -1, **{str(digit): digit - 1 for digit in range(10)}}
_MARKS = r"[0-9A-Za-z._*?\u00b7-]"
_BARS = r"[|!\u2500-\u257f]"


class Grid(NamedTuple):
    """A puzzle. Each cell, row by row, has the index of its symbol or -1. Symbol 0 has the value `lowest`."""

    digits: tuple[int, ...]
    symbols: tuple[str, ...] = tuple("123456789")
    lowest: int = 1
    box_width: int = 3


class Row(NamedTuple):
    line: int
    marks: list[str]
    sheet: bool = False  # a spreadsheet's row, where an empty cell is no mark at all
    box_width: int = 0  # as its bars show it


def parse_one(puzzle: str | Sequence[Sequence[int | None]]) -> Grid:
    if not isinstance(puzzle, str):
        if not hasattr(puzzle, "__iter__") or not all(hasattr(row, "__iter__") for row in puzzle):
            raise TypeError(f"a sudoku is text or rows of ints, not {type(puzzle).__name__}")
        puzzle = "\n".join(" ".join(str(value or 0) for value in row) for row in puzzle)
    grids = parse_sudokus(puzzle)
    if len(grids) > 1:
        raise FormatError(f"the text has {len(grids)} puzzles; problems.readers.read_sudokus takes them all")
    return grids[0]


def parse_sudokus(text: str) -> list[Grid]:
    """Every puzzle in the text, of which there is at least one."""
    if len(text) < 90 and len(line := text.strip()) == 81 and _PLAIN.keys() >= set(line):
        return [Grid(itemgetter(*line)(_PLAIN))]
    lines = [(n, without_remark(line)) for n, line in numbered_lines(text) if not is_comment(line)]
    grids: list[Grid] = []
    void: list[Grid] = []
    for run in _runs(lines):
        if any(any(row.marks) for row in run):
            grids += _grids(run)
        elif len(run) == len(run[0].marks) and len(run) in BOX_WIDTHS:
            void = [_grid(run, len(run))]
    if not grids and not void:
        number, line = next(((n, line) for n, line in lines if line.strip()), (None, ""))
        raise FormatError(
            "found no sudoku" + (f"; {shown(line)} is not a row of cells" if line else ""), number
        )
    return grids or void


def _runs(lines: list[tuple[int, str]]) -> Iterator[list[Row]]:
    rows = [(_row(number, line), line) for number, line in lines if not _is_ruler(line)]
    # Where - or * marks the empty cells, a row's length of them is a row and not a ruler.
    fillers = {(mark, len(row.marks)) for row, _ in rows if row for mark in "-*_" if mark in row.marks}
    for number, line in lines if fillers else ():
        row = _row(number, line) if _is_ruler(line) else None
        if row and len(set(row.marks)) == 1 and (row.marks[0], len(row.marks)) in fillers:
            rows.append((row, line))
    found = {row.line: row for row, _ in rows if row}
    in_order = [found.get(number) for number, line in lines if number in found or not _is_ruler(line)]
    for sheet, group in groupby(_without_spacers(in_order), lambda row: row and row.sheet):
        if sheet is not None:
            run = [row for row in group if row]
            while run and _is_title(run):
                del run[0]
            if run:
                yield run


def _without_spacers(rows: list[Row | None]) -> list[Row | None]:
    """Rows of bare separators mean nothing unless the text is a spreadsheet."""
    filled = [row for row in rows if row and any(row.marks)]
    if not filled or any(row.sheet for row in filled):
        return rows
    return [row for row in rows if not row or any(row.marks)]


def _is_title(run: list[Row]) -> bool:
    """Whether the first row is a word that only happens to be made of possible marks."""
    marks = run[0].marks
    alone = len(run) == 1 or len(run[1].marks) != len(marks)
    return alone and len(marks) not in _WHOLE and marks[0].isalpha() and "." not in marks


def _is_ruler(line: str) -> bool:
    bare = line.strip()
    if not bare:
        return "\t" not in line
    return bool(re.fullmatch(r"[-+|=*_~:!/\\'.\s\u2500-\u257f\[\]]+", bare)) and (
        "." not in bare or "---" in bare or "===" in bare
    )


def _row(number: int, line: str) -> Row | None:
    """The line's marks, or None if it is prose."""
    line = re.sub(r"\[|\],?", "", line)
    if separator := separator_of(line):
        fields = [re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in cells(line, separator, number)]
        if _is_sheet_row(fields):
            return Row(number, fields, sheet=len(fields) not in _WHOLE)
        line = " ".join(fields)
    boxes = re.split(_BARS, line)
    words = [word.strip("\"'") for box in boxes for word in box.split()]
    for word in words:
        if len(word) > 30 and _looks_like_cells([word], word):
            return Row(number, list(word))
    if len(words) > 1 and re.fullmatch(r"[0-4.]{16}", words[0]) and len(words) != 16:  # a 4x4 and a remark
        words = words[:1]
    joined = "".join(words)
    if not _looks_like_cells(words, joined):
        return None
    numbers = len(words) > 9 and all(len(word) == 1 or (len(word) == 2 and word.isdigit()) for word in words)
    marks = words if numbers else list(joined)
    sizes = {len(box.split() if numbers else "".join(box.split())) for box in boxes if box.strip()}
    return Row(number, marks, box_width=sizes.pop() if len(sizes) == 1 else 0)


def _is_sheet_row(fields: list[str]) -> bool:
    """Whether the fields are cells, but perhaps for a few mistakes. A title has no digits beside it."""
    odd = [field for field in fields if not re.fullmatch(rf"{_MARKS}?|[0-9]{{2}}", field)]
    digits = sum(field.isdigit() for field in fields)
    if len(fields) < 4 or any(len(field) > 30 for field in odd):
        return False
    return not odd or (digits >= len(odd) + (fields[0] in odd) and len(odd) < len(fields) / 3)


def _looks_like_cells(words: list[str], joined: str) -> bool:
    if len(joined) < 3 or re.fullmatch(
        r"[0-9]{2}[0-9.]|[0-9]{4}-[0-9]{2}-[0-9]{2}", joined
    ):  # a number or date
        return False
    plain = sum(mark in _BLANKS or mark.isdigit() for mark in joined)
    if plain == len(joined) or (len(joined) >= 30 and plain > 0.8 * len(joined)):
        return True
    if not re.fullmatch(f"{_MARKS}+", joined) or re.search("[A-Z][a-z]{2}", joined):
        return False
    if len(joined) <= 9:
        return len(joined) in BOX_WIDTHS and all(mark in "xX" or not mark.isalpha() for mark in joined)
    return len(set(map(len, words))) == 1


def _grids(run: list[Row]) -> Iterator[Grid]:
    run = _without_headings(run)
    if run[0].sheet:
        yield from _sheet_grids(run)
        return
    start = 0
    while start < len(run):
        first = run[start]
        n = len(first.marks)
        rows = run[start : start + n]
        if n in _WHOLE or (n == 16 and _is_small_puzzle(rows)):
            yield _grid([first], isqrt(n))
            start += 1
            continue
        if n not in BOX_WIDTHS:
            raise FormatError(
                f"{n} cells are neither a row (such as 9) nor a whole puzzle (such as 81)", first.line
            )
        for row in rows:
            if len(row.marks) != n:
                raise FormatError(
                    f"this row has {len(row.marks)} cells, but line {first.line} has {n}", row.line
                )
        if len(rows) < n:
            raise FormatError(f"the grid that starts here has {len(rows)} of its {n} rows", first.line)
        yield _grid(rows, n)
        start += n


def _is_small_puzzle(rows: list[Row]) -> bool:
    """Whether the first of these lines of 16 marks is a 4x4 puzzle rather than a row of a 16x16."""
    givens = [[m for m in row.marks if m not in _BLANKS and m != "0"] for row in rows if len(row.marks) == 16]
    if not all(mark in "1234" for marks in givens for mark in marks):
        return False
    return len(givens) < 16 or any(len(set(marks)) < len(marks) for marks in givens)


def _without_headings(run: list[Row]) -> list[Row]:
    """The run less a row that numbers or letters the columns, and a column that does so for the rows."""
    head, body = run[0].marks, run[1:]
    n = len(body)
    if n in BOX_WIDTHS and _counts(head[-n:]) and _counts([row.marks[0] for row in body]):
        if len(head) in (n, n + 1) and all(len(row.marks) == n + 1 for row in body):
            return [row._replace(marks=row.marks[1:]) for row in body]
    filled = sum(any(row.marks) for row in body)
    if _counts(head) and body and (n % len(head) == 0 or (filled and filled % len(head) == 0)):
        return body
    return run


def _counts(marks: list[str]) -> bool:
    numbers = [str(number) for number in range(len(marks) + 1)]
    return marks in (numbers[:-1], numbers[1:]) or "".join(marks).upper() == _LETTERS[: len(marks)]


def _sheet_grids(run: list[Row]) -> list[Grid]:
    """Find the grids among a spreadsheet's empty rows and columns, if there is only one way to."""
    filled = [row for row in run if any(row.marks)]
    width = min(len(row.marks) for row in filled)
    used = sorted({column for row in filled for column, mark in enumerate(row.marks) if mark})
    if used[-1] >= width:
        short = min(filled, key=lambda row: len(row.marks))
        long = max(filled, key=lambda row: len(row.marks))
        odd, usual = (long, short) if len(filled[len(filled) // 2].marks) == width else (short, long)
        raise FormatError(
            f"this row has {len(odd.marks)} cells, but line {usual.line} has {len(usual.marks)}", odd.line
        )
    small = all(len(mark) < 2 and not mark.isalpha() for row in filled for mark in row.marks)
    for n in [9] * (small and width in (10, 11, 12)) + [width, width - 1]:
        lefts = range(max(0, used[-1] + 1 - n), min(used[0], width - n) + 1)
        tops, ways = _tops([any(row.marks) for row in run], n) if n in BOX_WIDTHS and lefts else ([], 0)
        if ways * len(lefts) > 1:
            raise FormatError(
                "cannot tell the grid's empty rows and columns from the space around it; "
                "delete that space, or put 0 in the empty cells",
                filled[0].line,
            )
        if ways:
            cut = [row._replace(marks=(row.marks[lefts[0] :] + [""] * n)[:n]) for row in run]
            return [_grid(cut[top : top + n], n) for top in tops]
    if width == 16 and _is_small_puzzle(filled):
        return [_grid([row], 4) for row in filled]
    height = run.index(filled[-1]) - run.index(filled[0]) + 1
    raise FormatError(
        f"the grid that starts here has {height} rows of {width} cells, which is no sudoku; "
        "a row of bare separators inside it counts as empty cells",
        filled[0].line,
    )


def _tops(filled: list[bool], n: int) -> tuple[list[int], int]:
    """The first rows of the fewest blocks of n rows that hold all filled rows, and in how many ways."""
    end = len(filled)
    blocks, ways = [end + 1] * end + [0], [0] * end + [1]  # for the rows from each one on
    for top in reversed(range(end)):
        choices = [] if filled[top] else [(blocks[top + 1], ways[top + 1])]
        if top + n <= end:
            choices.append((blocks[top + n] + 1, ways[top + n]))
        blocks[top] = min([count for count, found in choices if found], default=end + 1)
        ways[top] = min(2, sum(found for count, found in choices if count == blocks[top]))
    tops, top = [], 0
    while top < end and ways[0] == 1:
        if not filled[top] and ways[top + 1] and blocks[top + 1] == blocks[top]:
            top += 1
        else:
            tops.append(top)
            top += n
    return tops, ways[0]


def _grid(rows: list[Row], n: int) -> Grid:
    marks = {mark.upper() for row in rows for mark in row.marks}
    blanks = marks & (_BLANKS | {"X"} if n <= 9 else _BLANKS)
    givens = marks - blanks - {"0", "00"}
    if n <= 9 or not any(mark.isalpha() for mark in givens):
        alphabet = [str(number) for number in range(n + 1)]
    elif any(mark.isdigit() for mark in givens):
        alphabet = [*"0123456789", *_LETTERS][: n + 1]
    else:
        alphabet = ["", *_LETTERS[:n]]
    # 0 is a digit where something else marks the empty cells and the highest symbol is not needed.
    lowest = 0 if n > 9 and blanks and alphabet[0] in marks - blanks and alphabet[n] not in marks else 1
    symbols = tuple(alphabet[lowest : lowest + n])
    index = dict.fromkeys([*blanks, "0", "00"], -1) | {symbol: digit for digit, symbol in enumerate(symbols)}
    index |= {"0" + symbol: index[symbol] for symbol in symbols if len(symbol) == 1 and symbol.isdigit()}
    for row in rows:
        for place, mark in enumerate(row.marks, 1):
            if mark.upper() not in index:
                raise FormatError(
                    f"cell {place} is {shown(mark)}, but a {n}x{n} sudoku has {symbols[0]} to {symbols[-1]}",
                    row.line,
                )
    drawn = rows[0].box_width
    box_width = drawn if len(rows) == n and 1 < drawn < n and n % drawn == 0 else BOX_WIDTHS[n]
    return Grid(tuple(index[mark.upper()] for row in rows for mark in row.marks), symbols, lowest, box_width)
