from itertools import islice, permutations

import pytest
from graph_oracle import Dominoes, brute, graphs
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack import LimitReached, Search, Wrapper, from_successors
from backtrack.strategies import luby
from backtrack.walk import Walk
from problems import Golomb, Queens

ALL = ["dfs", "deepening", "discrepancy", "restarts"]
depths = st.none() | st.integers(0, 4)


@pytest.mark.parametrize("strategy", ALL[:3])
@pytest.mark.parametrize("seed", [None, 7])
@given(problem=graphs(), max_depth=depths)
def test_each_solution_comes_once(backend, strategy, seed, problem, max_depth):
    search = Search(problem, backend=backend, strategy=strategy, seed=seed, max_depth=max_depth, memo=False)
    found = search.all_solutions()
    assert sorted(found) == sorted(brute(problem, max_depth))
    assert search.stats.solutions == len(found) == search.count()
    assert found == list(
        backtrack.solutions(problem, strategy=strategy, seed=seed, max_depth=max_depth, memo=False)
    )
    assert sorted(found) == sorted(backtrack.solutions(problem, strategy=strategy, max_depth=max_depth))
    if strategy == "deepening":
        assert found == sorted(found, key=len)


@pytest.mark.parametrize("strategy", ALL)
@given(problem=graphs(cyclic=True) | graphs(), max_depth=depths, memo_limit=st.sampled_from([0, 250, 10**6]))
def test_first_ends_on_cycles(backend, strategy, problem, max_depth, memo_limit):
    paths = brute(problem, max_depth, simple=True)
    found = backtrack.first(
        problem, backend=backend, strategy=strategy, max_depth=max_depth, memo_limit=memo_limit
    )
    assert found in paths if paths else found is None
    if paths and strategy == "deepening":
        assert len(found) == len(paths[0])
    assert problem.trail == [0]


@pytest.mark.parametrize("strategy", ALL)
def test_an_open_field_without_a_goal_is_proved_quickly(backend, strategy):
    def steps(cell):
        x, y = cell
        return [(a, b) for a, b in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if 0 <= a < 12 > b >= 0]

    field = from_successors((0, 0), steps, lambda cell: False, key=lambda cell: cell)
    assert backtrack.first(field, backend=backend, strategy=strategy, max_nodes=50_000) is None


def test_deepening_lists_an_endless_tree(backend):
    numbers = from_successors(1, lambda n: [n + 1, 2 * n], lambda n: n == 10)
    paths = list(islice(backtrack.solutions(numbers, backend=backend, strategy="deepening"), 3))
    assert paths[:2] == [(1, 2, 4, 5, 10)] * 2 and len(paths[2]) == 6  # 1 + 1 and 2 * 1 are two moves


def test_discrepancy_strays_least_first(backend):
    bits = from_successors((), lambda word: [word + (0,), word + (1,)], lambda word: len(word) == 4)
    ones = [sum(path[-1]) for path in backtrack.solutions(bits, backend=backend, strategy="discrepancy")]
    assert ones == sorted(ones) and len(ones) == 16


class Restless:
    """Permutations. Undo puts an item back at the end, so the candidates' order keeps changing."""

    def __init__(self):
        self.left = [0, 1, 2, 3]

    def candidates(self):
        return self.left

    def apply(self, item):
        self.left.remove(item)

    def undo(self, item):
        self.left.append(item)

    def is_complete(self):
        return not self.left


@pytest.mark.parametrize("strategy", ALL[:3])
def test_the_order_of_candidates_may_drift(backend, strategy):
    found = backtrack.all_solutions(Restless(), backend=backend, strategy=strategy)
    assert sorted(found) == list(permutations(range(4)))


def test_discrepancy_takes_unhashable_moves():
    words = from_successors([], lambda word: [word + [0], word + [1]], lambda word: len(word) == 3)
    assert sorted(backtrack.solutions(words, strategy="discrepancy")) == backtrack.all_solutions(words)


def test_restarts(backend):
    assert [luby(i) for i in range(1, 16)] == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
    board = backtrack.first(Queens(50), backend=backend, strategy="restarts", seed=3, max_nodes=100_000)
    assert board == backtrack.first(Queens(50), backend="python", strategy="restarts", seed=3)
    for line in (0, 1, -1):
        assert len({column + line * row for row, column in enumerate(board)}) == 50


def test_a_seed_shuffles_and_repeats(backend):
    firsts = [backtrack.first(Queens(8), backend=backend, seed=seed) for seed in range(-10, 10)]
    assert firsts == [backtrack.first(Queens(8), backend="python", seed=seed) for seed in range(-10, 10)]
    assert len(set(firsts)) > 10


@pytest.mark.parametrize("strategy", ALL)
def test_a_limit_is_never_taken_for_none(backend, strategy):
    with pytest.raises(LimitReached) as caught:
        backtrack.first(Queens(12), backend=backend, strategy=strategy, max_nodes=11)
    assert caught.value.stats.nodes == 11


@pytest.mark.parametrize("strategy", ALL)
def test_errors_show_the_problems_own_moves(strategy):
    problem = from_successors(2, lambda n: [n - 1], lambda n: 1 // n > 5, key=lambda n: n)
    with pytest.raises(ZeroDivisionError) as caught:
        backtrack.first(problem, strategy=strategy, seed=1)
    assert caught.value.__notes__ == ["backtrack: after the moves [1, 0]"]
    assert problem.states == [2]


@pytest.mark.parametrize(
    "strategy, ask",
    [
        ("restarts", Search.count),
        ("restarts", Search.solutions),
        ("restarts", Search.all_solutions),
        ("deepening", Search.estimate),
        ("discrepancy", lambda search: search.sample(1)),
    ],
)
def test_senseless_pairings_are_refused(strategy, ask):
    with pytest.raises(ValueError, match=strategy):
        ask(Search(Queens(4), strategy=strategy))


@pytest.mark.parametrize(
    "name, bad", [("strategy", "bfs"), ("seed", 1.5), ("memo", "no"), ("memo_limit", -1)]
)
def test_bad_options_are_named(name, bad):
    with pytest.raises((TypeError, ValueError), match=name):
        Search(Queens(4), **{name: bad})


class Backwards(Wrapper):
    def candidates(self):
        return list(self.problem.candidates())[::-1]


def test_a_users_wrapper(backend):
    assert (
        backtrack.all_solutions(Backwards(Queens(6)), backend=backend)
        == backtrack.all_solutions(Queens(6))[::-1]
    )


@pytest.mark.parametrize(
    "make, options, ask",
    [
        (lambda: Queens(26), {"strategy": "restarts"}, Search.first),
        (lambda: Golomb(7), {"strategy": "restarts"}, Search.minimize),
        (lambda: Queens(6), {"strategy": "discrepancy"}, Search.all_solutions),
        (lambda: Dominoes(6, 6), {"memo_limit": 9000}, Search.count),
        (lambda: Dominoes(6, 6), {}, lambda search: search.sample(5)),
        (lambda: Queens(10), {}, lambda search: search.estimate(50)[:2]),
    ],
)
def test_nothing_depends_on_where_slices_end(monkeypatch, backend, make, options, ask):
    whole, sliced = (Search(make(), backend=name, seed=2, **options) for name in ("python", backend))
    expected = ask(whole)
    advance = Walk.advance
    monkeypatch.setattr(Walk, "advance", lambda walk, nodes: advance(walk, min(nodes, 7)))
    assert ask(sliced) == expected
    assert sliced.stats[:4] == whole.stats[:4] or isinstance(expected[0], float)  # timing adds nodes
