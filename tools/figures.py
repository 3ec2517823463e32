"""Make every figure of the docs from real searches: python tools/figures.py

The classes are those that the tutorial's pages tell the reader to save. MkDocs also calls this as a hook.
Of the files in docs/figures, only the README's picture is kept in the repository.
"""

import json
from collections.abc import Iterator
from itertools import pairwise
from math import atan2, degrees, dist
from pathlib import Path
from types import SimpleNamespace

from examples import blocks

import backtrack
from problems import Nikolaus, Queens
from problems.pictures import CORNERS

DOCS = Path(__file__).resolve().parent.parent / "docs"


def saved_on(page, mended=True):
    """What the first file of a tutorial page defines, with or without the page's corrections."""
    parts = [block for block in blocks(DOCS / "tutorial" / page) if block.file]
    text, names = "", {"__name__": "tutorial"}
    for block in parts:
        if block.file == parts[0].file and (mended or block.language != "diff"):
            text = block.edit(text)
    exec(text, names)
    return SimpleNamespace(**names)


def figure(name, body, data=None):
    """One line of HTML, so that Markdown leaves it alone. docs/assets/figures.js brings it to life."""
    attribute = "" if data is None else f" data-recorded='{json.dumps(data, separators=(',', ':'))}'"
    return f'<div class="figure" id="{name}"{attribute}>{body}</div>\n'


def drawings():
    """Each trail as one line that cuts its corners, which shows how the strokes join."""

    def towards(a, b, length):
        share = length / dist(CORNERS[a], CORNERS[b])
        return " ".join(f"{p + (q - p) * share:.0f}" for p, q in zip(CORNERS[a], CORNERS[b]))

    def arrowhead(a, b):
        (ax, ay), (bx, by) = CORNERS[a], CORNERS[b]
        place = f"translate({towards(a, b, 78)}) rotate({degrees(atan2(by - ay, bx - ax)):.0f})"
        return f'<path class="head" transform="{place}" d="M14 0l-28 14v-28z"/>'

    cells = []
    for trail in backtrack.solutions(Nikolaus(start=0)):
        x, y = CORNERS[trail[0]]
        line = f"M{x} {y}"
        for before, corner, after in zip(trail, trail[1:], trail[2:]):
            bend = "{} {}".format(*CORNERS[corner])
            line += f"L{towards(corner, before, 48)}Q{bend} {towards(corner, after, 48)}"
        line += "L{} {}".format(*CORNERS[trail[-1]])
        heads = "".join(arrowhead(a, b) for a, b in pairwise(trail))
        cells.append(
            f'<figure tabindex="0"><svg viewBox="48 36 224 276" aria-hidden="true"><path d="{line}"/>'
            f'<path class="ink" pathLength="1" d="{line}"/>{heads}'
            f'<circle cx="{x}" cy="{y}" r="15"/></svg>'
            f"<figcaption>{''.join(map(str, trail))}</figcaption></figure>"
        )
    return figure("drawings", "".join(cells))


def families():
    family = saved_on("queens.md").family
    cells = []
    for solution in sorted({min(family(solution)) for solution in backtrack.solutions(Queens(8))}):
        board, size = Queens(8), len(family(solution))
        for column in solution:
            board.apply(column)
        caption = f"family of {size}" if size == 8 else f"<b>family of {size}</b>"
        cells.append(f"<figure>{board._repr_svg_(solution)}<figcaption>{caption}</figcaption></figure>")
    return figure("families", "".join(cells))


class Overheard(backtrack.Wrapper):
    """Notes each call that the engine makes, with its argument or its answer."""

    def __init__(self, problem):
        super().__init__(problem)
        self.calls = []
        for name in ("is_dead_end", "is_complete", "candidates", "apply", "undo"):
            setattr(self, name, lambda *move, name=name: self.pass_on(name, move))

    def pass_on(self, name, move):
        answer = getattr(self.problem, name)(*move)
        self.calls.append([name, move[0] if move else answer, self.problem.height])
        return answer


def flowchart():
    """Boxes are named after the calls, so that the script on the page can light them in turn."""

    def box(name, x, y, text, width=170, radius=6):
        shape = f'<rect x="{x - width / 2}" y="{y - 16}" width="{width}" height="32" rx="{radius}"/>'
        if text.endswith("?"):
            shape = f'<path d="M{x - width / 2} {y}l14-16h{width - 28}l14 16-14 16h{28 - width}z"/>'
        return f'<g data-box="{name}">{shape}<text x="{x}" y="{y + 5}">{text}</text></g>'

    def arrow(line, label="", x=0, y=0):
        return f'<path class="arrow" d="{line}"/><text class="label" x="{x}" y="{y}">{label}</text>'

    column = [
        ("enter", "explore"),
        ("is_dead_end", "is_dead_end() ?"),
        ("is_complete", "is_complete() ?"),
        ("candidates", "candidates()"),
        ("more", "a move left ?"),
        ("apply", "apply(move)"),
        ("recurse", "explore, one deeper"),
        ("undo", "undo(move)"),
    ]
    parts = [
        box(name, 125, 20 + 56 * row, text, radius=16 if "explore" in text else 6)
        for row, (name, text) in enumerate(column)
    ]
    for row, label in enumerate(["", "no", "no", "", "yes", "", ""]):
        parts.append(arrow(f"M125 {36 + 56 * row}v22", label, 145, 52 + 56 * row))
    for name, y, label, text in [
        ("pruned", 76, "yes", "return"),
        ("solution", 132, "yes", "count it, return"),
        ("return", 244, "no", "return"),
    ]:
        parts += arrow(f"M210 {y}h38", label, 228, y - 7), box(name, 320, y, text, 140, 16)
    parts.append(arrow("M40 412H12V244H38"))
    head = (
        '<marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" '
        'orient="auto"><path d="M0 0l8 4-8 4z"/></marker>'
    )
    chart = f'<svg viewBox="0 0 394 432" role="img" aria-label="Flowchart">{head}{"".join(parts)}</svg>'
    problem = Overheard(saved_on("engine.md").Stairs(3))
    backtrack.count(problem, backend="python")
    return figure("flowchart", chart, problem.calls)


def nodes_of(problem, question="count"):
    search = backtrack.Search(problem, backend="python")
    getattr(search, question)()
    return search.stats.nodes


def savings(van):
    rows = [
        ("Count, plain", nodes_of(van.Van())),
        ("pruned", nodes_of(van.Pruned())),
        ("and ordered", nodes_of(van.Ordered())),
        ("and keyed", nodes_of(van.Keyed())),
        ("Minimize, ordered", nodes_of(van.Fewest(), "minimize")),
        ("and bounded", nodes_of(van.Bounded(), "minimize")),
    ]
    bars = [
        f'<span>{name}</span><span><i style="width:{nodes / rows[0][1]:.2%}"></i></span><b>{nodes:,}</b>'
        for name, nodes in rows
    ]
    return figure("savings", "".join(bars))


def pieces():
    """The sizes of the subtrees of nine queens, for a cut at each of the first depths."""

    def size(path):
        board = Queens(9)
        for column in path:
            board.apply(column)
        return nodes_of(board)

    def paths(depth):
        board = Queens(9)
        top = backtrack.Wrapper(board)
        top.is_complete = lambda: board.row == depth
        return backtrack.all_solutions(top, backend="python")

    sizes = [[size(path) for path in paths(depth)] for depth in range(4)]
    return figure("pieces", "<noscript>This figure needs JavaScript.</noscript>", sizes)


def figures() -> Iterator[tuple[str, str]]:
    yield "queens.svg", backtrack.trace(Queens(4)).svg() + "\n"
    yield "house.html", backtrack.trace(Nikolaus(start=0), title="House(0)").html()
    yield "queens.html", backtrack.trace(Queens(4), title="Queens(4)").html()
    yield "forgetful.html", backtrack.trace(saved_on("engine.md").Forgetful(3)).html()
    yield "dominoes-bug.html", backtrack.trace(saved_on("own-puzzle.md", mended=False).Dominoes(2, 3)).html()
    van = saved_on("search-less.md")
    for name, kind, question in [
        ("plain", van.Van, "count"),
        ("pruned", van.Pruned, "count"),
        ("ordered", van.Ordered, "count"),
        ("keyed", van.Keyed, "count"),
        ("bounded", van.Bounded, "minimize"),
    ]:
        yield f"van-{name}.html", backtrack.trace(kind(range(1, 8), 12), question=question).html()
    yield "drawings.txt", drawings()
    yield "families.txt", families()
    yield "flowchart.txt", flowchart()
    yield "savings.txt", savings(van)
    yield "pieces.txt", pieces()


def on_pre_build(config=None):
    """Write the figures that have changed; writing the others would make `mkdocs serve` start again."""
    (DOCS / "figures").mkdir(exist_ok=True)
    for name, text in figures():
        file = DOCS / "figures" / name
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    on_pre_build()
