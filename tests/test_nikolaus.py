import re
from copy import deepcopy
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import draws_every_edge_once, euler_starts, graphs, matrix_of, trails_by_brute_force

import backtrack
from problems import HOUSE, Nikolaus

EDGES = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4)]


def test_the_house_has_these_edges():
    assert [list(row) for row in HOUSE] == matrix_of(5, EDGES)


@pytest.mark.parametrize("start", [0, 1])
def test_from_a_floor_corner(backend, start):
    search = backtrack.Search(Nikolaus(start), backend=backend)
    ways = search.all_solutions()
    assert ways == trails_by_brute_force(start, EDGES)
    assert {way[-1] for way in ways} == {1 - start}
    assert (len(ways), search.stats.dead_ends, search.stats.nodes) == (44, 10, 240)


@pytest.mark.parametrize("start, dead_ends", [(2, 92), (3, 92), (4, 62)])
def test_from_any_other_corner(backend, start, dead_ends):
    search = backtrack.Search(Nikolaus(start), backend=backend)
    assert search.first() is None
    assert search.stats.dead_ends == dead_ends


def test_from_anywhere(backend):
    ways = backtrack.all_solutions(Nikolaus(), backend=backend)
    assert len(set(ways)) == len(ways) == 88
    assert all(draws_every_edge_once(way, EDGES) for way in ways)


@pytest.mark.parametrize("n, trails", [(3, 2), (4, 0), (5, 528)])
def test_complete_graphs(backend, n, trails):
    matrix = matrix_of(n, list(combinations(range(n), 2)))
    assert backtrack.count(Nikolaus(0, matrix), backend=backend) == trails


@given(graphs())
def test_random_graphs_obey_eulers_rule(backend, graph):
    n, edges = graph
    ways = backtrack.all_solutions(Nikolaus(matrix=matrix_of(n, edges)), backend=backend)
    assert {way[0] for way in ways} == euler_starts(edges)
    assert all(draws_every_edge_once(way, edges) for way in ways)


@given(graphs(max_corners=5, max_edges=6))
def test_random_graphs_match_brute_force(backend, graph):
    n, edges = graph
    ways = backtrack.all_solutions(Nikolaus(0, matrix_of(n, edges)), backend=backend)
    assert ways == trails_by_brute_force(0, edges)


@given(graphs(), st.data())
def test_undo_inverts_apply(graph, data):
    drawing, history = Nikolaus(matrix=matrix_of(*graph)), []
    while corners := drawing.candidates():
        corner = data.draw(st.sampled_from(corners))
        history.append((corner, deepcopy(vars(drawing))))
        drawing.apply(corner)
    for corner, before in reversed(history):
        drawing.undo(corner)
        assert vars(drawing) == before


def test_the_callers_matrix_is_left_alone():
    matrix = matrix_of(5, EDGES)
    ways = backtrack.solutions(Nikolaus(0, matrix))
    next(ways)
    assert matrix == matrix_of(5, EDGES)


@pytest.mark.parametrize(
    "matrix, place",
    [
        ([[0, 1], [1]], "row 1 has 1 entries"),
        ([[0, 1, 0], [1, 0, 0]], "row 0 has 3 entries"),
        ([0, 1], "row 0 is 0"),
        ([[0, 0, 1], [0, 0, 0], [0, 0, 0]], "matrix[0][2] is 1 but matrix[2][0] is 0"),
        ([[0, 2], [2, 0]], "matrix[0][1] is 2"),
    ],
)
def test_a_bad_matrix_is_refused_with_the_place(matrix, place):
    with pytest.raises(ValueError, match=re.escape(place)):
        Nikolaus(matrix=matrix)


@pytest.mark.parametrize("start", [-1, 5, "0"])
def test_a_bad_start_is_refused(start):
    with pytest.raises(ValueError, match="corner from 0 to 4"):
        Nikolaus(start)
