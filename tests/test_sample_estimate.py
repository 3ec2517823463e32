from collections import Counter
from math import comb, inf

import pytest
from graph_oracle import Dominoes, Paths, brute, graphs
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack import LimitReached, Search, from_successors
from problems import Queens


@given(graphs(), st.none() | st.integers(0, 5), st.sampled_from([0, 250, 10**6]))
def test_keys_change_only_the_cost_of_a_sample(backend, problem, max_depth, memo_limit):
    paths = brute(problem, max_depth)
    search = Search(problem, backend=backend, seed=5, max_depth=max_depth, memo_limit=memo_limit)
    drawn = search.sample(6)
    assert drawn == backtrack.sample(problem, 6, backend="python", seed=5, max_depth=max_depth, memo=False)
    assert len(drawn) == (6 if paths else 0) and set(drawn) <= set(paths)
    assert search.stats.solutions == len(paths)
    assert problem.trail == [0]


@pytest.mark.parametrize("memo", [True, False])
def test_a_lopsided_tree_is_sampled_evenly(backend, memo):
    edges = [list(range(u + 1, 6)) for u in range(6)]
    problem = Paths(edges, [False] * 5 + [True], [False] * 6, [0] * 6, False)
    drawn = backtrack.sample(problem, 8000, backend=backend, seed=1, memo=memo)
    for half in drawn[:4000], drawn[4000:]:  # the list is in no order
        tally = Counter(half)
        assert len(tally) == 16
        assert sum((times - 250) ** 2 / 250 for times in tally.values()) < 37.7  # chi-squared, p = 0.001


def test_dominoes_are_drawn_without_enumerating(backend):
    tilings = backtrack.sample(Dominoes(10, 10), 20, backend=backend, seed=2, max_nodes=200_000)
    assert len(set(tilings)) == 20
    for tiling in tilings:
        empty = set(range(100))
        for reach in tiling:
            empty -= {min(empty), min(empty) + reach}
        assert len(tiling) == 50 and not empty


def test_samples_past_64_bits(backend):
    coins = from_successors(
        (0, 0), lambda s: [(s[0] + 1, 0), (s[0] + 1, 1)], lambda s: s[0] == 90, key=lambda s: s[0]
    )
    paths = backtrack.sample(coins, 200, backend=backend, seed=3)
    assert all(70 < sum(path[step][1] for path in paths) < 130 for step in (1, 45, 90))


def test_repeated_draws_share_nothing():
    problem = Queens(1)
    problem.snapshot = lambda: problem.columns
    one, other = backtrack.sample(problem, 2)
    assert one == other == [True] and one is not other


def test_sample_edges():
    assert backtrack.sample(Queens(8), 0) == backtrack.sample(Queens(3), 5) == []
    with pytest.raises(ValueError, match="k must be"):
        backtrack.sample(Queens(4), -1)
    for nodes in 1000, 2500:  # in the first walk, and in the second
        with pytest.raises(LimitReached) as caught:
            backtrack.sample(Queens(8), 50, seed=1, max_nodes=nodes)
        assert caught.value.partial is None


def test_sixteen_queens(backend):
    problem = Queens(16)
    size = backtrack.estimate(problem, 3000, backend=backend, seed=1)
    assert size.nodes == pytest.approx(1_141_190_303, rel=0.1)
    assert abs(size.nodes - 1_141_190_303) < 4 * size.nodes_error < size.nodes / 5
    assert abs(size.solutions - 14_772_512) < 4 * size.solutions_error < size.solutions
    assert size.seconds > 0 and size.seconds_error > 0 and size.probes == 3000
    assert problem.row == 0


def test_a_seeded_estimate_repeats_on_any_back_end():
    sizes = [backtrack.estimate(Queens(11), backend=name, seed=4) for name in ("python", "native", "auto")]
    assert len({(size.nodes, size.solutions, size.nodes_error, size.probes) for size in sizes}) == 1


def test_a_small_tree_is_counted(backend):
    size = backtrack.estimate(type("NotYetCompiled", (Queens,), {})(8), backend=backend)
    assert (size.nodes, size.solutions, size.nodes_error, size.probes) == (2057, 92, 0, 0)


def test_solutions_inside_the_tree_and_max_depth(backend):
    everywhere = Paths([[0, 1, 2]] * 3, [True] * 3, [False] * 3, [0] * 3, True)
    size = backtrack.estimate(everywhere, 5, backend=backend, max_depth=12)
    assert size.nodes == size.solutions == (3**13 - 1) // 2 and size.nodes_error == 0


def test_estimates_are_unbiased(backend):
    edges = [list(range(u + 1, 16)) for u in range(16)]
    problem = Paths(edges, [False] * 15 + [True], [False] * 16, [0] * 16, False)
    size = backtrack.estimate(problem, 20_000, backend=backend, seed=6, max_depth=8)
    assert abs(size.solutions - sum(comb(14, k) for k in range(8))) < 4 * size.solutions_error < 6000


@pytest.mark.parametrize("depth, nodes", [(600, 2.0**601), (1100, inf)])
def test_huge_trees_give_no_nan(backend, depth, nodes):
    coins = from_successors(0, lambda n: [n + 1, n + 1], lambda n: n == depth)
    size = backtrack.estimate(coins, 3, backend=backend)
    assert size.nodes == pytest.approx(nodes) and size.nodes_error == (inf if nodes == inf else 0)


def test_a_limit_keeps_the_estimate_so_far():
    with pytest.raises(LimitReached) as caught:
        backtrack.estimate(Queens(16), seed=1, max_nodes=30_000)
    assert caught.value.partial.nodes == pytest.approx(1_141_190_303, rel=0.2)
