"""Graph files: which of the three formats a text is in, and what its repeated edges mean."""

import re
from collections import Counter
from typing import Any, Literal

from ..graph import Graph
from .dimacs import is_dimacs, parse_dimacs
from .edge_list import named_header, parse_edge_list
from .matrix import Matrix, find_matrix
from .rows import MAX_EDGES, Row, split_rows
from .text import FormatError

Format = Literal["edges", "matrix", "dimacs"]
Kind = Literal["directed", "simple", "multi"]

_KINDS = "--directed (one-way edges), --simple (one edge a pair) or --multi (parallel edges)"


def parse_graph(text: str, kind: Kind | None, format: Format | None, header: bool | None) -> Graph:
    if kind not in (None, "directed", "simple", "multi"):
        raise ValueError(f"kind must be 'directed', 'simple' or 'multi', not {kind!r}")
    if format not in (None, "edges", "matrix", "dimacs"):
        raise ValueError(f"format must be 'edges', 'matrix' or 'dimacs', not {format!r}")
    rows = split_rows(text)
    if not any(any(row.cells) for row in rows):
        raise FormatError("found no graph: there are only blank lines and comments")
    if format is None and (header is not None or named_header(rows)) and not is_dimacs(rows):
        format = "edges"
    if format == "dimacs" or (format is None and is_dimacs(rows)):
        graph, line = parse_dimacs(rows)
    elif format != "edges" and (matrix := find_matrix(rows, certain=format == "matrix")):
        return _from_matrix(matrix, kind)
    else:
        graph, line = parse_edge_list(_without_arrows(rows), header)
        if kind is None and any("->" in row.cells[1:2] for row in rows):
            kind = "directed"
    if kind == "simple":
        pairs = {(a, b) if a <= b else (b, a): None for a, b in graph.edges}
        return Graph(list(pairs), graph.nodes)
    if kind is None:
        arcs = Counter(edge for edge in graph.edges if edge[0] != edge[1])
        if arcs and all(arcs[b, a] == times for (a, b), times in arcs.items()):
            raise FormatError(f"every edge is listed in both directions; say {_KINDS}", line)
    return Graph(graph.edges, graph.nodes, kind == "directed")


def _without_arrows(rows: list[Row]) -> list[Row]:
    return [
        Row(row.line, row.cells[:1] + row.cells[2:], row.sheet)
        if len(row.cells) > 2 and re.fullmatch("--?|<?->", row.cells[1])
        else row
        for row in rows
    ]


def _from_matrix(matrix: Matrix, kind: Kind | None) -> Graph:
    labels, entries, lines = matrix
    edges: list[tuple[Any, Any]] = []
    for (i, j), entry in entries.items():
        mirror = entries.get((j, i), 0.0)
        place = f"row {labels[i]}, column {labels[j]} is {entry:g}"
        if kind in (None, "multi") and entry != mirror:
            raise FormatError(
                f"the matrix is not symmetric: {place}, but its mirror is {mirror:g}; "
                "mend it, or say --directed or --simple",
                lines[i],
            )
        if kind is None and entry != 1:
            raise FormatError(
                f"{place}; say --simple if that is a weight, or --multi if it counts edges", lines[i]
            )
        if kind != "simple" and not (0 < entry <= MAX_EDGES - len(edges) and entry.is_integer()):
            raise FormatError(f"{place}, which is no count of edges up to {MAX_EDGES:,} in all", lines[i])
        if kind == "directed" and entry != 1:
            raise FormatError(f"{place}, but a matrix of one-way edges may hold only 0 and 1", lines[i])
        if kind == "directed" or i <= j or not mirror:
            edges += [(labels[i], labels[j])] * (1 if kind == "simple" else int(entry))
    return Graph(edges, labels, kind == "directed")
