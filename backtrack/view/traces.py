"""A finished recording, and its forms."""

from html import escape
from os import PathLike
from pathlib import Path

from .drawing import as_svg
from .page import as_html
from .text import as_text
from .tree import Kind, Tree


class Trace:
    """A recorded search. `str()` gives its tree as text, and a notebook shows the player.

    Attributes:
        nodes: The nodes recorded, the root included.
        solutions: Those that are solutions.
        dead_ends: Those that have no candidates.
        pruned: Those given up by `is_dead_end`, a bound, a key or `max_depth`.
        per_depth: The number of nodes at each depth.
        complete: The recording went on to the end of the tree.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.nodes = len(tree.nodes)
        self.solutions = tree.count(Kind.SOLUTION)
        self.dead_ends = tree.count(Kind.DEAD_END)
        self.pruned = tree.count(Kind.PRUNED)
        self.per_depth = tree.per_depth()
        self.complete = not tree.cut

    def html(self) -> str:
        """The player, as one page that needs no network."""
        return as_html(self._tree)

    def svg(self) -> str:
        """The tree as a picture."""
        return as_svg(self._tree)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the player (`.html`), the picture (`.svg`) or the text (`.txt`)."""
        forms = {".html": as_html, ".htm": as_html, ".svg": as_svg, ".txt": as_text}
        file = Path(path).expanduser()
        if file.suffix.lower() not in forms:
            raise ValueError(f"cannot tell what to write to {str(file)!r}: end it in .html, .svg or .txt")
        file.write_text(forms[file.suffix.lower()](self._tree).rstrip("\n") + "\n", encoding="utf-8")

    def __str__(self) -> str:
        return as_text(self._tree)

    def __repr__(self) -> str:
        return f"<Trace of {self._tree.summary()}>"

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Search of {escape(self._tree.title)}" sandbox="allow-scripts" '
            f'style="width:100%;height:600px;border:0" srcdoc="{escape(self.html())}"></iframe>'
        )

    def _repr_svg_(self) -> str:
        return self.svg()
