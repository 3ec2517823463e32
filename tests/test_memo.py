import tracemalloc
from math import comb

import pytest
from graph_oracle import Dominoes, Paths, brute, graphs
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack import ContractError, LimitReached, Search, from_successors

limits = st.sampled_from([0, 250, 700, 10**6])


def lattice(size, key=lambda state: state):
    def steps(state):
        x, y = state
        return [(a, b) for a, b in ((x + 1, y), (x, y + 1)) if a <= size and b <= size]

    return from_successors((0, 0), steps, lambda state: state == (size, size), key=key)


def ring():
    return Paths([[1], [2], [3], [1, 4], []], [False] * 4 + [True], [False] * 5, [0] * 5, False)


@given(graphs(), st.none() | st.integers(0, 5), limits)
def test_counts_and_lists_match_brute_force(backend, problem, max_depth, memo_limit):
    expected = brute(problem, max_depth)
    search = Search(problem, backend=backend, max_depth=max_depth, memo_limit=memo_limit)
    assert search.count() == search.stats.solutions == len(expected)
    assert sorted(search.all_solutions()) == sorted(expected)
    assert list(search.solutions()) == backtrack.all_solutions(problem, max_depth=max_depth, memo=False)
    assert problem.trail == [0]


@given(graphs(cyclic=True), st.integers(0, 5), limits)
def test_max_depth_makes_cycles_countable(backend, problem, max_depth, memo_limit):
    found = backtrack.count(problem, backend=backend, max_depth=max_depth, memo_limit=memo_limit)
    assert found == len(brute(problem, max_depth))


@given(graphs(), limits)
def test_back_ends_do_the_same_work(problem, memo_limit):
    work = []
    for backend in "python", "native":
        search = Search(problem, backend=backend, memo_limit=memo_limit)
        search.count()
        work.append(search.stats[:4])
    assert work[0] == work[1]


def test_counts_past_64_bits(backend):
    assert backtrack.count(lattice(50), backend=backend) == comb(100, 50)


def test_domino_tilings(backend):
    assert backtrack.count(Dominoes(10, 10), backend=backend) == 258_584_046_368


def test_keys_with_equal_hashes_stay_apart(backend):
    assert hash(-1) == hash(-2)
    problem = from_successors(
        0, lambda n: [-1, -2] if n == 0 else [5] * -n, lambda n: n == 5, key=lambda n: n
    )
    assert backtrack.count(problem, backend=backend) == 3


def test_a_small_table_evicts_and_stays_right(backend):
    small, large = Search(Dominoes(6, 6), backend=backend, memo_limit=5000), Search(Dominoes(6, 6))
    assert small.count() == large.count() == 6728
    assert small.stats.nodes > large.stats.nodes


def test_the_limit_holds_for_large_keys():
    problem = lattice(40, key=lambda state: str(state) + " " * 5000)
    tracemalloc.start()
    try:
        assert backtrack.count(problem, backend="python", memo_limit=2_000_000) == comb(80, 40)
        assert tracemalloc.get_traced_memory()[1] < 3_000_000  # all 1,681 keys would take 8 MB
    finally:
        tracemalloc.stop()


def test_memo_false_visits_every_node(backend):
    search = Search(lattice(4), backend=backend, memo=False)
    assert (search.count(), search.stats.nodes) == (comb(8, 4), comb(10, 5) - 1)


def test_a_reused_count_is_no_dead_end(backend):
    search = Search(lattice(6), backend=backend)
    search.count()
    assert search.stats.dead_ends == 0


def test_listing_skips_barren_states(backend):
    assert backtrack.all_solutions(Dominoes(7, 9), backend=backend, max_nodes=100_000) == []


@pytest.mark.parametrize("ask", [Search.count, Search.all_solutions, lambda search: search.sample(1)])
def test_a_cycle_is_shown(backend, ask):
    problem = ring()
    with pytest.raises(ContractError, match="1 -> 2 -> 3 -> 1") as caught:
        ask(Search(problem, backend=backend))
    assert caught.value.__notes__ == ["backtrack: after the moves [1, 2, 3, 1]"]
    assert problem.trail == [0]
    assert backtrack.first(problem, backend=backend) == (1, 2, 3, 4)


def test_a_limit_reports_the_count_so_far(backend):
    with pytest.raises(LimitReached) as caught:
        backtrack.count(lattice(20), backend=backend, max_nodes=400)
    assert 400 < caught.value.partial == caught.value.stats.solutions < comb(40, 20)


@pytest.mark.parametrize("ask", [backtrack.count, backtrack.first])
@pytest.mark.parametrize("max_depth", [None, 9])
@pytest.mark.parametrize("key, message", [(list, "cannot be a key"), (lambda state: None, "return missing")])
def test_bad_keys_are_named(ask, max_depth, key, message):
    with pytest.raises(ContractError, match=message):
        ask(lattice(3, key), max_depth=max_depth)


def test_successors_give_the_states(backend):
    paths = backtrack.all_solutions(lattice(1, key=None), backend=backend)
    assert paths == [((0, 0), (1, 0), (1, 1)), ((0, 0), (0, 1), (1, 1))]
    assert backtrack.all_solutions(lattice(0), backend=backend) == [((0, 0),)]


def test_successors_want_functions():
    with pytest.raises(TypeError, match="is_goal must be a function"):
        from_successors(0, lambda n: [], 5)
