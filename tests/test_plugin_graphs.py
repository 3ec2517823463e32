"""Trails, Hamilton paths, knight's tours and colorings, against brute force and published counts."""

from collections import Counter
from itertools import combinations, pairwise, permutations, product
from unittest import mock

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from problems import Coloring, EulerTrail, HamiltonPath, KnightsTour, Nikolaus
from problems.tournament import Tournament

HOUSE = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4)]


def graphs(vertices, edges):
    vertex = st.integers(0, vertices - 1)
    return st.lists(st.tuples(vertex, vertex), min_size=1, max_size=edges)


walks = st.lists(st.integers(0, 3), min_size=2, max_size=7).map(lambda walk: list(pairwise(walk)))


def brute_trails(edges, directed):
    found = []
    for order in permutations(edges):
        for start in {order[0][0]} if directed else set(order[0]):
            trail = [start]
            for a, b in order:
                if trail[-1] != a and (directed or trail[-1] != b):
                    break
                trail.append(b if trail[-1] == a else a)
            else:
                found.append(tuple(trail))
    return found


@given(graphs(4, 6) | walks, st.booleans(), st.booleans())
def test_trails_match_brute_force(backend, edges, directed, fixed):
    start = edges[-1][0] if fixed else None
    expected = [trail for trail in brute_trails(edges, directed) if start in (None, trail[0])]
    problem = EulerTrail(edges, start, directed)
    assert Counter(backtrack.all_solutions(problem, backend=backend)) == Counter(expected)
    assert backtrack.count(problem, backend=backend) == len(expected)
    assert (problem.obstacle is None) == bool(expected)


@pytest.mark.parametrize(("n", "trails"), [(3, 2), (5, 528), (7, 389_928_960)])
def test_trails_of_complete_graphs(n, trails):
    assert backtrack.count(EulerTrail(combinations(range(n), 2), start=0)) == trails


def test_the_house_as_edges():
    assert sorted(backtrack.all_solutions(EulerTrail(HOUSE))) == sorted(backtrack.all_solutions(Nikolaus()))


@given(walks, st.booleans())
def test_vertices_with_more_edges_than_are_offered_at_once(edges, directed):
    with mock.patch("problems.euler.HANDFUL", 1):
        problem = EulerTrail(edges, directed=directed)
        expected = brute_trails(edges, directed)
        assert sorted(backtrack.all_solutions(problem, backend="python")) == sorted(expected)
        assert backtrack.count(problem, backend="python") == len(expected)
        backtrack.check(problem, max_nodes=50)


@pytest.mark.parametrize(
    "edges",
    [list(combinations(range(141), 2)), [(0, 1)] * 10_000, list(pairwise(range(10_000)))],
    ids=["dense", "parallel", "path"],
)
def test_a_first_trail_never_backs_up(backend, edges):
    search = backtrack.Search(EulerTrail(edges), backend=backend)
    assert Counter(map(frozenset, pairwise(search.first()))) == Counter(map(frozenset, edges))
    assert search.stats.nodes == len(edges) + 2


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (EulerTrail(combinations("abcd", 2)), "4 vertices have odd degree"),
        (EulerTrail([(0, 1), (1, 0), (2, 3), (3, 2)]), "disconnected"),
        (EulerTrail(HOUSE, start=4), "must start where the degree is odd"),
        (EulerTrail([(0, 1), (0, 2)], directed=True), "in-degree and out-degree"),
        (HamiltonPath([(0, 1)], vertices=[2]), "disconnected"),
        (KnightsTour(99, 99, closed=True), "alternate"),
        (KnightsTour(9, 9, start=(0, 1)), "must start in the larger"),
        (KnightsTour(4, 50, closed=True), "side of 4"),
        (Coloring(networkx.cycle_graph(99), colors=2), "cycle of odd length"),
        (Coloring([(0, 0)]), "edge to itself"),
        (Coloring(combinations(range(20), 2), colors=19), "20 vertices are all neighbours"),
    ],
)
def test_obstacles_need_no_search(problem, words):
    assert words in problem.obstacle
    assert backtrack.first(problem, max_nodes=1) is None


def test_networkx_graphs_and_dicts():
    graph = networkx.house_x_graph()
    graph.add_node("alone")
    assert backtrack.count(EulerTrail(graph)) == 88
    assert "alone" in backtrack.first(Coloring(graph))
    assert backtrack.first(HamiltonPath(graph)) is None
    assert backtrack.count(EulerTrail(networkx.to_dict_of_lists(graph))) == 88
    assert backtrack.count(EulerTrail(networkx.MultiGraph([(0, 1)] * 3))) == 12
    assert backtrack.count(EulerTrail(networkx.MultiGraph([(0, 1)] * 3).edges)) == 12
    assert backtrack.all_solutions(EulerTrail(networkx.DiGraph([((0, 0), "b")]))) == [((0, 0), "b")]


def brute_hamilton(edges, n, directed, cycle):
    arcs = set(edges) if directed else {arc for a, b in edges for arc in ((a, b), (b, a))}
    if cycle and n < (2 if directed else 3):
        return []
    return [p for p in permutations(range(n)) if arcs.issuperset(pairwise(p + p[:1] if cycle else p))]


@given(st.data(), st.integers(1, 6), st.booleans(), st.booleans(), st.sampled_from([None, 0]))
def test_hamilton_paths_match_brute_force(backend, data, n, directed, cycle, start):
    edges = [edge for edge in product(range(n), repeat=2) if data.draw(st.integers(0, 9)) < 6]
    problem = HamiltonPath(networkx.DiGraph(edges) if directed else edges, range(n), start, cycle)
    found = backtrack.all_solutions(problem, backend=backend)
    paths = brute_hamilton(edges, n, directed, cycle)
    assert set(found) <= {path for path in paths if start in (None, path[0])}

    def shape(path):
        if not cycle:
            return path
        return frozenset(map(tuple if directed else frozenset, pairwise(path + path[:1])))

    assert Counter(map(shape, found)) == Counter({shape(p) for p in paths if start in (None, p[0])})


def is_tour(squares, rows, cols, closed=False):
    leaps = pairwise(squares + squares[:1] if closed else squares)
    return sorted(squares) == list(product(range(rows), range(cols))) and all(
        abs((a - c) * (b - d)) == 2 for (a, b), (c, d) in leaps
    )


def brute_tours(rows, cols):
    def ways(row, col, left):
        onward = [(r, c) for r, c in left if abs((r - row) * (c - col)) == 2]
        return sum(ways(r, c, left - {(r, c)}) for r, c in onward) if left else 1

    board = frozenset(product(range(rows), range(cols)))
    return sum(ways(*square, board - {square}) for square in board)


@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (2, 4), (3, 3), (3, 4), (4, 3), (4, 4), (3, 6), (5, 4)])
def test_small_tours_match_brute_force(backend, rows, cols):
    assert backtrack.count(KnightsTour(rows, cols), backend=backend) == brute_tours(rows, cols)


def test_published_numbers_of_tours(backend):
    assert backtrack.count(KnightsTour(5, 5), backend=backend) == 1728
    assert backtrack.count(KnightsTour(5, 5, start=(0, 0)), backend=backend) == 304
    assert backtrack.count(KnightsTour(6, 6, start=(2, 3), closed=True), backend=backend) == 9862


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(("rows", "cols", "start"), [(100, 100, None), (8, 8, (3, 4)), (12, 31, (5, 7))])
def test_a_first_tour_of_a_large_board(backend, rows, cols, start, closed):
    tour = backtrack.first(KnightsTour(rows, cols, start, closed), backend=backend, max_nodes=50_000)
    assert is_tour(tour, rows, cols, closed)
    assert start in (None, tour[0])


def brute_colorings(edges, n, k):
    return [colors for colors in product(range(k), repeat=n) if all(colors[a] != colors[b] for a, b in edges)]


@given(graphs(6, 13).map(lambda edges: [(a, b) for a, b in edges if a != b]), st.integers(0, 4))
def test_colorings_match_brute_force(backend, edges, k):
    found = backtrack.all_solutions(Coloring(edges, range(6), k), backend=backend)
    assert sorted(tuple(map(colors.get, range(6))) for colors in found) == brute_colorings(edges, 6, k)
    best = backtrack.minimize(Coloring(edges, range(6)), backend=backend)
    assert best.optimal and set(best.solution.values()) == set(range(best.value))
    assert all(best.solution[a] != best.solution[b] for a, b in edges)
    assert not brute_colorings(edges, 6, best.value - 1)


def test_unlabelled_colorings_are_partitions():
    assert [backtrack.count(Coloring([], range(n))) for n in range(7)] == [1, 1, 2, 5, 15, 52, 203]


def test_published_chromatic_numbers(backend):
    squares = list(product(range(6), repeat=2))
    queens = [
        ((a, b), (c, d))
        for (a, b), (c, d) in combinations(squares, 2)
        if 0 in (a - c, b - d, abs(a - c) - abs(b - d))
    ]
    for graph, colors in ((queens, 7), (networkx.mycielski_graph(5), 5), (networkx.petersen_graph(), 3)):
        assert backtrack.minimize(Coloring(graph), backend=backend)[1:] == (colors, True)
        assert backtrack.minimize(Coloring(graph, colors=9), backend=backend).value == colors


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=9), st.data())
def test_tournament_knows_the_least(scores, data):
    tournament = Tournament(scores)
    for _ in range(10):
        player = data.draw(st.integers(0, len(scores) - 1))
        scores[player] = data.draw(st.integers(-9, 9))
        tournament.enter(player, scores[player])
        assert tournament.winner() == scores.index(min(scores))
        assert tournament.keys == Tournament(scores).keys


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: EulerTrail([(0, 1, 2.5)]), "edge 0 is"),
        (lambda: EulerTrail(HOUSE, start=7), "start 7 is not a vertex"),
        (lambda: EulerTrail("graph.txt"), "edges must be pairs"),
        (lambda: Coloring(HOUSE, 3), "vertices must list the labels"),
        (lambda: Coloring(HOUSE, colors=-1), "colors must be"),
        (lambda: KnightsTour(10**9, 8), "rows must be"),
        (lambda: KnightsTour(8, 8, start=(8, 0)), "start must be a square"),
    ],
)
def test_bad_arguments(build, words):
    with pytest.raises((TypeError, ValueError), match=words):
        build()
