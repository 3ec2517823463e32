"""Problems to test with, and answers found without the engine.

A tree is a list of `Node`s: the root is number 0, and a move is the number of the child to go to.
"""

from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from hypothesis import strategies as st

from backtrack import Search


class Node(NamedTuple):
    children: list[int]
    complete: bool
    dead: bool


@st.composite
def trees(draw, max_size=30):
    size = draw(st.integers(1, max_size))
    nodes = [Node([], draw(st.integers(0, 2)) == 2, draw(st.integers(0, 7)) == 7) for _ in range(size)]
    for child in range(1, size):
        nodes[draw(st.integers(0, child - 1))].children.append(child)
    return nodes


def full_tree(width, depth):
    """Every leaf is a solution."""
    inner = sum(width**level for level in range(depth))
    branches = [Node([width * k + 1 + i for i in range(width)], False, False) for k in range(inner)]
    return branches + [Node([], True, False) for _ in range(width**depth)]


class Tree:
    """A problem that walks a given tree. It fails if moves are undone out of order."""

    def __init__(self, nodes, extends=False):
        self.children = [list(node.children) for node in nodes]
        self.complete = [node.complete for node in nodes]
        self.dead = [node.dead for node in nodes]
        self.extends_solutions = extends
        self.trail = [0]

    def candidates(self):
        return self.children[self.trail[-1]]

    def apply(self, child):
        assert child in self.children[self.trail[-1]]
        self.trail.append(child)

    def undo(self, child):
        left = self.trail.pop()
        assert left == child

    def is_complete(self):
        return self.complete[self.trail[-1]]

    def is_dead_end(self):
        return self.dead[self.trail[-1]]


class Expected(NamedTuple):
    visits: list[tuple[int, ...]]  # the paths to the nodes that a search meets, in its order
    solutions: list[tuple[int, ...]]
    tallies: tuple[int, int, int, int]


def expected(nodes, extends=False, max_depth=None):
    """What a search of the tree finds. There is no search here: all paths are filtered and sorted."""
    paths = {0: ()}
    for number, node in enumerate(nodes):
        paths.update({child: (*paths[number], child) for child in node.children})

    def opens(k):
        ends_here = nodes[k].dead or (nodes[k].complete and not extends) or len(paths[k]) == max_depth
        return bool(nodes[k].children) and not ends_here

    met = sorted((k for k in paths if all(map(opens, (0, *paths[k])[:-1]))), key=paths.get)
    solved = [k for k in met if nodes[k].complete and not nodes[k].dead]
    dead_ends = sum(not opens(k) and k not in solved for k in met)
    depth = max(len(paths[k]) for k in met)
    return Expected(
        [paths[k] for k in met], [paths[k] for k in solved], (len(met), len(solved), dead_ends, depth)
    )


def tallies(search: Search):
    stats = search.stats
    return stats.nodes, stats.solutions, stats.dead_ends, stats.depth


class Ladder:
    """`width` moves at each of `rungs` levels, and every path to the top is a solution."""

    def __init__(self, rungs, width=1):
        self.rungs = rungs
        self.width = width
        self.height = 0

    def candidates(self):
        return range(self.width)

    def apply(self, move):
        self.height += 1

    def undo(self, move):
        self.height -= 1

    def is_complete(self):
        return self.height == self.rungs


def queens_by_brute_force(n):
    return [
        columns
        for columns in permutations(range(n))
        if all(abs(columns[a] - columns[b]) != b - a for a, b in combinations(range(n), 2))
    ]


@st.composite
def graphs(draw, max_corners=6, max_edges=8):
    """A number of corners, and edges (a, b) with a <= b."""
    n = draw(st.integers(1, max_corners))
    pairs = [*combinations(range(n), 2), (0, 0)]
    return n, sorted(draw(st.sets(st.sampled_from(pairs), min_size=1, max_size=max_edges)))


def matrix_of(n, edges):
    return [[int((min(a, b), max(a, b)) in edges) for b in range(n)] for a in range(n)]


def draws_every_edge_once(corners, edges):
    return sorted((min(a, b), max(a, b)) for a, b in pairwise(corners)) == sorted(edges)


def trails_by_brute_force(start, edges):
    """Try every order of the edges."""
    trails = []
    for order in permutations(edges):
        corners = [start]
        for a, b in order:
            if corners[-1] not in (a, b):
                break
            corners.append(a + b - corners[-1])
        else:
            trails.append(tuple(corners))
    return sorted(trails)


def euler_starts(edges):
    """Euler's rule: a connected graph is drawn from its two odd corners or, if it has none, from any."""
    ends = [corner for edge in edges for corner in edge]
    reached = {ends[0]}
    for _ in edges:
        reached |= {corner for edge in edges if reached & set(edge) for corner in edge}
    odd = {corner for corner in ends if ends.count(corner) % 2}
    if reached != set(ends) or len(odd) > 2:
        return set()
    return odd or reached
