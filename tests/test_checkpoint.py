"""A search that is stopped and resumed gives the same answer, and a file that does not fit is refused."""

import json
import os
import shutil
import signal
import sys
from collections import Counter, deque, namedtuple
from contextlib import closing
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import count as numbers
from itertools import islice, permutations, product
from math import comb
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from long_helpers import eager, finish, output, resumed, start, until
from long_problems import *  # noqa: F403
from oracles import Tree, expected, trees

import backtrack
from backtrack import CheckpointError, ContractError, LimitReached, Search
from backtrack.checkpoint.values import Speller
from backtrack.state import State
from problems import Golomb, Queens

# ruff: noqa: F401, F405, F811

posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "search.json"


def stop(problem, path, nodes=50, **options):
    with pytest.raises(LimitReached):
        backtrack.count(problem, checkpoint=path, max_nodes=nodes, **options)


def assert_refused(cause, path, problem, question=backtrack.count, **options):
    before = path.read_bytes()
    with pytest.raises(CheckpointError, match=cause):
        question(problem, checkpoint=path, **options)
    assert path.read_bytes() == before


# Resuming


def test_random_trees_stopped_everywhere(tmp_path, eager, backend):
    names = numbers()

    @given(trees(), st.booleans(), st.integers(1, 6), st.lists(st.booleans(), min_size=1, max_size=3))
    def holds(nodes, extends, stride, spread):
        truth, path = expected(nodes, extends), tmp_path / f"{next(names)}.json"
        problem, found, visited = Tree(nodes, extends), [], 0
        for turn in numbers():
            executor = eager if spread[turn % len(spread)] else None
            search = Search(problem, checkpoint=path, max_nodes=stride, backend=backend, executor=executor)
            try:
                found += search.solutions()
                break
            except LimitReached:
                pass
            finally:
                visited += search.stats.nodes
        assert sorted(found) == sorted(truth.solutions)
        assert visited == len(truth.visits) or any(spread)
        assert found == truth.solutions or any(spread)

    holds()


@pytest.mark.parametrize(
    ("make", "count"),
    [
        (lambda: Queens(7), 40),
        (lambda: Seating("abcdef"), 203),
        (lambda: Seating("aaaaa"), 52),
        (lambda: Orders("abcde"), 120),
        (lambda: StaleQueens(7), 40),
        (lambda: Untidy(3, 4), 81),
        (lambda: Tours(6), 120),
    ],
)
@pytest.mark.parametrize("spread", [False, True])
def test_kinds_of_moves_and_state(path, eager, make, count, spread, backend):
    problem = make()
    before = State(problem)
    options = {"max_nodes": 29, "backend": backend, "executor": eager if spread else None}
    answer, stops = resumed(backtrack.count, lambda: problem, path, **options)
    assert (answer, stops > 1) == (count, True)
    assert not before.residue()


def test_a_finished_file_gives_the_answer(path):
    assert backtrack.count(Queens(8), checkpoint=path) == 92
    search = Search(Queens(8), checkpoint=path)
    assert (search.count(), search.stats.nodes) == (92, 0)
    assert os.listdir(path.parent) == [path.name]


def test_partial_counts_add_up(path, backend):
    partials = []
    for _ in range(3):
        with pytest.raises(LimitReached) as caught:
            backtrack.count(Words(10, 9), checkpoint=path, max_nodes=1111, backend=backend)
        partials.append(caught.value.partial)
    with pytest.raises(LimitReached) as caught:
        backtrack.count(Words(10, 9), max_nodes=3333)
    assert partials[0] < partials[1] < partials[2] == caught.value.partial


def test_saving_after_every_slice_changes_nothing(path, backend):
    search, plain = (
        Search(Queens(9), checkpoint=path, checkpoint_interval=0, backend=backend),
        Search(Queens(9)),
    )
    assert list(search.solutions()) == plain.all_solutions()
    assert search.stats[:4] == plain.stats[:4]


def test_keys(path, backend):
    options = {"checkpoint_interval": 0, "backend": backend}
    stop(Lattice(40), path, 500, **options)
    assert backtrack.count(Lattice(40), checkpoint=path, **options) == comb(80, 40)
    path.unlink()
    longest = backtrack.maximize(Ring(8)).value
    assert resumed(backtrack.maximize, lambda: Ring(8), path, max_nodes=20, **options)[0].value == longest


@pytest.mark.parametrize("spread", [False, True])
def test_optimizers_and_first(tmp_path, eager, spread, backend):
    options = {"max_nodes": 30, "backend": backend, "executor": eager if spread else None}
    best, stops = resumed(backtrack.minimize, lambda: Golomb(6), tmp_path / "a", **options)
    assert (best.value, stops > 1) == (17, True)
    best, _ = resumed(backtrack.maximize, lambda: Shopping(3, 4), tmp_path / "b", **options)
    assert best == backtrack.maximize(Shopping(3, 4), checkpoint=tmp_path / "b")
    assert best == backtrack.maximize(Shopping(3, 4))
    found, _ = resumed(backtrack.first, lambda: Queens(8), tmp_path / "c", **options)
    assert found == backtrack.first(Queens(8), checkpoint=tmp_path / "c")
    assert found in backtrack.all_solutions(Queens(8))


def test_all_solutions_is_whole(path, backend):
    problem = Tours(5)
    found, stops = resumed(backtrack.all_solutions, lambda: problem, path, max_nodes=20, backend=backend)
    assert (found, stops) == (list(permutations(problem.towns[1:])), 3)


@pytest.mark.parametrize("spread", [(False,), (True,), (True, False), (True, True, False)])
def test_listing_after_a_clean_stop_has_no_repeats(path, spread, backend):
    from concurrent.futures import ThreadPoolExecutor

    found = []
    with ThreadPoolExecutor(2) as executor:
        for turn in range(12):
            options = {"backend": backend, "executor": executor if spread[turn % len(spread)] else None}
            with closing(backtrack.solutions(Words(3, 4), checkpoint=path, **options)) as solutions:
                found += islice(solutions, 8)
    assert sorted(found) == list(product(range(3), repeat=4))


def test_another_back_end_and_a_shuffled_order(path):
    for backend, seed in ("python", None), ("native", 1), ("python", 2):
        stop(Queens(9), path, 2000, backend=backend, seed=seed)
    assert backtrack.count(Queens(9), checkpoint=path, workers=2) == 352


def test_a_deep_path(path):
    stop(Words(1, 5000), path, 3000, backend="python")
    assert backtrack.count(Words(1, 5000), checkpoint=path, backend="python") == 1


SEEDED = """
    import sys, backtrack, long_problems
    problem = getattr(long_problems, sys.argv[1])([f"name {number}" for number in range(6)])
    try:
        print(backtrack.count(problem, checkpoint=sys.argv[2], max_nodes=700))
    except backtrack.BacktrackError as error:
        print(error)
"""


def test_another_hash_seed(path):
    assert [output(SEEDED, "Orders", path, seed=seed)[:7] for seed in (1, 2, 3)] == ["stopped"] * 2 + ["720"]


def test_moves_that_mean_something_else_under_another_seed(path):
    output(SEEDED, "Labels", path, seed=1)
    before = path.read_bytes()
    assert "cannot be rebuilt: after the moves [" in output(SEEDED, "Labels", path, seed=2)
    assert path.read_bytes() == before
    assert [output(SEEDED, "Labels", path, seed=1) for _ in range(2)][-1] == "720"


# Signals

LISTER = """
    import signal, sys, backtrack, long_problems
    signal.signal(signal.SIGINT, signal.default_int_handler)
    options = {"checkpoint": sys.argv[1], "workers": int(sys.argv[2]), "checkpoint_interval": 0.05}
    problem = long_problems.Slow(3, 6)
    problem.snapshot = None
    for word in backtrack.solutions(problem, **options):
        sys.stdout.write("".join(map(str, word)) + "\\n")
        sys.stdout.flush()
"""


@posix
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("name", "status"), [("SIGINT", -2), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_signals(path, workers, name, status):
    process = start(LISTER, path, workers)
    lines = [process.stdout.readline().strip() for _ in range(350)]
    process.send_signal(getattr(signal, name))
    lines += process.stdout.read().split()
    finish(process)
    assert process.returncode in (status, 0)
    rest = output(LISTER, path, 1).split()
    assert len(rest) < 729
    if name == "SIGTERM":
        assert len(lines + rest) == 729
    missing = 729 - len({*lines, *rest})
    assert missing <= (name == "SIGINT")  # Ctrl-C may hit the loop's body before it prints


@posix
def test_sigterm_while_the_caller_keeps_a_solution(path):
    code = """
        import sys, time, backtrack, problems
        found = backtrack.solutions(problems.Queens(6), checkpoint=sys.argv[1])
        print(next(found), flush=True)
        time.sleep(100)
    """
    process = start(code, path)
    process.stdout.readline()
    process.terminate()
    assert (finish(process)[1], process.returncode) == ("", 143)
    assert len(list(backtrack.solutions(Queens(6), checkpoint=path))) == 3


def test_a_handler_of_the_programs_own_stays(path):
    def mine(number, frame):
        pass

    for handler in mine, signal.SIG_DFL:
        before = signal.signal(signal.SIGTERM, handler)
        try:
            during = [
                signal.getsignal(signal.SIGTERM) for _ in backtrack.solutions(Queens(4), checkpoint=path)
            ]
            assert (during == [handler] * 2) == (handler is mine)
            assert signal.getsignal(signal.SIGTERM) == handler
        finally:
            signal.signal(signal.SIGTERM, before)
        path.unlink()


# Refusals


def test_another_problem_instance_or_question(path):
    stop(Shopping(3, 5), path)
    assert_refused("another problem: a Shopping, not a Words", path, Words(3, 5))
    assert_refused(r"another instance: self\.length", path, Shopping(3, 6))
    assert_refused(r"another question: count\(\), not minimize", path, Shopping(3, 5), backtrack.minimize)
    assert_refused(r"another question: .* not count\(max_depth=4\)", path, Shopping(3, 5), max_depth=4)


SOURCE = """
LIMIT = 3
def options(word):
    return range(LIMIT)
class Mine:
    def __init__(self):
        self.word = []
    def candidates(self):
        return options(self.word)
    def apply(self, letter):
        self.word.append(letter)
    def undo(self, letter):
        self.word.pop()
    def is_complete(self):
        return len(self.word) == 5
"""


def test_code_is_known_by_its_syntax(tmp_path, path):
    names = numbers()

    def make(source):
        file, namespace = tmp_path / f"mine{next(names)}.py", {"__name__": "mine"}
        file.write_text(source)
        exec(compile(source, file, "exec"), namespace)
        return namespace["Mine"]()

    stop(make(SOURCE), path)
    assert_refused(r"other code: Mine\.is_complete", path, make(SOURCE.replace("== 5", ">= 4")))
    assert_refused("other code: options", path, make(SOURCE.replace("range(LIMIT)", "range(1, LIMIT)")))
    assert_refused("another instance: LIMIT", path, make(SOURCE.replace("= 3", "= 4")))
    remarks = '"""Add a letter."""\n\n        # to the end\n        self.word.append( letter )'
    assert backtrack.count(make(SOURCE.replace("self.word.append(letter)", remarks)), checkpoint=path) == 243

    path.unlink()
    declared = SOURCE + "    checkpoint_version = 1\n"
    stop(make(declared), path)
    assert_refused("other code: Mine.checkpoint_version", path, make(declared.replace("n = 1", "n = 2")))
    assert backtrack.count(make(declared.replace("== 5", "> 4")), checkpoint=path) == 243


def test_an_inherited_version_does_not_cover_a_subclass(path):
    class Mine(Queens):
        def is_complete(self):
            return self.row == self.n

    stop(Mine(8), path)
    Mine.is_complete = lambda self: self.row == 3
    assert_refused("other code", path, Mine(8))


def test_functions_on_the_object_are_code(path):
    stop(backtrack.from_successors(0, lambda n: [n + 1, n + 2], lambda n: n >= 12), path)
    assert_refused("other code", path, backtrack.from_successors(0, lambda n: [n + 1], lambda n: n >= 12))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "no checkpoint"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"solutions": 0', '"solutions": 7'), "checksum"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "version 2, from a newer"),
    ],
)
def test_damaged_files(path, damage, cause):
    stop(Queens(8), path)
    path.write_text(damage(path.read_text()))
    assert_refused(cause, path, Queens(8))


def test_a_file_saved_again_by_an_editor(path):
    stop(Queens(8), path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), "utf-8-sig", newline="\r\n")
    assert backtrack.count(Queens(8), checkpoint=path) == 92


def test_a_file_in_use(path):
    with closing(backtrack.solutions(Queens(8), checkpoint=path, checkpoint_interval=0)) as running:
        next(running), next(running)
        assert_refused("in use by a running search", path, Queens(8))


def test_bad_places_are_refused_at_once(tmp_path):
    with pytest.raises(CheckpointError, match="cannot be written"):
        backtrack.count(Queens(30), checkpoint=tmp_path / "missing" / "search.json")
    with pytest.raises(CheckpointError, match="is not a file"):
        backtrack.count(Queens(30), checkpoint=tmp_path)


def test_a_failed_write_leaves_the_file_whole(path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    stop(Queens(8), path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert_refused("No space left", path, Queens(8))
    assert os.listdir(path.parent) == [path.name]
    assert backtrack.count(Queens(8), checkpoint=path) == 92


@pytest.mark.parametrize("workers", [1, 2])
def test_the_trial_save_refuses_moves_without_a_value(path, workers):
    class Closures(Words):
        def candidates(self):
            return [lambda: 0, lambda: 1]

    problem = Closures(2, 100)
    with pytest.raises(CheckpointError, match="the move .* cannot be stored"):
        backtrack.count(problem, checkpoint=path, workers=workers, backend="python")
    assert (problem.word, path.exists()) == ([], False)


@pytest.mark.parametrize("way", WAYS)
def test_a_recorded_result_is_refused(path, way):
    with pytest.raises(ContractError, match=r"result in self\.result .* across a checkpoint"):
        backtrack.count(Recording(way), checkpoint=path, backend="python")
    assert not path.exists() or not json.loads(path.read_text())["finished"]


def test_what_has_no_checkpoint(path):
    with pytest.raises(ValueError, match="deepening"):
        backtrack.first(Queens(4), checkpoint=path, strategy="deepening")
    with pytest.raises(ValueError, match="sample"):
        backtrack.sample(Queens(4), 1, checkpoint=path)
    with pytest.raises(ValueError, match="estimate"):
        backtrack.estimate(Queens(4), checkpoint=path)


Point = namedtuple("Point", "x y")
Suit = Enum("Suit", "HEARTS SPADES")


def test_values_come_back_equal():
    speller = Speller([BLANK], [Point, Suit, Purchase])
    values = [
        *(None, True, -(10**5000), 0.1, float("inf"), 1j, "\ud800é", b"\0", range(3), BLANK),
        *(
            [1, (2,)],
            {(1, 2): {3}},
            frozenset("ab"),
            deque([1]),
            Counter("aab"),
            Fraction(1, 3),
            Decimal("1.5"),
        ),
        *(Point(1, 2), Suit.SPADES, Purchase((1,), 2)),
    ]
    for value in values:
        again = speller.read(json.loads(json.dumps(speller.spell(value), allow_nan=False)))
        assert (type(again), again) == (type(value), value)
    with pytest.raises(CheckpointError, match="cannot be rebuilt"):
        speller.read({"object": ["Path", {}]})
