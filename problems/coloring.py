"""Graph coloring: give each vertex a color that none of its neighbours has.

The search first sorts the vertices into groups of one color, opening a new group only after the old ones,
so it never tries the same coloring under other names. A move is the group for the next vertex. If the
colors are labelled, the last moves then give each group its color. A solution maps vertices to colors.

    >>> import backtrack
    >>> backtrack.minimize(Coloring(["ab", "bc", "ca", "cd"]))
    Best(solution={'a': 1, 'b': 2, 'c': 0, 'd': 1}, value=3, optimal=True)
    >>> backtrack.count(Coloring(["ab", "bc", "ca", "cd"], colors=3))
    12

The next vertex is the one whose neighbours are in the most groups, its saturation (Brelaz's rule).
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from .graph import Lists, Numbered, distances, has_odd_cycle
from .sizes import whole
from .tournament import Tournament

MAX_COLORS = 10_000


class Coloring:
    """Proper colorings of a graph. `minimize` gives the chromatic number.

    Args:
        edges: Pairs of hashable labels, a dict of neighbours, or a networkx graph.
        vertices: Vertices that may have no edge.
        colors: The number k of labelled colors 0 to k - 1, which need not all be used. With None there is
            no limit, and colorings that differ only in the names of their colors count once.

    Attributes:
        obstacle: A reason why there is no coloring, if a quick look finds one.
    """

    checkpoint_version = 1

    def __init__(
        self, edges: Any, vertices: Iterable[Hashable] | None = None, colors: int | None = None
    ) -> None:
        graph = Numbered(edges, vertices)
        self.labels, self.n = graph.labels, len(graph.labels)
        neighbours = graph.neighbours()
        self.labelled = colors is not None
        self.colors = self.n if colors is None else whole("colors", colors, 0, MAX_COLORS)
        clique = _clique(neighbours)
        self.at_least = len(clique)
        if len(clique) == 2 and has_odd_cycle(neighbours, distances(neighbours, *range(self.n))):
            self.at_least = 3
        self.obstacle = None
        if loops := [a for a, b in graph.pairs if a == b]:
            self.obstacle = f"vertex {self.labels[loops[0]]!r} has an edge to itself"
        elif len(clique) > self.colors:
            self.obstacle = f"{len(clique)} vertices are all neighbours of each other"
        elif self.at_least > self.colors:
            self.obstacle = "the graph has a cycle of odd length"
        self.hopeless = self.obstacle is not None

        # The clique goes first, and the fringe last. Only in between does saturation count.
        fringe = _fringe(neighbours, clique, self.at_least)
        self.score = [-len(others) for others in neighbours]
        self.step = [self.n] * self.n  # what one more group among its neighbours takes off the score
        for place, vertex in [*enumerate(clique, -self.n * (self.n + 2)), *enumerate(fringe, 1)]:
            self.score[vertex], self.step[vertex] = place, 0
        self.queue = Tournament(self.score)

        # near[first[vertex] + group] counts its neighbours in the group, for groups below its degree.
        self.neighbours = Lists(neighbours)
        self.near = [0] * len(self.neighbours.flat)
        self.group = [-1] * self.n
        self.sizes: list[int] = []
        self.placed: list[int] = []
        self.names: list[int] = []  # each group's color

    def candidates(self) -> list[int]:
        if len(self.placed) == self.n:
            return [color for color in range(self.colors) if color not in self.names]
        vertex = self.queue.winner()
        return [group for group in range(min(len(self.sizes) + 1, self.colors)) if self.fits(vertex, group)]

    def apply(self, move: int) -> None:
        if len(self.placed) == self.n:
            self.names.append(move)
            return
        vertex = self.queue.winner()
        self.queue.withdraw(vertex)
        self.placed.append(vertex)
        self.group[vertex] = move
        if move == len(self.sizes):
            self.sizes.append(0)
        self.tally(vertex, move, 1)

    def undo(self, move: int) -> None:
        if self.names:
            self.names.pop()
            return
        vertex = self.placed.pop()
        self.tally(vertex, move, -1)
        if not self.sizes[move]:
            self.sizes.pop()
        self.group[vertex] = -1
        self.queue.enter(vertex, self.score[vertex])

    def is_complete(self) -> bool:
        return len(self.placed) == self.n and (not self.labelled or len(self.names) == len(self.sizes))

    def is_dead_end(self) -> bool:
        return self.hopeless

    def objective(self) -> int:
        return len(self.sizes)

    def lower_bound(self) -> int:
        return max(len(self.sizes), self.at_least)

    def snapshot(self) -> dict[Any, int]:
        return {
            label: self.names[group] if self.labelled else group
            for label, group in zip(self.labels, self.group)
        }

    def draw(self, solution: Mapping[Any, int]) -> str:
        members: dict[int, list[str]] = {}
        for label, color in solution.items():
            members.setdefault(color, []).append(str(label))
        return "\n".join(f"color {color}: {', '.join(members[color])}" for color in sorted(members))

    def fits(self, vertex: int, group: int) -> bool:
        first = self.neighbours.first
        if first[vertex] + group < first[vertex + 1]:
            return not self.near[first[vertex] + group]
        return all(self.group[other] != group for other in self.neighbours.of(vertex))

    def tally(self, vertex: int, group: int, change: int) -> None:
        """Tell the waiting neighbours that the vertex has joined (1) or left (-1) the group."""
        self.sizes[group] += change
        first = self.neighbours.first
        for other in self.neighbours.of(vertex):
            slot = first[other] + group
            if self.group[other] < 0 and slot < first[other + 1]:
                self.near[slot] += change
                if self.near[slot] == max(change, 0):  # the first has come, or the last has gone
                    self.score[other] -= change * self.step[other]
                    self.queue.enter(other, self.score[other])


def _clique(neighbours: list[list[int]]) -> list[int]:
    """Many vertices that are all neighbours, grown greedily from the busiest. Each needs its own color."""
    around = [set(others) for others in neighbours]
    busiest = sorted(range(len(around)), key=lambda vertex: -len(around[vertex]))
    rank = {vertex: place for place, vertex in enumerate(busiest)}
    best: list[int] = []
    for seed in busiest[:100]:
        clique, common = [seed], around[seed]
        while common and len(clique) + len(common) > len(best):
            clique.append(min(common, key=rank.__getitem__))
            common = common & around[clique[-1]]
        best = max(best, clique, key=len)
    return best


def _fringe(neighbours: list[list[int]], clique: list[int], colors: int) -> list[int]:
    """Vertices that, colored last and in this order, always find one of so many colors free."""
    degree = [len(others) for others in neighbours]
    for vertex in clique:
        degree[vertex] += colors  # these stay
    peeled = [vertex for vertex, left in enumerate(degree) if left < colors]
    for vertex in peeled:
        for other in neighbours[vertex]:
            degree[other] -= 1
            if degree[other] == colors - 1:
                peeled.append(other)
    return peeled[::-1]
