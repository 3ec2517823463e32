"""DIMACS .col: `c` lines are comments, `p edge VERTICES EDGES` comes first, and `e A B` is an edge."""

from ..graph import Graph
from .rows import MAX_EDGES, MAX_VERTICES, WHOLE, Row
from .text import FormatError, shown


def is_dimacs(rows: list[Row]) -> bool:
    lines = [words for row in rows[:10_000] if (words := _words(row)) and words[0] != "c"]
    if any(words[0] == "p" and len(words) > 3 and words[1].isalpha() for words in lines):
        return True
    return any(words[0] == "e" for words in lines) and all(
        words[0] in "pe" and len(words) > 2 and words[2].isdigit() for words in lines
    )


def parse_dimacs(rows: list[Row]) -> tuple[Graph, int]:
    """The graph, on the vertices 1 to n, and the line of its first edge."""
    head = first = vertices = promised = 0
    edges = []
    for row in rows:
        words = _words(row)
        if not words or words[0] in ("c", "n"):
            continue
        if words[0] == "p":
            if head:
                raise FormatError(f"a second p line; the first is line {head}", row.line)
            if len(words) != 4 or words[1] not in ("edge", "edges", "col"):
                raise FormatError("expected `p edge VERTICES EDGES`", row.line)
            vertices = _number(words[2], 0, MAX_VERTICES, "the number of vertices", row.line)
            promised = _number(words[3], 0, MAX_EDGES, "the number of edges", row.line)
            head = row.line
        elif words[0] == "e":
            if not head:
                raise FormatError("an edge comes before the line `p edge VERTICES EDGES`", row.line)
            if len(words) not in (3, 4):
                raise FormatError("expected `e A B`", row.line)
            a, b = (_number(word, 1, vertices, "a vertex", row.line) for word in words[1:3])
            edges.append((a, b))
            first = first or row.line
        elif head:
            raise FormatError(f"a line must begin with c, p or e, not {shown(words[0])}", row.line)
    if not head:
        raise FormatError("found no line `p edge VERTICES EDGES`")
    if len(edges) < promised != 2 * len(edges):  # some files count each edge at both ends
        raise FormatError(
            f"{promised:,} edges are promised, but {len(edges):,} follow; is it cut short?", head
        )
    return Graph(edges, list(range(1, vertices + 1))), first


def _words(row: Row) -> list[str]:
    return " ".join(row.cells).lower().split()


def _number(word: str, least: int, most: int, what: str, line: int) -> int:
    number = WHOLE.fullmatch(word)
    if not number or not least <= int(number[1]) <= most:
        raise FormatError(f"{what} must be from {least} to {most:,}, not {shown(word)}", line)
    return int(number[1])
