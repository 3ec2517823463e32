"""Classes that are valid, or nearly so, in ways that the other tests' classes are not."""

import re
import sys
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from types import MappingProxyType, ModuleType

import pytest

import backtrack
from backtrack import CheckpointError, ContractError, Search, Wrapper, from_successors
from backtrack.cli import Exit, main
from problems import Queens


class Loads:
    """Each job goes to one of two machines. The objective is the live list of their loads."""

    def __init__(self):
        self.jobs, self.done, self.loads = [3, 1, 4], 0, [0, 0]

    def candidates(self):
        return [0, 1]

    def apply(self, machine):
        self.loads[machine] += self.jobs[self.done]
        self.done += 1

    def undo(self, machine):
        self.done -= 1
        self.loads[machine] -= self.jobs[self.done]

    def is_complete(self):
        return self.done == len(self.jobs)

    def objective(self):
        return self.loads


@pytest.fixture(params=["alone", "checkpoint", "executor"])
def way(request, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        ways = {"alone": {}, "checkpoint": {"checkpoint": tmp_path / "saved"}, "executor": {"executor": pool}}
        yield ways[request.param]


def test_a_value_that_undo_changes_is_kept_as_it_was(backend, way):
    assert backtrack.minimize(Loads(), backend=backend, **way) == ((1, 1, 1), [0, 8], True)


@pytest.mark.parametrize("question, name", [("minimize", "lower_bound"), ("maximize", "upper_bound")])
def test_a_bound_without_a_return_is_named(backend, question, name):
    kind = type("Forgetful", (Loads,), {name: lambda self: None})
    with pytest.raises(ContractError, match=rf"{name}\(\) returned None"):
        getattr(backtrack, question)(kind(), backend=backend)


class Node:
    def __init__(self):
        self.next = []


def chain(length):
    nodes = tuple(Node() for _ in range(length))
    for node, after in pairwise(nodes):
        node.next.append(after)
    return nodes, from_successors(nodes[0], lambda node: node.next, lambda node: not node.next)


def test_states_that_equal_only_themselves_are_handed_out_as_themselves(backend, way):
    nodes, problem = chain(5)
    assert backtrack.all_solutions(problem, backend=backend, **way) == [nodes]


def test_a_large_graph_of_states_is_not_copied():
    nodes, problem = chain(2000)
    assert backtrack.first(problem, seed=1) == nodes
    assert backtrack.sample(problem, 2) == [nodes, nodes]


def test_states_that_are_dicts_are_still_copied():
    start = {"n": 0}
    problem = from_successors(start, lambda state: [{"n": 1}], lambda state: state["n"])
    solution = backtrack.first(problem)
    assert solution == (start, {"n": 1}) and solution[0] is not start


def test_a_wrapper_and_its_problem_are_not_searched_at_once():
    queens = Queens(6)
    for held, other in (queens, Wrapper(Wrapper(queens))), (Wrapper(queens), queens):
        solutions = backtrack.solutions(held)
        next(solutions)
        with pytest.raises(ContractError, match="middle of another search"):
            backtrack.count(other)
        solutions.close()
        assert backtrack.count(other) == 4


def test_a_wrapper_may_look_ahead_by_searching_its_problem():
    class Foresight(Wrapper):
        def is_dead_end(self):
            return backtrack.first(self.problem) is None

    assert backtrack.count(Foresight(Queens(6))) == 4


def test_a_problem_that_broke_inside_a_wrapper_is_not_searched_again():
    problem = Loads()
    problem.jobs[1] = None
    with pytest.raises(TypeError):
        backtrack.count(Wrapper(problem))
    with pytest.raises(ContractError, match="unknown state"):
        backtrack.count(problem)


class Exhausted(Loads):
    def is_complete(self):
        return self.done == 2 and next(iter(()))


@pytest.mark.parametrize("question", ["count", "first", "all_solutions", "minimize"])
def test_stop_iteration_from_a_hook_arrives_as_itself(question, way):
    problem = Exhausted()
    with pytest.raises(StopIteration) as caught:
        getattr(Search(problem, **way), question)()
    assert "after the moves" in caught.value.__notes__[0]
    assert vars(problem) == vars(Loads())


def test_stop_iteration_from_a_hook_does_not_look_like_the_end_of_the_solutions(way):
    with pytest.raises(RuntimeError, match="StopIteration"):
        list(backtrack.solutions(Exhausted(), **way))


PUZZLES = """
import enum, backtrack
Side = enum.Flag("Side", "LEFT RIGHT")
odd = backtrack.from_successors(Side.LEFT, lambda state: [float("inf")], lambda state: state != Side.LEFT)
ring = backtrack.from_successors(0, lambda n: [1 - n], lambda n: False, key=lambda n: n)
"""


def test_the_command_line_on_odd_values_and_a_broken_contract(tmp_path, capsys, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (file := tmp_path / "odd_puzzles.py").write_text(PUZZLES)
    assert main(["run", f"{file}:odd", "--json"]) == Exit.SOLVED
    assert capsys.readouterr().out == '["Side.LEFT", "inf"]\n'
    assert main(["run", f"{file}:ring", "--count"]) == Exit.FAILED
    message = capsys.readouterr().err
    assert "0 -> 1 -> 0" in message and "after the moves" in message and "Traceback" not in message


@dataclass(unsafe_hash=True)
class Counter:
    value: int = 0


class Climb:
    def __init__(self):
        self.at = Counter()

    def candidates(self):
        return [1, 2] if self.at.value < 5 else []

    def apply(self, step):
        self.at.value += step

    def undo(self, step):
        self.at.value -= step

    def is_complete(self):
        return self.at.value == 5


@pytest.mark.parametrize("question", [backtrack.first, backtrack.count])
@pytest.mark.parametrize(
    "key", [lambda self: self, lambda self: self.is_complete, lambda self: self.at, lambda self: (0, self.at)]
)
def test_a_key_that_moves_with_the_search_is_refused(question, key):
    problem = type("Live", (Climb,), {"state_key": key})()
    with pytest.raises(ContractError, match=r"state_key\(\) returned"):
        question(problem)
    assert problem.at.value == 0


class Place:
    """Equal only to itself."""

    def __init__(self, value=0):
        self.value, self.seen, self.exits = value, False, []


@dataclass(frozen=True)
class Sealed:
    inside: object


@pytest.mark.parametrize("question", [backtrack.first, backtrack.count, backtrack.all_solutions])
@pytest.mark.parametrize("options", [{}, {"seed": 1}, {"max_depth": 9}, {"workers": 2}], ids=str)
@pytest.mark.parametrize("shape", ["bare", "in a tuple", "in a dataclass"])
def test_a_live_board_that_equals_only_itself_is_refused(backend, question, options, shape):
    class Bare(Climb):
        def state_key(self):
            return self.at

    class Paired(Climb):
        def state_key(self):
            return self.at, self.at.value % 2

    class Boxed(Climb):
        def state_key(self):
            return Sealed(self.at)

    problem = {"bare": Bare, "in a tuple": Paired, "in a dataclass": Boxed}[shape]()
    problem.at = Place()
    with pytest.raises(ContractError, match=r"state_key\(\)"):
        question(problem, backend=backend, **options)
    assert problem.at.value == 0


def test_the_nodes_of_a_graph_are_good_keys(backend):
    class Stroll:
        def __init__(self, places):
            self.trail, self.goal = places[:1], places[-1]

        def candidates(self):
            return self.trail[-1].exits

        def apply(self, place):
            place.seen = True
            self.trail.append(place)

        def undo(self, place):
            self.trail.pop().seen = False

        def is_complete(self):
            return self.trail[-1] is self.goal

        def state_key(self):
            return self.goal, self.trail[-1]

    places = [Place(number) for number in range(31)]
    for number, place in enumerate(places):
        place.exits = places[number + 1 : number + 3]
    assert backtrack.count(Stroll(places), backend=backend) == 1_346_269  # the 31st Fibonacci number


def test_a_fresh_object_is_a_good_key(backend):
    class Fresh(Climb):
        def state_key(self):
            return Counter(self.at.value)

    assert backtrack.count(Fresh(), backend=backend) == 8


TOP = 5
settings = ModuleType("puzzle_settings")


class Config:
    top = 5


def by_keyword(top):
    return lambda n, *, top=top: n == top


def holding(data):
    return lambda n: n == 5 and data is not None


GOALS = {
    "global": lambda top: lambda n: n == TOP,
    "class": lambda top: lambda n: n == Config.top,
    "module": lambda top: lambda n: n == settings.top,
    "keyword": by_keyword,
    "method": lambda top: {top: True}.get,
    "pattern": lambda top: holding(re.compile(str(top))),
    "proxy": lambda top: holding(MappingProxyType({0: top})),
    "view": lambda top: holding({0: top}.values()),
    "memory": lambda top: holding(memoryview(bytes([top]))),
    "maxlen": lambda top: holding(deque(maxlen=top)),
    "factory": lambda top: holding(defaultdict(lambda: top)),
}


@pytest.mark.parametrize("goal", GOALS)
def test_a_checkpoint_notices_other_data_wherever_it_is_kept(goal, tmp_path, monkeypatch):
    def count(top):
        for home, name in (sys.modules[__name__], "TOP"), (Config, "top"), (settings, "top"):
            monkeypatch.setattr(home, name, top, raising=False)
        problem = from_successors(0, lambda n: [n + 1, n + 2] if n < 9 else [], GOALS[goal](top))
        return backtrack.count(problem, checkpoint=tmp_path / "saved")

    assert count(5) == count(5) == 8
    with pytest.raises(CheckpointError, match="another instance"):
        count(6)


class Notes(Climb):
    def snapshot(self):
        return deque([self.at.value], maxlen=3), defaultdict(list, {1: [2]})


def test_solutions_come_out_of_a_checkpoint_as_they_went_in(tmp_path):
    fresh, stored = (backtrack.first(Notes(), checkpoint=tmp_path / "saved") for _ in range(2))
    assert repr(stored) == repr(fresh) == "(deque([5], maxlen=3), defaultdict(<class 'list'>, {1: [2]}))"


class Records:
    most = 0


SEEN = []


class OnAnotherClass(Loads):
    def is_complete(self):
        Records.most = max(Records.most, self.loads[0])
        return self.done == 3


class InAStaticMethod(Loads):
    @staticmethod
    def record(load):
        SEEN.append(load)

    def is_complete(self):
        self.record(self.loads[0])
        return self.done == 3


ledger = ModuleType("ledger")
exec("FINDS = []\ndef record(load): FINDS.append(load)", vars(ledger))
record = ledger.record


class OnAnotherModule(Loads):
    def is_complete(self):
        ledger.most = max(ledger.most, self.loads[0])
        return self.done == 3


class ByAModulesFunction(Loads):
    def is_complete(self):
        ledger.record(self.loads[0])
        return self.done == 3


class ByAnImportedFunction(Loads):
    def is_complete(self):
        record(self.loads[0])
        return self.done == 3


class Clerk:
    @staticmethod
    def note(load):
        SEEN.append(load)


class ByAnotherClassesMethod(Loads):
    def is_complete(self):
        Clerk.note(self.loads[0])
        return self.done == 3


class InAComprehension(Loads):
    def is_complete(self):
        return [ledger.FINDS.append(load) for load in self.loads] and self.done == 3


OUT_OF_THE_WAY = {
    OnAnotherClass: "Records.most",
    InAStaticMethod: "SEEN",
    OnAnotherModule: "ledger.most",
    ByAModulesFunction: "FINDS",
    ByAnImportedFunction: "FINDS",
    ByAnotherClassesMethod: "SEEN",
    InAComprehension: "FINDS",
}


@pytest.mark.parametrize("kind, name", OUT_OF_THE_WAY.items())
def test_a_result_recorded_out_of_the_way_is_not_lost_in_silence(kind, name, tmp_path):
    Records.most = ledger.most = 0
    with pytest.raises(ContractError, match=name):
        backtrack.count(kind(), checkpoint=tmp_path / "saved")
