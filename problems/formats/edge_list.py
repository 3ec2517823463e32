"""Edge lists: two vertices a row, then any weights. A row with one vertex adds it without an edge."""

import re
from collections import Counter

from ..graph import Graph
from .rows import MAX_EDGES, MAX_VERTICES, NUMBER, WHOLE, Row, labels_of
from .text import FormatError, shown

_FROM = re.compile(r"(source|src|from|start|origin|tail|parent)([ _]?(id|node|vertex))?", re.IGNORECASE)
_TO = re.compile(r"(target|dst|dest|destination|to|end|head|child)([ _]?(id|node|vertex))?", re.IGNORECASE)
_EITHER = re.compile(r"(node|vertex|id|endpoint|column|col)[ _]?[12ab]?", re.IGNORECASE)


def parse_edge_list(rows: list[Row], header: bool | None) -> tuple[Graph, int]:
    """The graph, and the line of its first edge."""
    rows = _tidy(rows)
    extra: list[str] = []
    left, right = 0, 1
    named = None if header is False else named_header(rows)
    if named:
        index, left, right = named
        width, rows = len(rows[index].cells), rows[index + 1 :]
    else:
        skip = int(header) if header is not None else _unnamed_header(rows)
        if skip and rows[1:]:
            extra = _counted_vertices(rows[0], rows[1:]) or []
        width, rows = len(rows[skip - 1].cells) if skip else 0, rows[skip:]
    if len(rows) > MAX_EDGES:
        raise FormatError(
            f"there are more than {MAX_EDGES:,} edges, which is the limit", rows[MAX_EDGES].line
        )
    _check_columns(rows, width)

    pairs, names = [], {}
    for row in rows:
        a, b = (row.cells[column] if column < len(row.cells) else "" for column in (left, right))
        if not a:
            raise FormatError(f"the first vertex is missing, in column {left + 1}", row.line)
        if not b and any(row.cells[max(left, right) :]):
            raise FormatError(f"the second vertex is missing, in column {right + 1}", row.line)
        for name in (a, b) if b else (a,):
            if name not in names:
                names[name] = row.line
        if b:
            pairs.append((a, b))
    if not pairs:
        raise FormatError("found no edge, which is a row of two vertices", rows[0].line if rows else None)
    _check_names(names)
    every = [*names, *extra]
    label = dict(zip(every, labels_of(every)))
    edges = [(label[a], label[b]) for a, b in pairs]
    return Graph(edges, list(dict.fromkeys(label.values()))), rows[0].line


def _tidy(rows: list[Row]) -> list[Row]:
    """The rows less empty ones, empty cells at their ends, and empty columns before them all."""
    rows = [row for row in rows if any(row.cells)]
    margin = min(next(column for column, cell in enumerate(row.cells) if cell) for row in rows)
    for row in rows:
        del row.cells[:margin]
        while not row.cells[-1]:
            row.cells.pop()
    return rows


def named_header(rows: list[Row]) -> tuple[int, int, int] | None:
    """The row, among the first few, that names the columns of the two ends; and those columns."""
    for index, row in enumerate(rows[:5]):
        for first, second in ((_FROM, _TO), (_EITHER, _EITHER)):
            lefts = [column for column, cell in enumerate(row.cells) if first.fullmatch(cell)]
            rights = [column for column, cell in enumerate(row.cells) if second.fullmatch(cell)]
            if lefts and rights and lefts[0] != rights[-1]:
                left, right = lefts[-2 if first is second else 0], rights[-1]
                others = (other for other in rows if other.cells != row.cells)
                if not any(row.cells[left] in r.cells or row.cells[right] in r.cells for r in others):
                    return index, left, right
    return None


def _unnamed_header(rows: list[Row]) -> int:
    """How many rows at the top are titles or a header, going by how they differ from the rest."""
    words = [index for index, row in enumerate(rows) if not all(map(NUMBER.fullmatch, row.cells[:2]))]
    if words and words[-1] == len(words) - 1 < len(rows) - 1 and len(words) < 5:
        below = {cell for row in rows[len(words) :] for cell in row.cells[:2]}
        above = Counter(cell for row in rows[: len(words)] for cell in row.cells[:2])
        if not below & above.keys() and (len(rows[len(words) - 1].cells) > 1 or len(min(above, key=len)) > 2):
            return len(words)
    first, rest = rows[0], rows[1:]
    if not rest:
        return 0
    if len(first.cells) > 2 and not NUMBER.fullmatch(first.cells[2]):
        if all(len(row.cells) > 2 and NUMBER.fullmatch(row.cells[2]) for row in rest):
            return 1
    others = {cell for row in rest for cell in row.cells[:2]}
    if _counted_vertices(first, rest) is not None:
        doubt = "may count the vertices and edges"
    elif words and others.isdisjoint(first.cells[:2]) and _stands_out(first.cells[:2], others):
        doubt = "may be a header, as its names are in no other row"
    else:
        return 0
    raise FormatError(f"{shown(' '.join(first.cells))} {doubt}; say --header or --no-header", first.line)


def _stands_out(names: list[str], others: set[str]) -> bool:
    return min(map(len, names)) > 2 or max(map(len, names)) > max(map(len, others)) or names == ["u", "v"]


def _counted_vertices(first: Row, rest: list[Row]) -> list[str] | None:
    """The vertices that a first row such as "5 8" or "5" would promise, if the rest bears it out."""
    if not all(WHOLE.fullmatch(cell) and cell.isdigit() for cell in first.cells):
        return None
    counts = [int(cell) for cell in first.cells]
    if len(counts) > 1 and (counts[-1] != len(rest) or (len(counts) > 2 and counts[0] != counts[1])):
        return None
    labels = set(labels_of([cell for row in rest for cell in row.cells[:2]]))
    if not all(isinstance(label, int) and label >= 0 for label in labels):
        return None
    lowest = 0 if 0 in labels else 1
    if max(labels) >= counts[0] + lowest or (len(counts) == 1 and counts[0] != len(labels)):
        return [] if counts == [len(rest)] else None
    if counts[0] > MAX_VERTICES:
        raise FormatError(
            f"this counts {counts[0]:,} vertices, and the limit is {MAX_VERTICES:,}; "
            "if it is an edge, say --no-header",
            first.line,
        )
    return [str(vertex) for vertex in range(lowest, counts[0] + lowest)]


def _check_columns(rows: list[Row], header_width: int) -> None:
    """Cells after the second must be weights, not more neighbours or the rest of a name."""
    edges = [row for row in rows if len(row.cells) > 1]
    shortest = min(edges, key=lambda row: len(row.cells), default=None)
    ends = {cell for row in edges for cell in row.cells[:2]}
    for row in edges:
        if len(row.cells) == 2 or (row.sheet and len(row.cells) <= header_width):
            continue
        for cell in row.cells[2:]:
            if (
                (cell in ends or not row.sheet)
                and not NUMBER.fullmatch(cell)
                and len(row.cells) != header_width
            ):
                raise FormatError(
                    f"expected two vertices and perhaps a weight, but {shown(cell)} follows; "
                    "list one edge a row, with a comma between names that hold blanks",
                    row.line,
                )
        if shortest and len(row.cells) != len(shortest.cells):
            if not all(NUMBER.fullmatch(cell) and not cell.isdigit() for cell in row.cells[2:]):
                raise FormatError(
                    f"this row has {len(row.cells)} cells, "
                    f"but line {shortest.line} has {len(shortest.cells)}; "
                    "an edge list has one edge a row",
                    row.line,
                )


def _check_names(names: dict[str, int]) -> None:
    """Refuse names that show the file to be something else, or a row to be no edge."""
    for name, line in names.items():
        if name.endswith(":") or name.count("(") != name.count(")") or name.count("[") != name.count("]"):
            raise FormatError(f"{shown(name)} is no vertex; an edge list has two plain names a row", line)
    words = [name for name in names if not NUMBER.fullmatch(name)]
    if 0 < len(words) <= 2 < len(names) - len(words):
        for name in words:
            if re.match(r"(?i)totals?\b|sum\b|nan$|n/a$|#|-?[0-9]|\W+$", name):
                raise FormatError(f"{shown(name)} stands among vertices that are numbers", names[name])
