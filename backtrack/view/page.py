"""The player: one page with its style, its scripts and the recording inside."""

import json
from html import escape
from importlib.resources import files
from string import Template

from .film import KEY_FRAME
from .tree import Tree

SCRIPTS = ("recording.js", "canvas.js", "controls.js")


def as_html(tree: Tree) -> str:
    folder = files(__package__) / "player"

    def read(name: str) -> str:
        return (folder / name).read_text(encoding="utf-8")

    return Template(read("page.html")).substitute(
        title=escape(tree.title),
        summary=escape(tree.summary()),
        style=read("page.css"),
        script="".join(map(read, SCRIPTS)),
        data=_data(tree),
    )


def _data(tree: Tree) -> str:
    """The recording as JSON with no `<` in it, so that nothing in it can end its element."""
    texts: dict[str, int] = {}
    nodes, film = tree.nodes, tree.film
    data = {
        "cut": tree.cut,
        "parent": [node.parent for node in nodes],
        "kind": [int(node.kind) for node in nodes],
        "untried": [node.untried for node in nodes],
        "move": [texts.setdefault(node.move, len(texts)) for node in nodes],
        "note": [texts.setdefault(node.note, len(texts)) for node in nodes],
        "texts": list(texts),
        "keyFrame": KEY_FRAME,
        "pieces": list(film.pieces),
        "frames": film.frames,
        "drawn": film.drawn,
    }
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
