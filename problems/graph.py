"""Graphs as people hand them over, with their labels turned into the numbers 0, 1, 2, ..."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple


class Graph(NamedTuple):
    """What the graph readers return. It can stand wherever a plug-in takes `edges`."""

    edges: list[tuple[Any, Any]]
    nodes: list[Any]
    directed: bool = False

    def is_directed(self) -> bool:
        return self.directed


class Numbered:
    """A graph whose vertex `v` is called `labels[v]`.

    Args:
        edges: Pairs of labels, a dict from each vertex to its neighbours, a `Graph` or a networkx graph.
        vertices: More vertices, which may have no edge. They are numbered first.
        directed: Edges are one-way even if the graph does not say so itself.
    """

    def __init__(self, edges: Any, vertices: Iterable[Hashable] | None = None, directed: bool = False):
        if isinstance(edges, str | bytes) or not hasattr(edges, "__iter__"):
            raise TypeError(f"edges must be pairs of vertices or a graph, not {type(edges).__name__}")
        if isinstance(vertices, int):
            raise TypeError(f"vertices must list the labels, such as range({vertices}), not {vertices}")
        labels = [] if vertices is None else list(vertices)
        if hasattr(edges, "is_directed"):
            directed = directed or edges.is_directed()
            labels += edges.nodes
            edges = edges.edges
        if callable(edges):  # a networkx view, which gives plain pairs when called
            edges = edges()
        elif isinstance(edges, Mapping):
            labels += edges
            edges = _pairs_of(edges, directed)
        self.directed = bool(directed)
        self.numbers = numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        self.pairs: list[tuple[int, int]] = []
        for edge in edges:
            try:
                a, b = edge
                self.pairs.append((numbers.setdefault(a, len(numbers)), numbers.setdefault(b, len(numbers))))
            except (TypeError, ValueError):
                raise ValueError(f"edge {len(self.pairs)} is {edge!r}, not a pair of vertices") from None
        self.labels: list[Any] = list(numbers)

    def number(self, start: Hashable) -> int:
        if start not in self.numbers:
            raise ValueError(f"start {start!r} is not a vertex of the graph")
        return self.numbers[start]

    def neighbours(self) -> list[list[int]]:
        """Each vertex's neighbours, once each, whichever way the edge points. Loops are left out."""
        around: list[dict[int, None]] = [{} for _ in self.labels]
        for a, b in self.pairs:
            if a != b:
                around[a][b] = around[b][a] = None
        return [list(others) for others in around]


class Lists:
    """One list of numbers for each vertex, end to end. Machine code loads this far faster than many lists."""

    def __init__(self, lists: list[list[int]]) -> None:
        self.first = [0, *accumulate(map(len, lists))]
        self.flat = list(chain.from_iterable(lists))

    def of(self, vertex: int) -> list[int]:
        return self.flat[self.first[vertex] : self.first[vertex + 1]]


def distances(neighbours: Sequence[Iterable[int]], *sources: int) -> list[int]:
    """The fewest steps to each vertex from the first source that reaches it, or -1 if none does."""
    steps = [-1] * len(neighbours)
    for source in sources:
        if steps[source] >= 0:
            continue
        steps[source] = 0
        reached = [source]
        for vertex in reached:
            for other in neighbours[vertex]:
                if steps[other] < 0:
                    steps[other] = steps[vertex] + 1
                    reached.append(other)
    return steps


def has_odd_cycle(neighbours: Sequence[Iterable[int]], steps: Sequence[int]) -> bool:
    """Whether two neighbours are equally far by `distances`. If not, steps alternate between two sets."""
    return any(steps[a] == steps[b] for a, others in enumerate(neighbours) for b in others)


def some(labels: Iterable[Any]) -> str:
    """The first few labels, for a message."""
    shown = [repr(label) for label in islice(labels, 7)]
    return ", ".join(shown if len(shown) < 7 else [*shown[:6], "..."])


def _pairs_of(adjacency: Mapping[Any, Any], directed: bool) -> Iterator[tuple[Any, Any]]:
    """The edges of a dict of neighbours. An undirected edge may be listed at one end or at both."""
    awaited: Counter[tuple[Any, Any]] = Counter()
    for a, others in adjacency.items():
        if not hasattr(others, "__iter__"):
            raise ValueError(f"the neighbours of {a!r} are {others!r}, not a collection of vertices")
        for b in others:
            if awaited[a, b]:
                awaited[a, b] -= 1
                continue
            if not directed and a != b:
                awaited[b, a] += 1
            yield a, b
