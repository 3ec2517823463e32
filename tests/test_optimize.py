from itertools import combinations

import pytest
from graph_oracle import Paths, brute, graphs, value
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack import ContractError, LimitReached, Search
from backtrack.testing import contract_test
from problems import Golomb, Knapsack, Queens


@pytest.mark.parametrize("strategy", ["dfs", "deepening", "discrepancy", "restarts"])
@given(problem=graphs() | graphs(cyclic=True))
def test_optima_match_brute_force(backend, strategy, problem):
    paths = brute(problem, simple=True)
    search = Search(problem, backend=backend, strategy=strategy)
    for best, pick in (search.minimize(), min), (search.maximize(), max):
        if paths:
            assert best.optimal and best.solution in paths
            assert best.value == value(problem, best.solution) == pick(value(problem, path) for path in paths)
        else:
            assert best is None
    assert problem.trail == [0]


def test_under_max_depth_a_cycle_may_pay(backend):
    problem = Paths([[1], [0, 2], []], [False, False, True], [False] * 3, [1, 1, 0], False)
    problem.upper_bound = None
    assert backtrack.maximize(problem, backend=backend).value == 1
    assert backtrack.maximize(problem, backend=backend, max_depth=6) == ((1, 0, 1, 0, 1, 2), 5, True)


@pytest.mark.parametrize("marks, length", [*enumerate([0, 1, 3, 6, 11, 17, 25, 34, 44], 1)])  # OEIS A003022
def test_golomb(backend, marks, length):
    ruler, found, optimal = backtrack.minimize(Golomb(marks), backend=backend)
    assert (found, optimal, len(ruler), ruler[0], ruler[-1]) == (length, True, marks, 0, length)
    assert len({b - a for a, b in combinations(ruler, 2)}) == marks * (marks - 1) // 2


def test_golomb_offers_every_ruler_or_its_mirror():
    rulers = {
        (0, *rest)
        for rest in combinations(range(1, 21), 5)
        if len({b - a for a, b in combinations((0, *rest), 2)}) == 15
    }
    found = backtrack.all_solutions(Golomb(6))
    assert {*found, *(tuple(ruler[-1] - mark for mark in ruler[::-1]) for ruler in found)} == rulers


@pytest.mark.parametrize("unit", [1, 0.25])
@given(items=st.lists(st.tuples(st.integers(0, 20), st.integers(0, 30)), max_size=8), room=st.integers(0, 60))
def test_knapsack(backend, unit, items, room):
    weights, values = [w * unit for w, _ in items], [v * unit for _, v in items]
    packs = [pack for size in range(len(items) + 1) for pack in combinations(range(len(items)), size)]
    worth = {p: sum(values[i] for i in p) for p in packs if sum(weights[i] for i in p) <= room * unit}
    problem = Knapsack(weights, values, room * unit)
    best = backtrack.maximize(problem, backend=backend)
    assert best.value == worth[best.solution] == max(worth.values())
    assert backtrack.count(problem) == len(worth)


def test_watch_sees_each_improvement_in_place(backend):
    problem, seen = Golomb(7), []
    best = backtrack.minimize(problem, lambda b: seen.append((b, problem.snapshot())), backend=backend)
    assert all(b.solution == standing and not b.optimal for b, standing in seen)
    values = [b.value for b, _ in seen]
    assert values == sorted(set(values), reverse=True) and values[0] == 30 and values[-1] == best.value


def test_limits(backend):
    problem = Golomb(9)
    best = backtrack.minimize(problem, backend=backend, max_nodes=100)
    assert not best.optimal and best.value == best.solution[-1] > 44
    with pytest.raises(LimitReached) as caught:
        backtrack.minimize(problem, backend=backend, max_nodes=3)
    assert caught.value.partial is None
    assert problem.marks == [0]


def test_another_searchs_limit_is_not_swallowed():
    with pytest.raises(LimitReached):
        backtrack.minimize(Golomb(5), watch=lambda best: backtrack.count(Queens(8), max_nodes=5))


@pytest.mark.parametrize("result", [None, float("nan")])
def test_an_objective_must_compare(result):
    problem = Queens(4)
    with pytest.raises(ContractError, match="no objective"):
        backtrack.minimize(problem)
    problem.objective = lambda: result
    with pytest.raises(ContractError, match="cannot be compared"):
        backtrack.minimize(problem)


def test_drawings():
    assert Golomb(4).draw((0, 1, 4, 6)) == "||..|.|  0 1 4 6"
    assert (
        Knapsack([2, 3], [5, 1], 4).draw((0,)) == "item 0: weight 2, value 5\nin all: weight 2 of 4, value 5"
    )


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: Golomb(0), "marks"),
        (lambda: Knapsack([1], [1, 2], 3), "1 weights but 2 values"),
        (lambda: Knapsack([1, -1], [1, 2], 3), r"weights\[1\]"),
        (lambda: Knapsack([1], ["2"], 3), r"values\[0\]"),
    ],
)
def test_bad_instances(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@st.composite
def knapsacks(draw):
    amounts = draw(st.sampled_from([st.integers(0, 20), st.floats(0, 20)]))
    items = draw(st.lists(st.tuples(amounts, amounts), max_size=6))
    return Knapsack([weight for weight, _ in items], [worth for _, worth in items], 2 * draw(amounts))


test_golomb_keeps_the_contract = contract_test(st.builds(Golomb, st.integers(1, 6)))
test_knapsack_keeps_the_contract = contract_test(knapsacks())
