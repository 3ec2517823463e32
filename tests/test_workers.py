"""Workers and executors give what one worker gives, and leave nothing behind."""

import os
import signal
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import permutations, product
from math import comb
from multiprocessing import get_context
from pathlib import Path

import long_problems
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from long_helpers import eager, finish, output, resumed, start, until
from long_problems import *  # noqa: F403
from oracles import Tree, expected, trees

import backtrack
from backtrack import BacktrackError, ContractError, LimitReached, Search
from backtrack.parallel import pools, task, team
from backtrack.state import State
from problems import Golomb, Queens

# ruff: noqa: F401, F405, F811


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        yield executor


def children():
    """Our worker processes; loky's resource tracker searches nothing."""
    found = set()
    for child in psutil.Process().children():
        if child.status() != psutil.STATUS_ZOMBIE and "popen_loky" in " ".join(child.cmdline()):
            found.add(child.pid)
    return found


def assert_all_quiet():
    assert not children()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("backtrack-worker")]


# The same answers


def test_random_trees_split_everywhere(eager, backend):
    @given(trees(), st.booleans(), st.sampled_from([None, 2]))
    def holds(nodes, extends, max_depth):
        truth = expected(nodes, extends, max_depth)
        search = Search(Tree(nodes, extends), executor=eager, backend=backend, max_depth=max_depth)
        assert search.count() == len(truth.solutions)
        assert search.stats[:4] == truth.tallies
        assert sorted(search.all_solutions()) == sorted(search.solutions()) == sorted(truth.solutions)
        assert search.stats[:4] == truth.tallies
        assert search.first() in (truth.solutions or [None])

    holds()
    assert eager.tasks > 300


def test_compiled_problems_run_on_threads(monkeypatch):
    threads, work = set(), task.work
    monkeypatch.setattr(team, "work", lambda order: threads.add(threading.get_ident()) or work(order))
    search = Search(Queens(14), workers=2)
    assert search.count() == QUEENS[14]
    alone = Search(Queens(14))
    alone.count()
    assert (*search.stats[:4], search.stats.backend) == (*alone.stats[:4], "native")
    assert len(threads) == 2
    assert_all_quiet()


def test_a_lopsided_tree_reaches_every_process_once():
    problem = Lopsided(4, 7)
    problem.pause = 0.006
    before, found = State(problem), list(backtrack.solutions(problem, workers=2))
    assert sorted(word for word, _ in found) == [(3, 3, *rest) for rest in product(range(4), repeat=5)]
    assert len(Counter(pid for _, pid in found).keys() - {os.getpid()}) == 2
    assert not before.differences()
    assert_all_quiet()


def test_small_searches_start_no_pool(monkeypatch):
    monkeypatch.setattr(pools, "Pool", None)
    monkeypatch.setattr(pools, "Threads", None)
    monkeypatch.setattr(pools, "Processes", None)
    assert backtrack.count(Queens(6), workers=-1) == 4


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "loky", None)
    with pytest.raises(ImportError, match='extra "parallel"'):
        backtrack.count(Words(10, 30), workers=2, backend="python")


def test_optimizers(eager, backend):
    seen = []
    best = backtrack.minimize(Golomb(6), seen.append, executor=eager, backend=backend)
    assert (best.value, best.optimal) == (17, True)
    assert [b.value for b in seen] == sorted({b.value for b in seen}, reverse=True)
    dearest = backtrack.maximize(Shopping(3, 4), executor=eager, backend=backend)
    assert dearest.value == dearest.solution.price == 6 + 10 + 9 + 10


def test_the_bound_is_shared(eager):
    alone, together = Search(Golomb(7), backend="python"), Search(Golomb(7), backend="python", executor=eager)
    assert alone.minimize().value == together.minimize().value == 25
    assert together.stats.nodes < 2 * alone.stats.nodes


def test_keys(eager, backend):
    assert backtrack.count(Lattice(25), executor=eager, backend=backend) == comb(50, 25)
    assert backtrack.count(Lattice(3), executor=eager, backend=backend, memo=False) == 20
    longest = backtrack.maximize(Ring(8), backend=backend).value
    assert backtrack.maximize(Ring(8), executor=eager, backend=backend).value == longest


@pytest.mark.parametrize("options", [{"strategy": "deepening"}, {"strategy": "discrepancy"}, {"seed": 3}])
def test_orders(eager, options):
    options = {"executor": eager, "backend": "python", **options}
    assert sorted(backtrack.all_solutions(Words(2, 4), **options)) == [*product(range(2), repeat=4)]
    assert backtrack.minimize(Golomb(5), **options)[1:] == (11, True)
    assert len(backtrack.first(Queens(6), **options)) == 6


def test_moves_that_apply_makes(eager, backend):
    found = backtrack.all_solutions(Seating("abcdef"), executor=eager, backend=backend)
    assert len(found) == len(set(found)) == 203


def test_moves_whose_meaning_hangs_on_a_set(processes):
    names = [f"name {number}" for number in range(8)]
    found = backtrack.all_solutions(Labels(names), executor=processes, backend="python")
    assert sorted(found) == [tuple(zip(names, numbers)) for numbers in permutations(range(8))]


def test_moves_come_back_as_themselves(processes):
    problem = Tours(5)
    for options in {"executor": processes}, {"workers": 2}:
        assert set(backtrack.solutions(problem, **options)) == set(permutations(problem.towns[1:]))


def test_long_chains_of_objects_are_copied(eager):
    problem = Words(2, 3)
    problem.head = town = Town(0)
    for number in range(3000):
        town.roads.append(town := Town(number))
    assert backtrack.count(problem, executor=eager, backend="python") == 8


def test_globals_are_the_callers(processes, monkeypatch):
    monkeypatch.setattr(long_problems, "TARGET", 2)
    words = [word for word, _ in backtrack.solutions(Global(3, 3), executor=processes)]
    assert sorted(words) == [(2, *rest) for rest in product(range(3), repeat=2)]


def test_closures_are_copied_with_their_state(eager, processes):
    def make():
        word = []
        problem = Words(3, 4)
        problem.apply, problem.undo = lambda letter: word.append(letter), lambda letter: word.pop()
        problem.is_complete = lambda: len(word) == 4
        return problem

    assert backtrack.count(make(), executor=eager, backend="python") == 81
    assert backtrack.count(make(), executor=processes, backend="python") == 81


def test_classes_from_main():
    code = """
        import dataclasses, functools, os, time, backtrack
        @dataclasses.dataclass(frozen=True)
        class Found:
            word: str
            pid: int
        @functools.cache
        def letters():
            return "abc"
        class Mine:
            def __init__(self):
                self.word, self.done = "", lambda word: time.sleep(0.003) or len(word) == 6
            def candidates(self): return letters()
            def apply(self, letter): self.word += letter
            def undo(self, letter): self.word = self.word[:-1]
            def is_complete(self): return self.done(self.word)
            def snapshot(self): return Found(self.word, os.getpid())
        method = Mine.apply
        found = backtrack.all_solutions(Mine(), workers=2)
        assert all(type(one) is Found for one in found) and Mine.apply is method
        print(len(found), len({one.word for one in found}), any(one.pid != os.getpid() for one in found))
    """
    assert output(code) == "729 729 True"


def test_workers_run_the_code_that_the_caller_has(processes, tmp_path, monkeypatch):
    source = "from long_problems import Words\nclass Mine(Words):\n    def candidates(self): return [0, 1]\n"
    (file := tmp_path / "off_the_path.py").write_text(source)
    module = module_from_spec(spec := spec_from_file_location(file.stem, file))
    monkeypatch.setitem(sys.modules, file.stem, module)
    spec.loader.exec_module(module)
    assert backtrack.count(module.Mine(3, 3), executor=processes) == 8

    monkeypatch.setattr(Words, "candidates", lambda self: [0])
    assert backtrack.count(Words(3, 3), executor=processes) == 1


def test_a_worker_keeps_the_class_and_its_compiled_code_between_searches():
    class Signed(Words):
        def snapshot(self):
            return id(type(self))

    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert len({backtrack.first(Signed(2, length), executor=executor) for length in (1, 2, 3)}) == 1


@pytest.mark.parametrize("name", ["duty_rota", "peg_solitaire", "dancing_links", "contingency_tables"])
def test_other_styles_travel_and_resume(processes, tmp_path, monkeypatch, name, backend):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "benchmarks" / "styles")
    style = import_module(name)
    search = Search(style.small(), backend="python")
    search.count()
    options = {"executor": processes, "backend": backend, "max_nodes": search.stats.nodes // 3 + 1}
    assert resumed(backtrack.count, style.small, tmp_path / "a", **options)[0] == style.SMALL_COUNT


def test_a_slow_consumer_holds_the_workers_back():
    with ThreadPoolExecutor(2) as executor:
        submitted, submit = [], executor.submit
        executor.submit = lambda *arguments: submitted.append(submit(*arguments)) or submitted[-1]
        found = backtrack.solutions(Words(10, 30), executor=executor, backend="python")
        next(found)
        until(lambda: all(future.done() for future in submitted))
        count = len(submitted)
        time.sleep(0.2)
        assert len(submitted) == count <= 3
        found.close()


# What stays on the object


@pytest.mark.parametrize("way", WAYS)
def test_a_recorded_result_is_refused(eager, way, backend):
    for options in {"workers": 2, "backend": backend}, {"executor": eager, "backend": "python"}:
        problem = Recording(way)
        before = State(problem)
        try:
            with pytest.raises(ContractError, match=r"result in self\.result"):
                backtrack.count(problem, **options)
        except backtrack.NotCompilable:  # its attribute changes type
            assert options["backend"] == "native"
        assert not before.differences()


def test_scratch_excuses_it(eager):
    problem = Recording("best")
    problem.scratch = ("result",)
    assert backtrack.count(problem, executor=eager, backend="python") == 243


@pytest.mark.parametrize(
    ("problem", "count"), [(StaleQueens(6), 4), (Untidy(3, 4), 81), (Orders("abcd"), 24)]
)
def test_harmless_residue(eager, problem, count, backend):
    backtrack.check(problem)
    before = State(problem)
    assert backtrack.count(problem, executor=eager, backend=backend) == count
    assert backtrack.count(problem, workers=2, backend=backend) == count
    assert not before.differences()


def test_state_outside_the_object_is_refused(eager):
    with pytest.raises(ContractError, match=r"Shared\.word, which lies outside"):
        backtrack.count(Shared(), executor=eager, backend="python")
    assert Shared.word == []


def test_what_cannot_be_copied_is_named():
    problem = Tours(3)
    problem.log = Town("log")
    problem.log.lock = threading.Lock()
    with pytest.raises(ContractError, match=r"self\.log\.lock cannot be copied"):
        backtrack.count(problem, workers=2)


# Faults and limits


def test_an_exception_arrives_as_itself(eager):
    for problem, options in (Failing(3, 3), {"executor": eager}), (Failing(4, 5), {"workers": 2}):
        word = [problem.letters - 1] * problem.length
        with pytest.raises(Complaint) as caught:
            backtrack.count(problem, **options)
        error = caught.value
        assert (error.word, error.loudly, str(error)) == (tuple(word), True, f"no {tuple(word)}")
        assert error.__notes__ == [f"backtrack: after the moves {word}"]
    assert "raise Complaint" in str(error.__cause__)
    assert_all_quiet()


def test_a_dead_workers_job_is_redone(tmp_path):
    assert backtrack.count(Mortal(4, 5, tmp_path / "grave"), workers=2) == 4**5
    assert (tmp_path / "grave").exists()
    assert_all_quiet()


def test_a_broken_executor_fails_clearly():
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        with pytest.raises(BacktrackError, match="a worker died"):
            backtrack.count(Mortal(2, 2), executor=executor)


def test_workers_that_keep_dying_fail_clearly(monkeypatch):
    monkeypatch.setattr(pools.Processes, "REVIVALS", 1)
    with pytest.raises(BacktrackError, match="a worker died"):
        backtrack.count(Mortal(4, 5), workers=2)
    assert_all_quiet()


def test_timeout(backend):
    with pytest.raises(LimitReached) as caught:
        backtrack.count(Words(10, 30), workers=2, timeout=1.5, backend=backend)
    assert caught.value.limit == "timeout"
    assert caught.value.partial == caught.value.stats.solutions > 0
    assert_all_quiet()


def test_max_nodes(backend):
    with ThreadPoolExecutor(3) as executor:
        with pytest.raises(LimitReached) as caught:
            backtrack.count(Queens(10), executor=executor, max_nodes=20_000, backend=backend)
        assert caught.value.stats.nodes == 20_000
        assert 0 < caught.value.partial < 724
        assert backtrack.count(Queens(10), executor=executor, max_nodes=35_539, backend=backend) == 724
        assert not backtrack.minimize(Golomb(12), executor=executor, max_nodes=5000, backend=backend).optimal


def test_first_stops_the_others():
    class Needle(Slow):
        def candidates(self):
            return range(self.letters) if len(self.word) < self.length else []

        def is_complete(self):
            return super().is_complete() and os.getpid() != caller

    caller = os.getpid()
    word, _ = backtrack.first(Needle(10, 30), workers=2)
    assert len(word) == 30
    assert_all_quiet()


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_no_worker_outlives_the_caller(number):
    code = """
        import backtrack, os, signal, long_problems
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            for _, pid in backtrack.solutions(long_problems.Slow(10, 30), workers=2):
                if pid != os.getpid():
                    print(pid, flush=True)
        except KeyboardInterrupt:
            print("interrupted")
    """
    process = start(code, start_new_session=True)
    worker = psutil.Process(int(process.stdout.readline()))
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    out, errors = finish(process)
    until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    if number == signal.SIGINT:
        assert (out.split()[-1], errors) == ("interrupted", "")


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"workers": 0}, ValueError),
        ({"workers": -2}, ValueError),
        ({"workers": 1.5}, TypeError),
        ({"workers": True}, TypeError),
        ({"executor": ThreadPoolExecutor}, TypeError),
        ({"executor": 4}, TypeError),
        ({"checkpoint": 4}, TypeError),
        ({"checkpoint": ""}, ValueError),
        ({"checkpoint_interval": -1}, ValueError),
        ({"progress": "yes"}, TypeError),
    ],
)
def test_bad_options(options, error):
    with pytest.raises(error, match=next(iter(options))):
        Search(Queens(4), **options)
