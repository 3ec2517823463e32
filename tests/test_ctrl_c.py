"""Ctrl-C at any moment leaves the object whole."""

import gc
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from itertools import count

import pytest
from oracles import Ladder, Tree, full_tree

import backtrack
from backtrack import ContractError, Search
from problems import Queens


@pytest.fixture(autouse=True)
def default_handler():
    """A test run started in the background inherits an ignored SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def press():
    signal.raise_signal(signal.SIGINT)


def pressed_at(moment, call):
    """Press Ctrl-C as the call enters or leaves its so-manieth function, and say what came of it."""
    events, pressed = count(), []

    def watch(frame, event, argument):
        if event in ("call", "c_return") and next(events) == moment:
            pressed.append(True)
            press()

    gc.disable()  # a press inside a finalizer or a collector's callback is dropped by Python itself
    try:
        sys.setprofile(watch)
        call()
    except KeyboardInterrupt:
        return "raised"
    finally:
        sys.setprofile(None)
        gc.enable()
    return "lost" if pressed else "too late"


@pytest.mark.parametrize(
    "call",
    [Search.count, Search.all_solutions, Search.first, lambda search: list(search.solutions())],
    ids=["count", "all_solutions", "first", "solutions"],
)
def test_at_every_moment_of_a_search(backend, call):
    problem = Tree(full_tree(2, 3))
    search = Search(problem, backend=backend)
    call(search)
    moment = 0
    while (outcome := pressed_at(moment, lambda: call(search))) != "too late":
        assert outcome == "raised", moment
        assert problem.trail == [0], moment
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler, moment
        assert backtrack.count(problem, backend="python") == 8, moment
        moment += 1 + moment // 400
    assert moment > 20


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # one may land in a finalizer
def test_while_an_iterator_is_closed_it_never_leads_to_a_wrong_count():
    for moment in count():
        problem = Tree(full_tree(2, 3))
        held = backtrack.solutions(problem)
        next(held)
        if pressed_at(moment, held.close) == "too late":
            break
        with suppress(ContractError):
            assert backtrack.count(problem) == 8, moment
    assert moment > 5


@pytest.mark.parametrize("delay", [0.001, 0.01, 0.03, 0.1])
def test_in_the_middle_of_a_long_search(backend, delay):
    problem = Queens(24)
    before = deepcopy(vars(problem))
    timer = threading.Timer(delay, press)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        backtrack.count(problem, backend=backend, timeout=30)
    timer.join()
    assert vars(problem) == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_from_a_terminal(backend):
    program = f"""
import signal, backtrack, problems
signal.signal(signal.SIGINT, signal.default_int_handler)
board = problems.Queens(24)
try:
    print("searching", flush=True)
    backtrack.count(board, backend={backend!r}, timeout=30)
except KeyboardInterrupt:
    print(vars(board) == vars(problems.Queens(24)))
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(1)
        child.send_signal(signal.SIGINT)
        assert child.stdout.read() == "True\n"


class Pressing(Ladder):
    """Presses Ctrl-C halfway through its third move."""

    def __init__(self, times):
        super().__init__(10, width=2)
        self.times = times
        self.highest = 0

    def apply(self, move):
        if self.height == 2:
            for _ in range(self.times):
                press()
        self.height += 1
        self.highest = max(self.highest, self.height)


def test_the_first_waits_for_the_next_node():
    problem = Pressing(times=1)
    with pytest.raises(KeyboardInterrupt) as caught:
        backtrack.count(problem)
    assert (problem.height, problem.highest) == (0, 3)
    assert "[0, 0, 0]" in caught.value.__notes__[0]


def test_the_second_acts_at_once():
    problem = Pressing(times=2)
    with pytest.raises(KeyboardInterrupt) as caught:
        backtrack.count(problem)
    assert problem.highest == 2
    assert "apply(0) was cut short" in caught.value.__notes__[-1]
    with pytest.raises(ContractError, match="unknown state"):
        backtrack.count(problem)


def test_the_caller_of_an_iterator_gets_it_at_once(backend):
    problem, reached = Ladder(3), []
    with pytest.raises(KeyboardInterrupt):
        for solution in backtrack.solutions(problem, backend=backend):
            press()
            reached.append(solution)
    assert (reached, problem.height) == ([], 0)


def test_a_programs_own_handler_is_left_alone():
    heard = []
    signal.signal(signal.SIGINT, lambda number, frame: heard.append(number))
    try:
        assert backtrack.count(Pressing(times=1)) == 1024
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    assert len(heard) == 8


def test_searches_run_in_other_threads(backend):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda n: backtrack.count(Queens(n), backend=backend), [7, 8])) == [40, 92]
