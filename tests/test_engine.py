"""The engine on random trees, against an oracle that does not search."""

import subprocess
import sys
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import Ladder, Tree, expected, full_tree, tallies, trees

import backtrack
from backtrack import ContractError, LimitReached, Problem, Search, Stats
from backtrack.options import Options
from backtrack.walk import Walk

depths = st.none() | st.integers(0, 5)


@given(trees(), st.booleans(), depths)
def test_every_call_agrees_with_the_oracle(backend, nodes, extends, max_depth):
    want = expected(nodes, extends, max_depth)
    problem = Tree(nodes, extends)
    search = Search(problem, backend=backend, max_depth=max_depth)

    assert search.count() == len(want.solutions)
    assert tallies(search) == want.tallies
    assert search.all_solutions() == want.solutions
    assert tallies(search) == want.tallies
    assert list(search.solutions()) == want.solutions
    assert tallies(search) == want.tallies
    assert search.first() == next(iter(want.solutions), None)
    assert problem.trail == [0]


@given(trees(), st.booleans(), st.lists(st.integers(1, 4), min_size=1), st.integers(0, 3), st.booleans())
def test_suspending_at_any_node_changes_nothing(backend, nodes, extends, budgets, frames, settles):
    want = expected(nodes, extends)
    problem = Tree(nodes, extends)
    walk = Walk(problem, Options(backend=backend), "collect")
    cursor = walk.cursor
    cursor.frames = frames
    for budget in budgets * (2 * len(nodes) + 1):
        before = cursor.nodes
        walk.advance(budget)
        assert cursor.nodes - before <= budget
        if settles:
            walk.settle()
            assert problem.trail == [0, *cursor.path]
        if cursor.finished:
            break
    assert cursor.finished
    assert walk.drain() == want.solutions
    assert (cursor.nodes, cursor.solutions, cursor.dead_ends, cursor.deepest) == want.tallies
    walk.close()
    assert problem.trail == [0]


@given(trees(), st.booleans(), st.data())
def test_max_nodes_stops_at_exactly_that_node(backend, nodes, extends, data):
    want = expected(nodes, extends)
    problem = Tree(nodes, extends)
    budget = data.draw(st.integers(0, len(want.visits) - 1))
    with pytest.raises(LimitReached) as caught:
        backtrack.all_solutions(problem, backend=backend, max_nodes=budget)
    assert caught.value.stats.nodes == budget
    assert caught.value.partial == [path for path in want.visits[:budget] if path in want.solutions]
    assert problem.trail == [0]

    enough = Search(problem, backend=backend, max_nodes=len(want.visits))
    assert enough.all_solutions() == list(enough.solutions()) == want.solutions


def test_a_solved_root_is_the_empty_solution(backend):
    assert backtrack.first(Ladder(0), backend=backend) == ()
    assert backtrack.count(Ladder(0), backend=backend) == 1


def test_solutions_is_lazy(backend):
    search = Search(Ladder(60, width=2), backend=backend)
    found = search.solutions()
    assert search.stats == Stats()
    assert next(found) == (0,) * 60
    assert next(found) == (0,) * 59 + (1,)
    assert search.stats.nodes == 62
    found.close()


def test_stats_name_the_back_end_and_the_time(backend):
    search = Search(Tree(full_tree(2, 3)), backend=backend)
    search.count()
    assert search.stats.backend == backend
    assert search.stats.seconds > 0


@pytest.mark.parametrize("container", [list, tuple, iter, deque, dict.fromkeys, frozenset, bytes])
def test_candidates_may_be_any_iterable(container):
    class Wrapped(Ladder):
        def candidates(self):
            return container(range(self.width))

    assert sorted(backtrack.solutions(Wrapped(2, width=2))) == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_a_hook_may_search_another_problem():
    class Nested(Ladder):
        def candidates(self):
            return backtrack.all_solutions(Ladder(2, width=2))

    assert backtrack.count(Nested(3)) == 4**3


def test_subclassing_the_protocol_is_optional():
    class Declared(Ladder, Problem[int]):
        pass

    assert backtrack.count(Declared(3, width=2)) == 8
    assert isinstance(Declared(1), Problem) and isinstance(Ladder(1), Problem)
    assert not isinstance([], Problem)


@pytest.mark.parametrize("name", ["objective", "lower_bound", "upper_bound"])
def test_plain_data_may_bear_the_name_of_a_hook_that_is_not_called(name):
    problem = Ladder(3, width=2)
    setattr(problem, name, 100)
    assert backtrack.count(problem) == 8


def one_line(error_type, call, *arguments, **keywords):
    with pytest.raises(error_type) as caught:
        call(*arguments, **keywords)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("missing", ["candidates", "apply", "undo", "is_complete"])
def test_a_missing_method_is_named(missing):
    methods = {name: value for name, value in vars(Ladder).items() if callable(value) and name != missing}
    message = one_line(ContractError, Search, type("Puzzle", (), methods)(1))
    assert message == f"Puzzle is not a problem: it has no {missing}()"


@pytest.mark.parametrize(
    "name, value",
    [
        ("is_complete", False),
        ("undo", None),
        ("snapshot", []),
        ("is_dead_end", 0),
        ("extends_solutions", len),
    ],
)
def test_a_member_of_the_wrong_kind_is_named(name, value):
    problem = Ladder(1)
    setattr(problem, name, value)
    assert f"Ladder.{name} must be" in one_line(ContractError, Search, problem)


def test_a_class_for_an_instance_is_named():
    assert "pass an instance: Ladder(...)" in one_line(ContractError, backtrack.solutions, Ladder)


class Forgetful(Ladder):
    def candidates(self):
        if self.height < 2:
            return [0]


def test_candidates_returning_none_is_named(backend):
    problem = Forgetful(5)
    message = one_line(ContractError, backtrack.count, problem, backend=backend)
    assert "candidates() returned None" in message
    assert problem.height == 0


def test_a_type_error_inside_a_generator_is_not_taken_for_that():
    class Faulty(Ladder):
        def candidates(self):
            yield len(self.height)

    assert "has no len" in one_line(TypeError, backtrack.count, Faulty(1))


@pytest.mark.parametrize(
    "name, value, error_type",
    [
        ("timeuot", 1, TypeError),
        ("backend", "c", ValueError),
        ("backend", None, ValueError),
        ("timeout", "1", TypeError),
        ("timeout", -1, ValueError),
        ("timeout", float("nan"), ValueError),
        ("max_nodes", 1.5, TypeError),
        ("max_nodes", True, TypeError),
        ("max_depth", -1, ValueError),
        ("depth_limit", None, TypeError),
    ],
)
def test_a_bad_option_is_named(name, value, error_type):
    assert name in one_line(error_type, backtrack.solutions, Ladder(1), **{name: value})


def test_a_small_search_loads_nothing_heavy():
    program = (
        "import sys, backtrack, problems\n"
        "print(backtrack.count(problems.Nikolaus()))\n"
        "print(*{'llvmlite', 'backtrack.native', 'tqdm', 'loky', 'distributed', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["88"]
