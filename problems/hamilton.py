"""Hamilton paths and cycles: visit every vertex once. A knight's tour is one on a chessboard.

A move is the next vertex, and a solution is the tuple of vertices in order.

    >>> import backtrack
    >>> backtrack.all_solutions(HamiltonPath(["ab", "bc", "cd", "da", "ac"], start="a", cycle=True))
    [('a', 'd', 'c', 'b')]

A vertex's exits are its unvisited neighbours. Warnsdorff's rule tries the vertex with the fewest first.
An unvisited vertex with at most one exit is a tip: unless it is entered now, the path must end there.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from .graph import Lists, Numbered, distances, has_odd_cycle


class HamiltonPath:
    """Paths through every vertex. A path and its reverse are two solutions, but a cycle counts once.

    Args:
        edges: Pairs of hashable labels, a dict of neighbours, or a networkx graph, which may be directed.
            Loops and repeated edges make no difference.
        vertices: Vertices that may have no edge. Their order breaks ties between moves.
        start: The first vertex; by default, any.
        cycle: The last vertex must lead back to the first, which is not repeated in the solution.

    Attributes:
        obstacle: A reason why there is no solution, if a quick look finds one.
    """

    checkpoint_version = 1

    def __init__(
        self,
        edges: Any,
        vertices: Iterable[Hashable] | None = None,
        start: Hashable | None = None,
        cycle: bool = False,
    ) -> None:
        graph = Numbered(edges, vertices)
        self.labels, self.n, self.cycle = graph.labels, len(graph.labels), bool(cycle)
        self.start = -1 if start is None else graph.number(start)
        neighbours = successors = [sorted(others) for others in graph.neighbours()]
        if graph.directed:
            arcs = set(graph.pairs)
            successors = [[b for b in others if (a, b) in arcs] for a, others in enumerate(neighbours)]
        self.neighbours, self.successors = Lists(neighbours), Lists(successors)
        self.exits = [len(others) for others in neighbours]
        self.openings, self.obstacle = self.find_openings(neighbours, 2 if graph.directed else 3)

        # A cycle is searched from one root, and the way home is one more exit of the root's neighbours.
        # Of its two directions we keep the one whose last vertex has a higher number than its second.
        self.one_way = graph.directed
        self.homeward: list[int] = []
        if self.cycle and self.openings:
            root = self.openings[0]
            self.homeward = [v for v in neighbours[root] if not graph.directed or (v, root) in arcs]
            for vertex in self.homeward:
                self.exits[vertex] += 1

        self.tips = sum(exits <= 1 for exits in self.exits)
        self.visited = [False] * self.n
        self.path: list[int] = []

    def candidates(self) -> list[int]:
        if not self.path:
            return self.openings
        exits, spare = self.exits, 0 if self.cycle else 1
        moves = [
            vertex
            for vertex in self.successors.of(self.path[-1])
            if not self.visited[vertex] and self.tips - (1 if exits[vertex] <= 1 else 0) <= spare
        ]
        return sorted(moves, key=lambda vertex: exits[vertex])

    def apply(self, vertex: int) -> None:
        self.path.append(vertex)
        self.visited[vertex] = True
        if self.exits[vertex] <= 1:
            self.tips -= 1
        for other in self.neighbours.of(vertex):
            self.exits[other] -= 1
            if self.exits[other] == 1 and not self.visited[other]:
                self.tips += 1

    def undo(self, vertex: int) -> None:
        for other in self.neighbours.of(vertex):
            if self.exits[other] == 1 and not self.visited[other]:
                self.tips -= 1
            self.exits[other] += 1
        if self.exits[vertex] <= 1:
            self.tips += 1
        self.visited[vertex] = False
        self.path.pop()

    def is_complete(self) -> bool:
        return len(self.path) == self.n > 0

    def is_dead_end(self) -> bool:
        """Whether a cycle has lost its last way home."""
        if not self.cycle or len(self.path) < 2:
            return False
        for vertex in self.homeward:
            if self.one_way or vertex > self.path[1]:
                if not self.visited[vertex] or (vertex == self.path[-1] and len(self.path) == self.n):
                    return False
        return True

    def snapshot(self) -> tuple[Any, ...]:
        turn = self.path.index(self.start) if self.start >= 0 else 0
        return tuple([self.labels[vertex] for vertex in self.path[turn:] + self.path[:turn]])

    def draw(self, solution: Sequence[Any]) -> str:
        return " -> ".join(map(str, [*solution, solution[0]] if self.cycle else solution))

    def find_openings(self, neighbours: list[list[int]], shortest_cycle: int) -> tuple[list[int], str | None]:
        """The first moves; if there are none, the reason."""
        if not self.n:
            return [], "the graph is empty"
        steps = distances(neighbours, 0)
        if -1 in steps:
            ends = self.labels[0], self.labels[steps.index(-1)]
            return [], f"the graph is disconnected: no way joins {ends[0]!r} and {ends[1]!r}"
        if self.cycle and self.n < shortest_cycle:
            return [], f"a cycle needs {shortest_cycle} vertices or more"
        openings = sorted(range(self.n), key=self.exits.__getitem__)
        if self.start >= 0 and not self.cycle:
            openings = [self.start]
        if not has_odd_cycle(neighbours, steps):
            odd = sum(step % 2 for step in steps)
            alternation = f"steps alternate between two sets of {self.n - odd} and {odd} vertices"
            if abs(self.n - 2 * odd) > (0 if self.cycle else 1):
                return [], alternation
            if self.n % 2:
                openings = [v for v in openings if steps[v] % 2 == (2 * odd > self.n)]
                if not openings:
                    return [], f"{alternation}, so a path must start in the larger"
        return openings[:1] if self.cycle else openings, None
