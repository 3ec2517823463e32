"""The promises of the protocol, one class each. Ctrl-C has a file of its own."""

import itertools
import pickle
import subprocess
import sys
import time
import traceback
from copy import deepcopy
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import Ladder, Tree, expected, full_tree, tallies, trees

import backtrack
from backtrack import ContractError, LimitReached, NotCompilable, Search
from problems import Nikolaus, Queens

IS_DEAD_END, IS_COMPLETE, CANDIDATES, APPLY, UNDO = range(5)


class Logged(Tree):
    """Keeps (hook, node) for every call, and divides by zero at one of them."""

    def __init__(self, nodes, extends=False, fails_at=(-1, -1)):
        super().__init__(nodes, extends)
        self.log = []
        self.fails_at = fails_at

    def called(self, hook, node):
        self.log.append((hook, node))
        return 1 // (0 if (hook, node) == self.fails_at else 1)

    def is_dead_end(self):
        self.called(IS_DEAD_END, self.trail[-1])
        return Tree.is_dead_end(self)

    def is_complete(self):
        self.called(IS_COMPLETE, self.trail[-1])
        return Tree.is_complete(self)

    def candidates(self):
        self.called(CANDIDATES, self.trail[-1])
        return Tree.candidates(self)

    def apply(self, child):
        self.called(APPLY, child)
        Tree.apply(self, child)

    def undo(self, child):
        self.called(UNDO, child)
        Tree.undo(self, child)


class Shuffles:
    """Orders of 0 to n - 1. Both `candidates` and `snapshot` hand out live state."""

    def __init__(self, n):
        self.left = list(range(n))
        self.rows = [[]]

    def candidates(self):
        return self.left

    def apply(self, item):
        self.left.remove(item)
        self.rows[0].append(item)

    def undo(self, item):
        self.rows[0].pop()
        self.left.append(item)

    def is_complete(self):
        return not self.left

    def snapshot(self):
        return self.rows


def notes(caught):
    return "\n".join(caught.value.__notes__)


def listing(search):
    return list(search.solutions())


CALLS = [Search.count, Search.all_solutions, listing]


class TestOrderOfHooks:
    @given(trees(), st.booleans(), st.sampled_from(CALLS))
    def test_each_hook_is_called_once_and_in_turn(self, backend, nodes, extends, call):
        def log_below(k):
            yield IS_DEAD_END, k
            if not nodes[k].dead:
                yield IS_COMPLETE, k
                if extends or not nodes[k].complete:
                    yield CANDIDATES, k
                    for child in nodes[k].children:
                        yield from [(APPLY, child), *log_below(child), (UNDO, child)]

        problem = Logged(nodes, extends)
        call(Search(problem, backend=backend))
        assert problem.log == list(log_below(0))

    def test_apply_may_change_the_container_of_candidates(self, backend):
        orders = [tuple(rows[0]) for rows in backtrack.all_solutions(Shuffles(5), backend=backend)]
        assert sorted(orders) == list(itertools.permutations(range(5)))

    def test_a_generator_is_read_to_its_end_first(self, backend):
        class Lazy(Ladder):
            def __init__(self):
                super().__init__(3)
                self.reading = False

            def candidates(self):
                self.reading = True
                yield 0
                yield 1
                self.reading = False

            def apply(self, move):
                assert not self.reading
                self.height += 1

        assert backtrack.count(Lazy(), backend=backend) == 8


@dataclass
class Sheet:
    marks: list


class TestSolutionsAreTheCallers:
    def test_a_live_board_is_copied(self, backend):
        for call in (Search.all_solutions, listing):
            assert call(Search(Shuffles(2), backend=backend)) == [[[0, 1]], [[1, 0]]]
        assert backtrack.first(Shuffles(2), backend=backend) == [[0, 1]]

    @pytest.mark.parametrize(
        "board, live_part",
        [
            ([1], lambda board: board),
            (([1], "a"), lambda board: board[0]),
            ([[[1]]], lambda board: board[0][0]),
            ([(0, [1])], lambda board: board[0][1]),
            ({(0, 1), (1, 2)}, lambda board: board),
            ({(0, 1): "a"}, lambda board: board),
            ({"a": [1]}, lambda board: board["a"]),
            ({"a": (0, [1])}, lambda board: board["a"][1]),
            (bytearray(b"a"), lambda board: board),
            (Sheet([1]), lambda board: board.marks),
        ],
    )
    def test_the_copy_is_deep(self, board, live_part):
        problem = Ladder(1)
        problem.snapshot = lambda: board
        solution, before = backtrack.first(problem), deepcopy(board)
        live_part(board).clear()
        assert solution == before != board

    def test_none_is_an_error(self, backend):
        class Silent(Ladder):
            def snapshot(self):
                pass

        problem = Silent(3)
        for call in (Search.first, Search.all_solutions, listing):
            with pytest.raises(ContractError, match=r"snapshot\(\) returned None"):
                call(Search(problem, backend=backend))
            assert problem.height == 0

    @pytest.mark.parametrize("uncopyable", [{}.items(), (x for x in "a")], ids=["view", "generator"])
    def test_what_cannot_be_copied_is_named(self, uncopyable):
        problem = Ladder(1)
        problem.snapshot = lambda: uncopyable
        with pytest.raises(ContractError, match=rf"snapshot\(\) returned a {type(uncopyable).__name__}"):
            backtrack.first(problem)

    def test_moves_are_handed_out_as_themselves(self, backend):
        class Picks(Ladder):
            def __init__(self):
                super().__init__(1)
                self.lists = [[1], [1]]

            def candidates(self):
                return self.lists

        problem = Picks()
        for call in (Search.all_solutions, listing):
            [(a,), (b,)] = call(Search(problem, backend=backend))
            assert a is problem.lists[0] and b is problem.lists[1]


class TestHoldingASolution:
    @given(trees(), st.booleans())
    def test_the_problem_stands_at_it(self, backend, nodes, extends):
        problem = Tree(nodes, extends)
        stood = [tuple(problem.trail[1:]) for _ in backtrack.solutions(problem, backend=backend)]
        assert stood == expected(nodes, extends).solutions

    def test_another_search_is_refused_and_does_no_harm(self, backend):
        problem = Queens(6)
        search = Search(problem, backend=backend)
        held = search.solutions()
        next(held)
        for call in (*CALLS, Search.first):
            with pytest.raises(ContractError, match="middle of another search"):
                call(Search(problem))
        assert len(list(held)) == 3
        assert search.count() == 4

    def test_iterators_on_two_objects_may_take_turns(self, backend):
        a, b = (backtrack.solutions(Queens(6), backend=backend) for _ in range(2))
        assert [x == y for x, y in zip(a, b)] == [True] * 4

    def test_the_callers_time_does_not_count(self):
        held = backtrack.solutions(Ladder(1, width=2), timeout=0.3)
        next(held)
        time.sleep(0.35)
        assert list(held) == [(1,)]

    def test_the_program_may_end_meanwhile(self, backend):
        program = (
            "import time, backtrack, problems\n"
            f"held = backtrack.solutions(problems.Queens(6), timeout=60, backend={backend!r})\n"
            "next(held)\n"
            "time.sleep(0.3)"
        )
        result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
        assert (result.returncode, result.stderr) == (0, "")


class TestEveryWayOut:
    def test_closing_or_dropping_an_iterator(self, backend):
        problem = Nikolaus()
        before = deepcopy(vars(problem))
        held = backtrack.solutions(problem, backend=backend)
        next(held)
        held.close()
        assert vars(problem) == before
        for _ in backtrack.solutions(problem, backend=backend):
            break
        assert vars(problem) == before

    @given(
        st.sampled_from([IS_DEAD_END, IS_COMPLETE, CANDIDATES]), st.integers(0, 39), st.sampled_from(CALLS)
    )
    def test_an_error_in_a_question(self, backend, hook, node, call):
        nodes = full_tree(3, 4)
        path = next(path for path in expected(nodes).visits if (0, *path)[-1] == node)
        problem = Logged(nodes, fails_at=(hook, node))
        with pytest.raises(ZeroDivisionError) as caught:
            call(Search(problem, backend=backend))
        assert traceback.extract_tb(caught.tb)[-1].line.startswith("return 1 //")
        assert (str(list(path)) if path else "at the root") in notes(caught)
        assert problem.log.count((hook, node)) == 1
        assert problem.trail == [0]
        problem.fails_at = (-1, -1)
        assert backtrack.count(problem, backend=backend) == 81

    @given(st.sampled_from([APPLY, UNDO]), st.integers(1, 120), st.sampled_from(CALLS))
    def test_an_error_in_a_move_condemns_the_object(self, backend, hook, node, call):
        problem = Logged(full_tree(3, 4), fails_at=(hook, node))
        with pytest.raises(ZeroDivisionError) as caught:
            call(Search(problem, backend=backend))
        assert f"{'apply' if hook == APPLY else 'undo'}({node}) was cut short" in notes(caught)
        with pytest.raises(ContractError, match="unknown state"):
            backtrack.count(problem)

    def test_a_limit_does_not_hide_an_error_in_undo(self, backend):
        problem = Logged(full_tree(3, 4), fails_at=(UNDO, 1))
        with pytest.raises(ZeroDivisionError) as caught:
            backtrack.count(problem, backend=backend, max_nodes=3)
        assert "cut short" in notes(caught)

    def test_a_new_object_is_not_taken_for_a_condemned_one(self):
        for _ in range(50):
            with pytest.raises(ZeroDivisionError):
                backtrack.count(Logged(full_tree(1, 1), fails_at=(APPLY, 1)))

    @dataclass(frozen=True)
    class Frozen(Exception):
        pass

    @pytest.mark.parametrize(
        "error", [SystemExit(), KeyboardInterrupt(), StopIteration(), Frozen()], ids=repr
    )
    @pytest.mark.parametrize("move", [0, 1 << 20_000], ids=["plain", "unprintable"])
    def test_any_exception_arrives_as_itself(self, error, move):
        class Throws(Ladder):
            def candidates(self):
                if self.height == 250:
                    raise error
                return [move]

        problem = Throws(300)
        with pytest.raises(BaseException) as caught:
            backtrack.count(problem)
        assert caught.value is error
        assert problem.height == 0

    def test_a_stray_stop_iteration_does_not_pass_for_the_end(self):
        class Exhausted(Ladder):
            def candidates(self):
                return [next(iter([]))]

        with pytest.raises(RuntimeError) as caught:
            list(backtrack.solutions(Exhausted(1)))
        assert isinstance(caught.value.__cause__, StopIteration)


class TestPartialAnswers:
    @pytest.mark.parametrize("limit, value", [("timeout", 0.05), ("max_nodes", 5000)])
    def test_a_limit_raises_with_the_answer_so_far(self, backend, limit, value):
        problem = Ladder(60, width=2)
        with pytest.raises(LimitReached, match=limit) as caught:
            backtrack.count(problem, backend=backend, **{limit: value})
        for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
            assert error.limit == limit
            assert error.partial == error.stats.solutions <= error.stats.nodes
        assert problem.height == 0

    def test_first_does_not_say_none_at_a_limit(self, backend):
        with pytest.raises(LimitReached) as caught:
            backtrack.first(Queens(8), backend=backend, max_nodes=50)
        assert caught.value.partial is None

    def test_an_iterator_raises_after_what_it_found(self, backend):
        held = backtrack.solutions(Ladder(2, width=2), backend=backend, max_nodes=5)
        assert [next(held), next(held)] == [(0, 0), (0, 1)]
        with pytest.raises(LimitReached):
            next(held)

    def test_timeout_acts_when_nodes_turn_slow(self):
        class Slowing(Ladder):
            visits = 0

            def is_complete(self):
                self.visits += 1
                if self.visits > 5000:
                    time.sleep(0.02)
                return super().is_complete()

        problem = Slowing(60, width=2)
        with pytest.raises(LimitReached):
            backtrack.count(problem, backend="python", timeout=0.1)
        assert problem.visits < 5100

    def test_max_depth_is_a_question_not_a_limit(self, backend):
        endless = Ladder(-1, width=2)
        assert backtrack.first(endless, backend=backend, max_depth=5) is None
        counts = [backtrack.count(Ladder(3, width=2), backend=backend, max_depth=d) for d in (2, 3, 4)]
        assert counts == [0, 8, 8]


class TestDepthAndWidth:
    def test_a_million_moves(self, backend):
        problem, limit = Ladder(1_000_000), sys.getrecursionlimit()
        search = Search(problem, backend=backend)
        assert search.all_solutions() == [(0,) * 1_000_000]
        assert search.stats.depth == 1_000_000
        assert (problem.height, sys.getrecursionlimit()) == (0, limit)

    def test_a_search_started_near_the_recursion_limit(self):
        def descend(frames):
            return descend(frames - 1) if frames else backtrack.count(Ladder(500), backend="python")

        assert descend(sys.getrecursionlimit() - len(traceback.extract_stack()) - 60) == 1

    def test_a_runaway_descent_is_named(self, backend):
        problem = Ladder(1001)
        with pytest.raises(LimitReached, match="cycle.*depth_limit") as caught:
            backtrack.count(problem, backend=backend, depth_limit=1000)
        assert caught.value.limit == "depth_limit"
        assert len(notes(caught)) < 500
        assert problem.height == 0
        assert backtrack.count(problem, backend=backend, depth_limit=1001) == 1

    def test_a_runaway_descent_is_stopped_by_default(self):
        with pytest.raises(LimitReached, match="cycle"):
            backtrack.count(Ladder(-1, width=2))

    def test_endless_candidates_are_named(self, backend):
        class Endless(Ladder):
            def candidates(self):
                move = 0
                while True:
                    yield move
                    move += 1

        with pytest.raises(LimitReached, match="endless.*width_limit"):
            backtrack.count(Endless(1), backend=backend, width_limit=1000)

    def test_width_limit_is_about_one_node(self, backend):
        assert backtrack.first(Ladder(500, width=3), backend=backend, width_limit=3) == (0,) * 500
        with pytest.raises(LimitReached, match="width_limit"):
            backtrack.first(Ladder(500, width=4), backend=backend, width_limit=3)


class Powers(Ladder):
    """Multiplies its way past 64 bits, and keeps the greatest product that it met."""

    def __init__(self, rungs):
        super().__init__(rungs)
        self.product = 1
        self.greatest = 0

    def candidates(self):
        return [-3, 1_000_003]

    def apply(self, factor):
        self.product *= factor
        self.height += 1

    def undo(self, factor):
        self.product //= factor
        self.height -= 1

    def is_complete(self):
        self.greatest = max(self.greatest, self.product)
        return self.height == self.rungs

    def snapshot(self):
        return self.product


class TestBackEndsAgree:
    def test_no_integer_wraps_and_records_stay(self, backend):
        problem = Powers(6)
        products = [(-3) ** (6 - k.bit_count()) * 1_000_003 ** k.bit_count() for k in range(64)]
        assert backtrack.all_solutions(problem, backend=backend) == products
        assert (problem.product, problem.greatest) == (1, 1_000_003**6)

    def test_auto_gives_the_same_order_and_statistics(self):
        auto, native = Search(Queens(12)), Search(Queens(12), backend="native")
        found = auto.all_solutions()
        assert found == native.all_solutions() == sorted(set(found))
        assert tallies(auto) == tallies(native)
        assert tallies(auto)[:2] == (856189, 14200)
        assert auto.stats.backend == "native"

    def test_a_print_happens_once_or_the_class_is_not_compiled(self, backend, capsys):
        class Chatty(Ladder):
            def is_complete(self):
                print(self.height)
                return self.height == self.rungs

        problem = Chatty(2, width=2)
        if backend == "native" and not backtrack.explain(problem).compiles:
            backend = "auto"
        assert backtrack.count(problem, backend=backend) == 4
        assert capsys.readouterr().out.split() == list("0122122")

    def test_native_refuses_where_auto_stays_in_python(self):
        class Evaluating(Ladder):
            def is_complete(self):
                return eval("self.height == self.rungs")

        problem = Evaluating(3, width=2)
        with pytest.raises(NotCompilable, match="eval"):
            backtrack.count(problem, backend="native")
        assert backtrack.count(problem) == 8
        explanation = backtrack.explain(problem)
        assert not explanation.compiles
        line = Evaluating.is_complete.__code__.co_firstlineno + 1
        assert all(part in str(explanation) for part in ("test_promises.py", str(line), "eval", "^"))
