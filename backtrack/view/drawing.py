"""The tree as an SVG picture. Leaves stand side by side in the order of the search."""

from html import escape

from .tree import Kind, Tree

LABELLED_LEAVES = 200
"""A tree with more leaves is drawn without its moves."""

_STYLE = (
    ".bt-tree{--paper:#fff;--ink:#1c2433;--soft:#5d6779;--line:#a9b1c0;--good:#0a7d4f;--bad:#c2372b;"
    "--cut:#96600a;font:12px system-ui,sans-serif}"
    "@media(prefers-color-scheme:dark){.bt-tree{--paper:#171b24;--ink:#e6eaf2;--soft:#9aa5b8;--line:#566178;"
    "--good:#4fd69c;--bad:#ff8a7d;--cut:#f0b952}}"
    ".bt-tree .paper{fill:var(--paper)}.bt-tree .ink{fill:var(--ink)}.bt-tree .soft{fill:var(--soft)}"
    ".bt-tree .line{stroke:var(--line)}.bt-tree .good{fill:var(--good)}.bt-tree .bad{stroke:var(--bad)}"
    ".bt-tree .cut{stroke:var(--cut)}"
)

# Each class has its light colors as attributes too, for viewers that read no style sheet.
_INK, _SOFT = 'class="ink" fill="#1c2433"', 'class="soft" fill="#5d6779"'
_LINE = 'class="line" stroke="#a9b1c0" fill="none"'
_MARKS = {
    Kind.INNER: (_SOFT, "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0"),
    Kind.SOLUTION: (
        'class="good" fill="#0a7d4f"',
        "m0-7l2.1 4.6 5 .6-3.7 3.4 1 5-4.4-2.5-4.4 2.5 1-5-3.7-3.4 5-.6z",
    ),
    Kind.DEAD_END: ('class="bad" stroke="#c2372b" stroke-width="2" fill="none"', "m-4-4l8 8m0-8l-8 8"),
    Kind.PRUNED: ('class="cut" stroke="#96600a" stroke-width="1.6" fill="none"', "m-4-4h8v8h-8zl8 8"),
}
_LEFT, _TOP = 110, 96


def as_svg(tree: Tree) -> str:
    nodes, counts = tree.nodes, tree.per_depth()
    last = tree.last_children()
    leaves = len(nodes) - len(last) + 1
    labelled = leaves <= LABELLED_LEAVES and len(counts) <= LABELLED_LEAVES
    texts = [node.move if len(node.move) <= 16 else node.move[:15] + "…" for node in nodes]
    column = _pill(max(texts[1:], key=len, default="")) + 5 if labelled else min(16, 2400 / leaves)
    row = 48 if labelled else min(48, 1600 / len(counts))
    width = round(max(620, _LEFT + leaves * column + 40, 40 + 9 * len(tree.title)))
    height = round(_TOP + (len(counts) - 1) * row + 44)
    left = _LEFT + (width - _LEFT - 20 - (leaves - 1) * column) / 2
    xs = [left + place * column for place in _places(tree)]
    ys = [_TOP + node.depth * row for node in nodes]

    edges, stubs, pills = [], [], []
    marks: dict[Kind, list[tuple[float, float]]] = {kind: [] for kind in _MARKS}
    for node, x, y, text in zip(nodes, xs, ys, texts):
        if node.depth:
            edges.append(f"M{xs[node.parent]:.1f} {ys[node.parent]:.1f}L{x:.1f} {y:.1f}")
        if node.untried:
            stubs.append(f"M{x:.1f} {y:.1f}l22 26")
        if node.kind is not Kind.INNER:
            marks[node.kind].append((x, y + 20 if labelled else y))
        if labelled:
            tip = escape(f"{node.move}: {node.note}" if node.note else node.move)
            pills.append(
                f'<g><title>{tip}</title><rect class="paper line" fill="#fff" stroke="#a9b1c0" '
                f'x="{x - _pill(text) / 2:.1f}" y="{y - 10}" width="{_pill(text)}" height="20" rx="10"/>'
                f'<text {_INK} x="{x:.1f}" y="{y + 4}" text-anchor="middle">{escape(text)}</text></g>'
            )
    scale = 1 if labelled else max(0.4, min(1, column / 14))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="bt-tree" role="img" font-family="sans-serif" '
            f'font-size="12" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
            f"<title>{escape(tree.summary())}</title><style>{_STYLE}</style>",
            f'<rect class="paper" fill="#fff" width="{width}" height="{height}" rx="8"/>',
            *_heading(tree),
            *_depths(counts, row),
            f'<path {_LINE} stroke-width="{1.2 * scale:.2f}" d="{"".join(edges)}"/>',
            f'<path {_LINE} stroke-dasharray="3 3" d="{"".join(stubs)}"/>',
            *pills,
            *(_marks(kind, marks[kind], scale) for kind in reversed(_MARKS) if marks[kind]),
            "</svg>",
        ]
    )


def _places(tree: Tree) -> list[float]:
    """Each node's column: a leaf has the next one, and a parent stands midway over its children."""
    last = tree.last_children()
    places, column = [], 0
    for number in range(len(tree.nodes)):
        places.append(float(column))
        column += number not in last
    for number in reversed(range(len(places))):
        if number in last:
            places[number] = (places[number + 1] + places[last[number]]) / 2
    return places


def _pill(text: str) -> int:
    return max(20, 7 * len(text) + 10)


def _marks(kind: Kind, points: list[tuple[float, float]], scale: float = 1) -> str:
    paint, shape = _MARKS[kind]
    path = "".join(f"M{x / scale:.1f} {y / scale:.1f}{shape}" for x, y in points)
    return f'<path {paint} transform="scale({scale:g})" d="{path}"/>'


def _heading(tree: Tree) -> list[str]:
    parts = [f'<text {_INK} x="20" y="28" style="font-size:15px;font-weight:600">{escape(tree.title)}</text>']
    x = 26
    for kind, text in tree.tallies():
        parts += _marks(kind, [(x, 46)]), f'<text {_SOFT} x="{x + 12}" y="50">{text}</text>'
        x += 7 * len(text) + 30
    return [*parts, f'<text {_INK} x="{_LEFT}" y="72">{escape(tree.cut)}</text>']


def _depths(counts: list[int], row: float) -> list[str]:
    lines = [(72.0, "depth", "nodes")]
    for depth in range(0, len(counts), int(18 / row) + 1):
        lines.append((_TOP + depth * row + 4, str(depth), f"{counts[depth]:,}"))
    return [
        f'<text {_SOFT} x="20" y="{y:.1f}">{depth}</text>'
        f'<text {_SOFT} x="98" y="{y:.1f}" text-anchor="end">{count}</text>'
        for y, depth, count in lines
    ]
