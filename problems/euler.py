"""Euler trails: the house's game on any graph. Use every edge once without lifting the pen.

Edge e can be drawn in two senses, the darts 2e and 2e + 1; a one-way edge has only the first. The unused
darts that leave a vertex form a linked list. A move is a dart, and a solution is the tuple of vertices.

    >>> import backtrack
    >>> backtrack.first(EulerTrail([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")], start="d"))
    ('d', 'c', 'a', 'b', 'c')
    >>> EulerTrail([(0, 1), (0, 2), (0, 3)]).obstacle
    '4 vertices have odd degree (0, 1, 2, 3), and a trail allows only 2'

The lists follow one trail that Hierholzer's method found, so the first descent never backs up.
"""

from collections.abc import Hashable, Sequence
from typing import Any

from .graph import Numbered, distances, some

HANDFUL = 16
"""The darts offered at once. At a busier vertex one more move, ~dart, says "none of these: go on there"."""

WORD = 60
KEYED_EDGES = 600


class EulerTrail:
    """Trails through every edge. Parallel edges are distinct; a loop is drawn in one way only.

    Args:
        edges: Pairs of hashable labels, a dict of neighbours, or a networkx graph.
        start: The first vertex; by default, any.
        directed: Edges are one-way, as they are anyway in a directed networkx graph.

    Attributes:
        obstacle: Why there is no trail, or None if there is one.
    """

    checkpoint_version = 1

    def __init__(self, edges: Any, start: Hashable | None = None, directed: bool = False) -> None:
        graph = Numbered(edges, directed=directed)
        self.labels, self.directed, self.edges = graph.labels, graph.directed, len(graph.pairs)
        starts, self.obstacle = _starts(graph, None if start is None else graph.number(start))

        # After the darts comes one anchor a vertex. It heads that vertex's list, and as a move it puts
        # the pen down there.
        self.darts = darts = 2 * self.edges
        self.target = [end for a, b in graph.pairs for end in (b, a)] + list(range(len(self.labels)))
        self.openings = [darts + vertex for vertex in starts]
        self.after = list(range(len(self.target)))
        self.before = self.after[:]
        for dart in _hierholzer(graph, starts[0]) if starts else ():
            self.attach(dart)
            if not self.directed and self.target[dart] != self.target[dart ^ 1]:
                self.attach(dart ^ 1)

        self.trail: list[int] = []
        self.offers = [-1]  # after each move, the first dart on offer
        self.used = [0] * (self.edges // WORD + 1)  # one bit an edge
        if self.edges > KEYED_EDGES:  # a key would cost more than the node, and hardly ever repeat
            self.state_key = None  # type: ignore[assignment]

    def candidates(self) -> list[int]:
        if not self.trail:
            return self.openings
        moves: list[int] = []
        dart = self.offers[-1]
        while dart < self.darts:
            if len(moves) == HANDFUL:
                moves.append(~dart)
                break
            moves.append(dart)
            dart = self.after[dart]
        return moves

    def apply(self, dart: int) -> None:
        if dart < 0:
            self.offers.append(~dart)
            return
        if dart < self.darts:
            self.used[dart // 2 // WORD] ^= 1 << (dart // 2 % WORD)
            self.unlink(dart)
            self.unlink(dart ^ 1)
        self.trail.append(self.target[dart])
        self.offers.append(self.after[self.darts + self.target[dart]])

    def undo(self, dart: int) -> None:
        self.offers.pop()
        if dart >= 0:
            self.trail.pop()
        if 0 <= dart < self.darts:
            self.relink(dart ^ 1)
            self.relink(dart)
            self.used[dart // 2 // WORD] ^= 1 << (dart // 2 % WORD)

    def is_complete(self) -> bool:
        return len(self.trail) > self.edges

    def state_key(self) -> tuple[int, ...]:
        return tuple([self.offers[-1], len(self.trail)] + self.used)

    def snapshot(self) -> tuple[Any, ...]:
        return tuple([self.labels[vertex] for vertex in self.trail])

    def draw(self, solution: Sequence[Any]) -> str:
        return " -> ".join(map(str, solution))

    def unlink(self, dart: int) -> None:
        self.after[self.before[dart]] = self.after[dart]
        self.before[self.after[dart]] = self.before[dart]

    def relink(self, dart: int) -> None:
        self.after[self.before[dart]] = dart
        self.before[self.after[dart]] = dart

    def attach(self, dart: int) -> None:
        """Put the dart last in the list of the vertex that it leaves."""
        anchor = self.darts + self.target[dart ^ 1]
        self.before[dart], self.after[dart] = self.before[anchor], anchor
        self.relink(dart)


def _starts(graph: Numbered, start: int | None) -> tuple[list[int], str | None]:
    """The vertices where a trail can begin, by Euler's rule; if there are none, the reason."""
    labels = graph.labels
    if not graph.pairs:
        starts = list(range(len(labels))) if start is None else [start]
        return starts, None if starts else "the graph is empty"
    leaving, entering = [0] * len(labels), [0] * len(labels)
    for a, b in graph.pairs:
        leaving[a] += 1
        entering[b] += 1
    touched = [v for v in range(len(labels)) if leaving[v] or entering[v]]
    if graph.directed:
        uneven = [v for v in touched if leaving[v] != entering[v]]
        if sum(abs(leaving[v] - entering[v]) for v in uneven) > 2:
            return [], (
                f"in-degree and out-degree differ at {some(labels[v] for v in uneven)}, "
                "and a trail allows a difference of 1 at its two ends only"
            )
        starts = [v for v in uneven if leaving[v] > entering[v]] or touched
    else:
        odd = [v for v in touched if (leaving[v] + entering[v]) % 2]
        if len(odd) > 2:
            names = some(labels[v] for v in odd)
            return [], f"{len(odd)} vertices have odd degree ({names}), and a trail allows only 2"
        starts = odd or touched
    steps = distances(graph.neighbours(), touched[0])
    for v in touched:
        if steps[v] < 0:
            return [], f"the graph is disconnected: no way joins {labels[touched[0]]!r} and {labels[v]!r}"
    if start is None:
        return starts, None
    if start in starts:
        return [start], None
    if start not in touched:
        return [], f"the start {labels[start]!r} is disconnected: it has no edge"
    why = "more edges leave than enter" if graph.directed else "the degree is odd"
    return [], f"a trail must start where {why} ({some(labels[v] for v in starts)}), not at {labels[start]!r}"


def _hierholzer(graph: Numbered, start: int) -> list[int]:
    """The darts of one trail: walk until stuck, then back up and splice in the detours."""
    exits: list[list[int]] = [[] for _ in graph.labels]
    for edge, (a, b) in enumerate(graph.pairs):
        exits[a].append(2 * edge)
        if not graph.directed and a != b:
            exits[b].append(2 * edge + 1)
    used = [False] * len(graph.pairs)
    walk: list[int] = []
    trail: list[int] = []
    here = start
    while exits[here] or walk:
        if not exits[here]:
            dart = walk.pop()
            trail.append(dart)
            here = graph.pairs[dart // 2][dart % 2]
        elif not used[(dart := exits[here].pop()) // 2]:
            used[dart // 2] = True
            walk.append(dart)
            here = graph.pairs[dart // 2][1 - dart % 2]
    return trail[::-1]
