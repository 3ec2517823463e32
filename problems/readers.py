"""Problems from the text of real files. Any text gives a problem or a `FormatError`.

    >>> import backtrack
    >>> backtrack.count(read_trail("from,to\\na,b\\nb,c\\nc,a\\n"))
    6

`load(path, reader)` does the same for a file, and adds its name to the error.
"""

import os
import sys
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from .coloring import Coloring
from .euler import EulerTrail
from .exact_cover import ExactCover
from .formats.dlx import parse_cover
from .formats.graphs import Format, Kind, parse_graph
from .formats.sudoku import parse_sudokus
from .formats.text import MAX_CHARACTERS, FormatError
from .graph import Graph
from .maze import Maze
from .sudoku import Sudoku

__all__ = [
    "FormatError",
    "Graph",
    "load",
    "read_coloring",
    "read_cover",
    "read_graph",
    "read_maze",
    "read_sudokus",
    "read_trail",
]

Result = TypeVar("Result")


def load(path: str | os.PathLike[str], reader: Callable[..., Result], **options: Any) -> Result:
    """Give the text of a UTF-8 file to a reader. The path `-` is standard input."""
    name = "standard input" if path == "-" else os.fspath(path)
    if path == "-":
        data = sys.stdin.buffer.read(MAX_CHARACTERS + 1)
    else:
        with open(path, "rb") as file:
            data = file.read(MAX_CHARACTERS + 1)
    if len(data) > MAX_CHARACTERS:
        raise FormatError(f"the file is larger than the limit of {MAX_CHARACTERS:,} bytes", None, name)
    try:
        return reader(data.decode("utf-8"), **options)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError("this is not UTF-8 text; save it as UTF-8 text or CSV", line, name) from None
    except FormatError as error:
        raise FormatError(error.cause, error.line, name) from None


def read_graph(
    text: str, kind: Kind | None = None, format: Format | None = None, header: bool | None = None
) -> Graph:
    """An edge list, an adjacency matrix or a DIMACS graph. Each option is needed only if an error asks.

    Args:
        kind: `"directed"` for one-way edges, `"simple"` for one edge a pair however often it is listed,
            `"multi"` for parallel edges.
        format: `"edges"`, `"matrix"` or `"dimacs"`.
        header: Whether the first row of an edge list is a header.
    """
    return parse_graph(text, kind, format, header)


def read_trail(text: str, start: Hashable | None = None, **options: Any) -> EulerTrail:
    """The trails of a graph; the options are those of `read_graph`."""
    return EulerTrail(read_graph(text, **options), start)


def read_coloring(text: str, colors: int | None = None, **options: Any) -> Coloring:
    """The colorings of a graph; the options are `format` and `header`, as for `read_graph`."""
    return Coloring(read_graph(text, "simple", **options), colors=colors)


def read_maze(text: str) -> Maze:
    """A text maze."""
    return Maze(text)


def read_sudokus(text: str) -> list[Sudoku]:
    """Every sudoku in the text."""
    return [Sudoku(grid) for grid in parse_sudokus(text)]


def read_cover(text: str) -> ExactCover:
    """An exact cover in Knuth's DLX format."""
    return ExactCover(*parse_cover(text))
