"""Adjacency matrices: a square of numbers, with or without labels above and to the left."""

import re
from typing import Any, NamedTuple

from .rows import NUMBER, Row, labels_of
from .text import FormatError, shown

_TRUTH = {"": "0", "true": "1", "false": "0"}
_BITS = {"", "0", "1", "0.0", "1.0", "true", "false"}


class Matrix(NamedTuple):
    labels: list[Any]
    entries: dict[tuple[int, int], float]  # those that are not 0
    lines: list[int]


def find_matrix(rows: list[Row], certain: bool) -> Matrix | None:
    """The matrix that the rows hold, or None if they are an edge list, which `certain` rules out."""
    filled = [row for row in rows if any(row.cells)]
    if _is_packed(filled[-1]) and (certain or 2 * sum(map(_is_packed, filled)) > len(filled)):
        rows = filled = [row._replace(cells=list(row.cells[0])) if _is_packed(row) else row for row in filled]
    if not certain and len(filled) > 20 and max(len(row.cells) for row in filled) < 4:
        return None
    for block in (filled, _inner(rows), rows, _trimmed(filled)):
        for titles in range(min(4, len(block))):
            if (matrix := _matrix(block[titles:], certain)) is not None:
                return matrix
            if sum(bool(NUMBER.fullmatch(cell)) for cell in block[titles].cells) > 1:
                break
    if certain or _resembles_matrix(filled):
        _refuse(filled)
    return None


def _resembles_matrix(rows: list[Row]) -> bool:
    """Whether most rows have more numbers than an edge with weights would, or only 0s and 1s."""
    widths = [sum(bool(NUMBER.fullmatch(cell)) for cell in row.cells) for row in rows]
    usual = sorted(widths)[len(widths) // 2]
    bits = sum(_is_bits(row.cells[1:]) for row in rows)
    return usual > 4 or (usual > 2 and 4 * bits >= 3 * len(rows) > 9)


def _matrix(rows: list[Row], certain: bool) -> Matrix | None:
    """The matrix, if the rows are exactly one."""
    head, body = rows[0].cells, rows[1:]
    n = len(body)
    widths = {len(row.cells) for row in body}
    sides = [row.cells[0] for row in body if row.cells]
    has_corner = len(head) == n + 1 and not (head[0] and _is_bits([head[0], *sides]))
    if widths == {n + 1} and (len(head) == n or has_corner) and (n > 1 or certain or not head[0]):
        if _are_labels(sides) and set(head[-n:]) == set(sides):  # labels above and to the left
            place = {label: column for column, label in enumerate(head[-n:], 1)}
            ordered = [row._replace(cells=[row.cells[place[label]] for label in sides]) for row in body]
            return _read(sides, ordered, 0, certain or n > 2 or not (head[0] and _is_numeric(sides)))
    if widths == {n} and len(head) == n and _are_labels(head):  # labels above
        named = not _is_numeric(head) and all(_is_bits(row.cells) for row in body)
        return _read(head, body, 0, certain or n > 3 or (named and n > 1))
    n, sides = n + 1, [*head[:1], *sides]
    if widths <= {n} and len(head) == n:
        return _read([str(number) for number in range(n)], rows, 0, certain or n > 3)
    if widths == {n + 1} and len(head) == n + 1 and _are_labels(sides):  # labels to the left
        if certain or (n > 2 and not any(map(NUMBER.fullmatch, sides))):
            return _read(sides, rows, 1, True)
    return None


def _read(labels: list[str], rows: list[Row], skip: int, certain: bool) -> Matrix | None:
    """Two or three columns may as well be edges, with weights. Only the entries can tell."""
    if not all(_is_numeric(row.cells[skip:]) for row in rows):
        return None
    entries = {
        (i, j): entry
        for i, row in enumerate(rows)
        for j, cell in enumerate(row.cells[skip:])
        if cell != "0" and (entry := float(_TRUTH.get(cell.lower(), cell).replace(",", ".")))
    }
    if not certain:
        bits = set(entries.values()) <= {1}
        mirrored = all(i != j and entries.get((j, i)) == entry for (i, j), entry in entries.items())
        if len(rows) < 2 or not (bits or (mirrored and len(rows) == 3)):
            return None
        if len(rows) == 2 or not bits:
            raise FormatError(
                "this may be a matrix or a list of edges; say --format matrix or --format edges", rows[0].line
            )
    return Matrix(labels_of(labels), entries, [row.line for row in rows])


def _refuse(rows: list[Row]) -> None:
    """Name the first place where the rows fail to be a matrix."""
    usual = rows[len(rows) // 2]
    for row in rows[1:] + rows[:1]:
        labelled = not _is_numeric(usual.cells[:1])
        is_head = row is rows[0] and 2 * sum(_is_numeric([cell]) for cell in row.cells) <= len(row.cells)
        if len(row.cells) != len(usual.cells):
            raise FormatError(
                f"this matrix row has {len(row.cells)} entries, but line {usual.line} has {len(usual.cells)}",
                row.line,
            )
        for cell in row.cells[labelled:]:
            if not is_head and not _is_numeric([cell]):
                raise FormatError(f"the matrix entry {shown(cell)} is not a number", row.line)
    raise FormatError(
        f"a matrix must be square, with the same labels above and to the left if any, "
        f"but this has {len(rows)} rows of {len(usual.cells)} entries; "
        "for edges with weights, say --format edges",
        rows[0].line,
    )


def _inner(rows: list[Row]) -> list[Row]:
    """The rows from the first to the last that holds anything."""
    filled = [index for index, row in enumerate(rows) if any(row.cells)]
    return rows[filled[0] : filled[-1] + 1]


def _trimmed(rows: list[Row]) -> list[Row]:
    """The rows less the empty columns on either side."""
    used = [column for row in rows for column, cell in enumerate(row.cells) if cell]
    left, right = min(used), max(used)
    return [row._replace(cells=row.cells[left : right + 1]) for row in rows]


def _is_packed(row: Row) -> bool:
    return len(row.cells) == 1 and bool(re.fullmatch("[01]{2,}", row.cells[0]))


def _are_labels(cells: list[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells)


def _is_numeric(cells: list[str]) -> bool:
    return all(cell.lower() in _TRUTH or NUMBER.fullmatch(cell) for cell in set(cells))


def _is_bits(cells: list[str]) -> bool:
    return all(cell.lower() in _BITS for cell in set(cells))
