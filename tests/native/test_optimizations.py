"""Facts, sifting and shadows must change nothing, whichever build runs."""

import random

import pytest
from differential import optimized

import backtrack
from backtrack.native import build
from backtrack.native.optimize import sifting
from problems import Nikolaus, Queens


class Marks:
    """Marks places on a board. Subclasses say which are open, each with another kind of filtering loop."""

    def __init__(self, n, seed):
        rng = random.Random(seed)
        self.n = n
        self.taken = [rng.random() < 0.3 for _ in range(n)]
        self.grid = [[rng.randrange(3) for _ in range(n)] for _ in range(n)]
        self.near = [rng.sample(range(n), rng.randrange(n + 1)) for _ in range(n)]
        self.path = [0]

    def apply(self, at):
        self.grid[self.path[-1]][at] += 1
        self.taken[at] = not self.taken[at]
        self.path.append(at)

    def undo(self, at):
        self.path.pop()
        self.taken[at] = not self.taken[at]
        self.grid[self.path[-1]][at] -= 1

    def is_complete(self):
        return len(self.path) == 4


class BothWays(Marks):
    def candidates(self):
        return [i for i in range(self.n) if not self.taken[i] and self.taken[self.n - 1 - i]]


class FromTheEnd(Marks):
    def candidates(self):
        return [i for i in range(self.n) if self.taken[i - self.path[-1]]]


class Guarded(Marks):
    def candidates(self):
        for i in range(self.path[-1] // 2, self.n):
            if i + 2 < self.n and self.taken[i + 2] or i % 7 == 0:
                yield i


class PastTheEnd(Marks):
    def candidates(self):
        return [i for i in range(self.n) if self.taken[i] and self.taken[i + len(self.path) - 1]]


class RowsAndColumns(Marks):
    def candidates(self):
        here = self.path[-1]
        return [i for i in range(self.n) if self.grid[here][i] == 1 and self.grid[i][here] != 0]


class Neighbours(Marks):
    def candidates(self):
        return [i for i in self.near[self.path[-1]] if not self.taken[i]]


class InnerLoop(Marks):
    def is_safe(self, i):
        for row, other in enumerate(self.path):
            if other == i or abs(other - i) == len(self.path) - row:
                return False
        return True

    def candidates(self):
        return [i for i in range(self.n) if self.is_safe(i) and self.grid[0][i] > 1]


class Breaking(Marks):
    def candidates(self):
        moves = []
        for i in range(self.n):
            if not self.taken[i]:
                continue
            if len(moves) == 3:
                break
            moves.append(i)
        return moves


class WritesWhatItReads(Marks):
    def candidates(self):
        seen, moves = self.taken[:], []
        for i in range(self.n - 1):
            if not seen[i]:
                seen[i + 1] = True
                moves.append(i)
        return moves


class Huge(Marks):
    def candidates(self):
        base = 2**63 - 3 if len(self.path) == 3 else 0
        return [i for i in range(self.n) if (base + i) & 3 == 1 and self.taken[i]]


@pytest.fixture(autouse=True)
def no_drafts():
    with optimized():
        yield


def outcome(problem, backend):
    search = backtrack.Search(problem, backend=backend, max_nodes=3000)
    try:
        answer = search.all_solutions()
    except backtrack.LimitReached as limit:
        answer = limit.partial
    except IndexError as error:
        answer = error.__notes__
    return answer, search.stats[:4], vars(problem)


@pytest.mark.parametrize("n", [7, 13, 70])
@pytest.mark.parametrize("cls", Marks.__subclasses__())
def test_filtering_loops(cls, n):
    fresh = type(cls.__name__, (cls,), {})  # so that the first build is for this very instance
    assert outcome(fresh(n, 1), "native") == outcome(fresh(n, 1), "python")
    for other in (n, 0), (1, 2), (33, 3):
        if n == 7:  # and the second is general
            assert outcome(fresh(*other), "native") == outcome(fresh(*other), "python")


def test_the_textbook_loop_is_sifted(monkeypatch):
    results = []
    monkeypatch.setattr(build, "sift", lambda *args: results.append(sifting.sift(*args)) or results[-1])
    assert backtrack.count(type("Fresh", (Queens,), {})(8), backend="native") == 92
    assert results == [True]


def test_rivals_take_turns_on_one_search(monkeypatch):
    builds, record, ready = set(), build.Build.record, build.Code.ready

    def watch(self, *args):
        builds.add(self)
        record(self, *args)

    monkeypatch.setattr(build.Build, "record", watch)
    monkeypatch.setattr(build.Code, "ready", lambda code, wait: ready(code, None))
    monkeypatch.setattr(build, "RACE_AFTER", 1e-9)
    monkeypatch.setattr(build, "HEAT", 1e-5)
    search = backtrack.Search(type("Fresh", (Queens,), {})(12), backend="native")
    assert (search.count(), search.stats.nodes) == (14200, 856189)
    assert [(len(one.rivals), one.contested) for one in builds] == [(2, False)]


def test_an_instance_that_differs_in_any_fact_gets_its_own_answer():
    cls = type("Fresh", (Nikolaus,), {})
    assert backtrack.count(cls(0), backend="native") == 44
    assert backtrack.count(cls(2), backend="native") == 0
    complete = [[int(i != j) for j in range(5)] for i in range(5)]
    assert backtrack.count(cls(0, complete), backend="native") == 528
    swapped = cls(0)
    swapped.matrix[4] = swapped.matrix[3]  # one row in two places
    twin = cls(0)
    twin.matrix[4] = twin.matrix[3]
    assert outcome(swapped, "native") == outcome(twin, "python")


class Steps(Marks):
    def candidates(self):
        total, moves = 0, []
        for step in 1, -2, 3, 5, 8, 2:
            total += step
            if 0 <= (to := self.path[-1] + total) < self.n and self.grid[to][step] != 1:
                moves.append(to)
        return moves if total == 17 else []


def test_unrolled_loops_carry_their_variables_and_print_nothing(capfd):
    assert outcome(Steps(20, 1), "native") == outcome(Steps(20, 1), "python")
    assert capfd.readouterr() == ("", "")
