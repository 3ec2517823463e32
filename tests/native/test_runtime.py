"""Slices in machine code: failing, collecting, handing state back, and reusing programs."""

import gc
import os
import subprocess
import sys
import threading
import time
import weakref

import pytest

import backtrack
from backtrack import switch
from backtrack.native import build, jit, program
from backtrack.native.runtime import heap
from backtrack.options import Options
from backtrack.walk import Walk
from problems import Queens


class Bits:
    def __init__(self, n):
        self.n = n
        self.chosen = []

    def candidates(self):
        return 0, 1

    def apply(self, bit):
        self.chosen.append(bit)

    def undo(self, bit):
        self.chosen.pop()

    def is_complete(self):
        return len(self.chosen) == self.n


def fresh(cls):
    """A class for which nothing has been compiled."""
    return type(cls.__name__, (cls,), {})


@pytest.fixture
def builds(monkeypatch):
    made, init = [], build.Build.__init__
    monkeypatch.setattr(build.Build, "__init__", lambda self, *args: made.append(init(self, *args)))
    monkeypatch.setattr(switch, "SPECIALISE_AFTER", 1e9)
    return made


class Growing(Bits):
    """Its total outgrows 64 bits, and then 128, long after the start and halfway through `apply`."""

    total = 1

    def apply(self, bit):
        self.chosen.append(bit)
        self.total += self.total // 1000 + 1


def test_overflow_deep_into_a_search_loses_nothing():
    ours, theirs = Growing(16), Growing(16)
    search = backtrack.Search(ours, backend="native")
    assert search.all_solutions() == backtrack.all_solutions(theirs, backend="python")
    assert vars(ours) == vars(theirs) and ours.total > 2**128
    assert search.stats.backend == "native"


class Tripping(Bits):
    """Every so often it does something that machine code leaves to Python."""

    visits = 0

    def is_complete(self):
        self.visits += 1
        if self.visits % 5000 == 0:
            infinity = self.visits * 1e308
            assert infinity - infinity != 0
        return len(self.chosen) == self.n


@pytest.mark.parametrize("call", ["all_solutions", "solutions"])
def test_nodes_left_to_python_run_exactly_once(call):
    problem = Tripping(13)
    found = list(getattr(backtrack, call)(problem, backend="native"))
    assert found == backtrack.all_solutions(Bits(13), backend="python")
    assert problem.visits == 2**14 - 1


class Littering(Bits):
    """Keeps a linked history, and makes much that it does not keep."""

    history = None

    def apply(self, bit):
        self.chosen = [*self.chosen, bit]
        self.history = [self.history, [[bit] * 20 for _ in range(3)]]

    def undo(self, bit):
        self.chosen = self.chosen[:-1]
        self.history, rows = self.history
        assert rows[2][19] == bit


def test_memory_stays_flat_while_garbage_is_made(monkeypatch):
    sizes, collect = [], heap.Heap.collect

    def measured(self):
        collect(self)
        sizes.append(self.size())

    monkeypatch.setattr(heap.Heap, "collect", measured)
    assert backtrack.count(Littering(17), backend="native") == 2**17
    assert len(sizes) > 100 and max(sizes) < 50_000


class Hungry(Bits):
    def is_complete(self):
        self.kept = [[i] * 100 for i in range(50_000)][-1]
        return len(self.chosen) == self.n


def test_one_node_may_need_more_than_the_heap_has():
    search = backtrack.Search(problem := Hungry(1), backend="native")
    assert (search.count(), search.stats.backend, problem.kept) == (2, "native", [49_999] * 100)


class Stuck(Bits):
    def is_complete(self):
        while len(self.chosen) == 3:
            self.n += 0
        return False


def test_a_timeout_ends_a_hook_that_never_returns():
    with pytest.raises(backtrack.LimitReached):
        backtrack.count(problem := Stuck(0), backend="native", timeout=0.3)
    assert problem.chosen == []


def test_what_the_caller_changes_between_solutions_counts(backend):
    def lengths(change):
        problem = Bits(6)
        return [
            change(problem) or len(found)
            for found in backtrack.solutions(problem, backend=backend, max_depth=6)
        ]

    assert lengths(lambda problem: setattr(problem, "n", 2)) == [6, 2, 2, 2]
    assert lengths(lambda problem: None) == [6] * 64


class Line(Bits):
    undone = 0

    def candidates(self):
        return [0, 1]

    def undo(self, bit):
        self.undone += 1
        self.chosen.pop()


def test_a_long_path_is_undone_once(backend):
    problem = Line(5000)
    assert backtrack.first(problem, backend=backend) == (0,) * 5000
    assert (problem.chosen, problem.undone) == ([], 5000)


def test_many_instances_compile_twice_at_most(builds):
    cls = fresh(Queens)
    counts = [backtrack.count(cls(1 + i % 8), backend="native") for i in range(200)]
    assert counts == [1, 0, 0, 2, 10, 4, 40, 92] * 25
    assert len(builds) == 2


def test_auto_compiles_after_many_small_searches(builds):
    cls = fresh(Queens)
    for _ in range(20_000):
        search = backtrack.Search(cls(8))
        assert search.count() == 92
        if search.stats.backend == "native":
            break
    assert search.stats.backend == "native" and len(builds) == 1


class Looking(Bits):
    def __init__(self, n, rows):
        super().__init__(n)
        self.table = [[i] for i in range(rows)]

    def is_complete(self):
        return len(self.chosen) + self.table[0][0] == self.n


def test_auto_does_not_load_a_large_state_for_a_small_search():
    assert backtrack.count(Looking(3, 2), backend="native") == 8
    assert backtrack.count(Looking(4, 3), backend="native") == 16
    search = backtrack.Search(Looking(9, 500_000))
    assert (search.count(), search.stats.backend) == (512, "python")


def test_auto_does_not_load_a_path_that_is_as_long_as_the_search(builds, monkeypatch):
    monkeypatch.setattr(switch, "LEVEL_SECONDS", 1.0)  # more than a node takes, however busy the machine
    search = backtrack.Search(fresh(Bits)(300_000))
    assert search.first() == (0,) * 300_000
    assert search.stats.backend == "python" and not builds


class Boards(Bits):
    def __init__(self, n):
        super().__init__(n)
        self.row = [0.5, -1.0]

    def snapshot(self):
        return [[self.row[:count] for count in self.chosen], [self.row], []]


class Flags(Bits):
    def snapshot(self):
        return tuple([tuple([bit == 1] * at) for at, bit in enumerate(self.chosen)])


class Pairs(Bits):
    def candidates(self):
        return [(len(self.chosen), True, 0.5), (-(1 << 62), False, 2.0)]


@pytest.mark.parametrize("cls", [Boards, Flags, Pairs])
def test_solutions_listed_in_bulk_are_as_in_python(cls):
    for n in 12, 3:
        lists = [backtrack.all_solutions(cls(n), backend=backend) for backend in ("python", "native")]
        assert len(lists[0]) == 2**n and repr(lists[0]) == repr(lists[1])


def test_listed_boards_share_nothing(backend):
    problem = Boards(3)
    first, second, *_ = backtrack.all_solutions(problem, backend=backend)
    first[1][0].clear()
    assert second[1][0] == problem.row == [0.5, -1.0]


class Rows(Bits):
    def __init__(self, n):
        super().__init__(n)
        self.rows = [tuple(range(9)), tuple(range(1, 10))]

    def candidates(self):
        return self.rows


def test_long_tuples_are_handed_out_as_themselves(backend):
    problem = Rows(3)
    moves = [move for path in backtrack.all_solutions(problem, backend=backend) for move in path]
    assert set(map(id, moves)) == set(map(id, problem.rows))


class Tabled(Bits):
    def __init__(self, table):
        super().__init__(2)
        self.table = table

    def candidates(self):
        return range(self.table[-1])


def test_tables_are_read_afresh_unless_they_cannot_have_changed(backend):
    shared, row = (3,) * 40, [5] * 40
    tables = [shared, shared, (2,) * 40, shared, row, row]
    counts = []
    for table in tables:
        counts.append(backtrack.count(Tabled(table), backend=backend))
        row[-1] += table is row
    assert counts == [9, 9, 4, 9, 25, 36]


def test_a_method_replaced_on_one_instance_counts(backend):
    cls = fresh(Bits)
    plain, narrow, borrowing = cls(4), cls(4), cls(4)
    narrow.candidates = lambda: (0,)
    borrowing.is_complete = cls(0).is_complete
    assert [backtrack.count(each, backend=backend) for each in (plain, narrow, borrowing)] == [16, 1, 1]


class Cancellable(Bits):
    def __init__(self, n):
        super().__init__(n)
        self.cancelled = threading.Event()

    def is_dead_end(self):
        return self.cancelled.is_set()


def test_a_flag_set_by_another_thread_is_seen(backend):
    problem = Cancellable(60)
    search = backtrack.Search(problem, backend=backend, timeout=60)

    def cancel():
        while search.stats.nodes < 1000:
            time.sleep(0.001)
        problem.cancelled.set()

    threading.Thread(target=cancel).start()
    assert 0 < search.count() < 2**60
    assert search.stats.backend == backend


def test_a_fault_in_llvm_leaves_every_question_to_python(monkeypatch):
    monkeypatch.setattr(jit, "_engine_for", None)
    cls = fresh(Queens)
    assert backtrack.count(cls(11)) == 2680
    assert backtrack.estimate(cls(14), 200).backend == "python"
    with pytest.raises(backtrack.NotCompilable, match="the compiler itself failed"):
        backtrack.count(fresh(Queens)(4), backend="native")


class Recursing(Bits):
    def weigh(self, depth):
        a, b, c, d = ([(depth, k) for k in range(depth % 5 + size)] for size in (1, 2, 3, 4))
        e, f, g = [x for x in a], [x for x in b], [x for x in c + d]
        return (self.weigh(depth - 1) if depth else 0) + e[-1][1] + f[-1][1] + g[-1][1]

    def is_complete(self):
        self.weight = self.weigh(600)
        return True


def test_deep_recursion_on_a_small_stack():
    problem, usual = Recursing(0), threading.stack_size(512 * 1024)
    try:
        thread = threading.Thread(target=backtrack.count, args=[problem], kwargs={"backend": "native"})
        thread.start()
        thread.join()
    finally:
        threading.stack_size(usual)
    assert problem.weight == Recursing(0).weigh(600)


def test_a_draft_gives_way_to_optimized_code_in_mid_search(monkeypatch):
    drafts, record = [], build.Build.record

    def watch(self, *args):
        drafts.append(self.code.is_draft)
        for code in self.rivals:
            code.ready(None)
        record(self, *args)

    monkeypatch.setattr(build.Build, "record", watch)
    monkeypatch.setattr(build, "OPTIMIZE_AFTER", 1e-9)
    monkeypatch.setattr(switch, "PATIENCE", 0.0)
    search = backtrack.Search(type("Fresh", (Queens,), {})(13), backend="native")
    assert (search.count(), search.stats.nodes) == (73712, 4674890)
    assert drafts[0] and not drafts[-1]


class WideSteps:
    """Each level keeps many integers of 16,000 bits alive across the engine's recursive call."""

    def __init__(self):
        self.masks, self.depth = tuple(1 << 16000 + bit for bit in range(4)), 0

    def candidates(self):
        return [(self.masks, self.masks, self.masks, self.masks)]

    def apply(self, move):
        self.depth += 1

    def undo(self, move):
        self.depth -= 1

    def is_complete(self):
        return self.depth == 300


def test_large_frames_do_not_overrun_a_small_stack():
    code = """
import threading, backtrack
from test_runtime import WideSteps
backtrack.switch.PATIENCE = 0.0
threading.stack_size(1 << 20)
thread = threading.Thread(target=lambda: print(backtrack.count(WideSteps(), backend="native")))
thread.start()
thread.join()
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([os.path.dirname(__file__), *sys.path])}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "1\n"), done.stderr


def test_machine_code_outlives_the_object_that_made_it():
    code = jit.Code("define i64 @entry(i64 %a) {\n%b = add i64 %a, 1\nret i64 %b\n}", draft=True)
    code.ready(None)
    entry, engine = code.entry, weakref.ref(code.entry.engine)
    del code
    gc.collect()
    assert engine() is not None and entry(41) == 42


def test_the_search_may_run_on_wherever_lowering_pauses(monkeypatch):
    monkeypatch.setattr(program, "STEP", 0.0)
    monkeypatch.setattr(switch, "COMPILE_AFTER", 0.0)
    problem = type("Fresh", (Queens,), {})(10)
    walk, steps = Walk(problem, Options()), 0
    while walk.backend == "python" and not walk.cursor.finished:
        walk.switch.ledger.credit, walk.switch.owed = 0.0, 0.0
        walk.advance(3)
        steps += walk.switch.job is not None
        if walk.switch.build:
            walk.switch.build.code.ready(None)
    while not walk.cursor.finished:
        walk.advance()
    walk.close()
    assert (walk.cursor.solutions, walk.cursor.nodes) == (724, 35539)
    assert steps > 50 and walk.switch.started


def test_lowering_that_is_given_up_leaves_no_thread(monkeypatch):
    monkeypatch.setattr(program, "STEP", 0.0)
    walk = Walk(type("Fresh", (Queens,), {})(8), Options(backend="native"))
    before = set(threading.enumerate())
    walk.advance()
    (errand,) = set(threading.enumerate()) - before
    walk.close()
    errand.join(30)
    assert not errand.is_alive() and gc.isenabled()


def test_a_search_may_run_while_its_module_is_imported(tmp_path):
    (tmp_path / "eager.py").write_text(EAGER)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    command = [sys.executable, "-c", "import eager"]
    assert subprocess.check_output(command, env=environment, text=True, timeout=120) == "92\n"


EAGER = """
import backtrack, problems
SIZE = 8
class Board(problems.Queens):
    def is_complete(self):
        import eager
        return self.row == eager.SIZE
print(backtrack.count(Board(SIZE), backend="native"))
"""
