"""check() names each planted bug with its shortest path, and passes what is harmless."""

import copy
import re
import threading
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack import ContractError, check
from backtrack.state import frozen
from problems import Nikolaus, Queens


def complaint(problem, max_nodes=1500):
    before = frozen(problem)
    with pytest.raises(ContractError) as caught:
        check(problem, timeout=None, max_nodes=max_nodes)
    assert frozen(problem) == before
    return str(caught.value)


def passes(problem, max_nodes=1500):
    return check(problem, timeout=None, max_nodes=max_nodes)


class Perms:
    def __init__(self, n=4):
        self.n, self.path, self.used = n, [], [False] * n

    def candidates(self):
        return [i for i in range(self.n) if not self.used[i]]

    def apply(self, i):
        self.path.append(i)
        self.used[i] = True

    def undo(self, i):
        self.path.pop()
        self.used[i] = False

    def is_complete(self):
        return len(self.path) == self.n


def test_the_report_agrees_with_a_search():
    for problem in (Queens(6), Nikolaus(), Nikolaus(4), Queens(0)):
        search = backtrack.Search(problem, backend="python")
        count = search.count()
        assert passes(problem) == (search.stats.nodes, count, True, ())
    assert str(check(Queens(4))) == "No bug found in 17 nodes with 2 solutions: the whole tree."


def test_large_and_endless_trees_are_seen_in_part():
    class Endless(Perms):
        def candidates(self):
            return [0]

        def is_complete(self):
            return False

    for problem in (Queens(30), Endless()):
        assert passes(problem, 400)[::2] == (400, False)
        assert "only part of the tree" in str(check(problem, timeout=0.05))
    assert check(Queens(8), timeout=0).nodes == 1


# Undo


@pytest.mark.parametrize("n", [4, 25])
def test_an_undo_that_forgets(n):
    class Forgets(Queens):
        def undo(self, column):
            super().undo(column)
            self.sums[self.row + column] = True

    text = complaint(Forgets(n))
    assert text.startswith("undo() does not restore self.sums\n  where: after the moves [0],")
    assert "self.sums[0] was False and is now True" in text


@given(st.permutations(range(5)), st.integers(1, 4), st.integers(0, 2))
def test_the_path_is_the_shortest(order, length, shorter_by):
    """The first bug in search order is deep; a later one may be shallower."""
    planted = [[0, 1, 2, 3], list(order[: max(1, length - shorter_by)])]

    class Rare(Perms):
        calls = 0

        def undo(self, i):
            self.calls += 1
            sticks = self.path in planted
            super().undo(i)
            self.used[i] = sticks

    text = complaint(Rare(5))
    assert text.startswith("undo() does not restore self.used\n")
    assert f"where: after the moves {min(planted, key=len)}," in text


def test_a_bug_far_down_a_huge_tree():
    class Deep(Perms):
        def undo(self, i):
            super().undo(i)
            self.used[i] = len(self.path) == 30

    moves = re.search(r"where: after the moves \[(.*?)\]", complaint(Deep(34)))[1]
    assert len(moves.split(",")) == 31


def test_residue_that_makes_the_search_raise():
    class Raises(Perms):
        def apply(self, i):
            self.board = getattr(self, "board", ()) + (i,)
            assert len(self.board) <= self.n
            super().apply(i)

    text = complaint(Raises())
    assert "restore self.board" in text and "apply() raises AssertionError" in text


def test_an_undo_that_trips_over_its_own_mistake():
    class Trips(Queens):
        def undo(self, column):
            self.mark(column, False)

    class Misspelt(Queens):
        def undo(self, column):
            self.rwo -= 1

    assert "where: after the moves [0]," in complaint(Trips(4))
    with pytest.raises(AttributeError, match="rwo"):
        check(Misspelt(4))


def test_a_pointer_into_a_large_constant():
    class Walks(Perms):
        def __init__(self):
            super().__init__()
            self.rest = self.chain = []
            for _ in range(400):
                self.rest = self.chain = [self.chain]

        def apply(self, i):
            super().apply(i)
            self.rest = self.rest[0]

        def is_complete(self):
            return self.rest is self.chain[0][0][0][0]

    assert complaint(Walks()).startswith("undo() does not restore self.rest\n  where: after the moves [0],")


def test_residue_that_only_the_next_search_meets():
    class Chain(Perms):
        def undo(self, i):
            self.path.pop()

    assert "in the next search" in complaint(Chain(1))


@pytest.mark.parametrize("n", [3, 2000])
def test_residue_that_only_snapshot_reads(n):
    class Trail(Perms):
        def __init__(self, n):
            super().__init__(n)
            self.trail = []

        def candidates(self):
            return super().candidates()[:2]

        def apply(self, i):
            super().apply(i)
            self.trail.append(i)

        def snapshot(self):
            return self.trail

    assert complaint(Trail(n), 60).startswith(
        "undo() does not restore self.trail\n  where: after the moves [0],"
    )


def test_a_query_that_leaves_something_that_steers():
    class Remembers(Perms):
        def candidates(self):
            self.place = len(self.path)
            return super().candidates()

        def apply(self, i):
            self.path.insert(self.place, i)
            self.used[i] = True

        def is_complete(self):
            return len(self.path) == self.n or getattr(self, "place", 0) > len(self.path)

    assert complaint(Remembers()).startswith("candidates() changes self.place")

    class Prunes(Perms):
        best = 99

        def is_dead_end(self):
            return sum(self.path[:2]) > self.best

        def is_complete(self):
            if len(self.path) == self.n:
                self.best = sum(self.path[:2])
            return len(self.path) == self.n

    assert complaint(Prunes()).startswith("is_complete() changes self.best")
    Prunes.scratch = ("best",)
    assert "scratch" in complaint(Prunes())


def test_state_outside_the_instance():
    class Shared(Perms):
        seen = set()

        def candidates(self):
            return sorted({0, 1, 2, 3} - self.seen)

        def apply(self, i):
            super().apply(i)
            self.seen.add(i)

    assert "restore Shared.seen" in complaint(Shared())
    assert Shared.seen == set()


def test_a_large_attribute():
    class Large(Perms):
        def __init__(self, forgets):
            super().__init__()
            self.used, self.forgets = [False] * 20_000, forgets

        def undo(self, i):
            super().undo(i)
            self.used[i] = self.forgets

    assert passes(Large(False)) == (65, 24, True, ())
    assert "restore self.used" in complaint(Large(True))


class Swaps:
    def __init__(self, n):
        self.items, self.k = list(range(n)), 0

    def candidates(self):
        return range(self.k, len(self.items))

    def apply(self, i):
        self.items[i], self.items[self.k] = self.items[self.k], self.items[i]
        self.k += 1

    def undo(self, i):
        self.k -= 1

    def is_complete(self):
        return self.k == len(self.items)

    def snapshot(self):
        return self.items


class PopsAndAppends(Perms):
    def __init__(self, n):
        self.pool, self.path, self.n = list(range(n)), [], n

    def candidates(self):
        return range(len(self.pool))

    def apply(self, i):
        self.path.append(self.pool.pop(i))

    def undo(self, i):
        self.pool.append(self.path.pop())

    def snapshot(self):
        return self.path


@pytest.mark.parametrize("n", [3, 12])
def test_a_list_put_back_in_the_wrong_order(n):
    assert "restore self.items" in complaint(Swaps(n))
    assert "restore self.pool" in complaint(PopsAndAppends(n))


class Residue(Perms):
    """Every kind of residue that steers nothing."""

    def __init__(self, n=4):
        super().__init__(n)
        self.counts, self.near, self.free = Counter(), defaultdict(list), {8 * i for i in range(n)}
        self.total, self.best, self.calls, self.cache, self.row = 0.0, 0, 0, {}, [None] * n
        self.lock = threading.Lock()

    def candidates(self):
        key = frozenset(self.free)
        if key not in self.cache:
            self.cache[key] = [i // 8 for i in self.free if not self.near[i]]
        return self.cache[key]

    def apply(self, i):
        self.row[len(self.path)] = i
        super().apply(i)
        self.counts[i] += 1
        self.free.remove(8 * i)
        self.total += 0.1 * (i + 1)
        self.calls += 1

    def undo(self, i):
        super().undo(i)
        self.counts[i] -= 1
        self.free.add(8 * i)
        self.total -= 0.1 * (i + 1)

    def is_complete(self):
        self.best = max(self.best, sum(self.path))
        return not self.free

    def snapshot(self):
        return self.row, self.counts, self.total

    def objective(self):
        return self.total

    def upper_bound(self):
        return self.total + sum(0.1 * (i // 8 + 1) for i in self.free)

    def state_key(self):
        return tuple(self.free), tuple(self.counts.items())


@pytest.mark.parametrize("n", [4, 9])
def test_harmless_residue_passes(n):
    problem = Residue(n)
    report = passes(problem, 600)
    assert report.complete == (n == 4)
    assert {"self.best", "self.cache", "self.calls", "self.row"} <= set(report.residue)
    assert (problem.best, problem.calls, problem.cache) == (0, 0, {})


class Colors:
    """Colors a path. Which vertex comes next hangs on the order of a container that undo reorders."""

    def __init__(self, n, kind):
        self.todo, self.color = kind(dict.fromkeys(range(0, 8 * n, 8))), {}

    def candidates(self):
        v = next(iter(self.todo))
        return [(v, c) for c in range(3) if c not in (self.color.get(v - 8), self.color.get(v + 8))]

    def apply(self, move):
        v, self.color[v] = move
        if isinstance(self.todo, tuple):
            self.todo = tuple(w for w in self.todo if w != v)
        else:
            (self.todo.pop if isinstance(self.todo, dict) else self.todo.remove)(v)

    def undo(self, move):
        del self.color[move[0]]
        if isinstance(self.todo, set | dict):
            self.todo.update({move[0]: None})
        else:
            self.todo += (move[0],)

    def is_complete(self):
        return not self.todo

    def snapshot(self):
        return self.color


@pytest.mark.parametrize("kind", [set, dict, list, tuple])
def test_an_order_that_only_picks_the_next_variable_passes(kind):
    assert backtrack.count(Colors(5, kind), backend="python") == 48
    assert passes(Colors(5, kind))[1:3] == (48, True)
    assert not passes(Colors(20, kind), 500).complete


@pytest.mark.parametrize("kind", [set, dict, list])
def test_a_bug_beside_such_an_order(kind):
    class Sticks(Colors):
        def undo(self, move):
            super().undo(move)
            self.color[move[0]] = move[1]

    assert "restore self.color" in complaint(Sticks(5, kind))


def test_residue_that_looks_harmless_but_steers():
    class Distinct(Residue):
        def is_dead_end(self):
            return len(self.counts) > len(self.path)

    text = complaint(Distinct())
    assert "restore self.counts" in text and "empty entry" in text


@given(st.integers(2, 4), st.sampled_from(["sum", "mask", "log"]), st.integers(0, 3), st.integers(0, 3))
def test_whatever_spoils_the_solutions_is_found(n, field, depth, move):
    class Mutant:
        def __init__(self):
            self.sum, self.mask, self.log, self.k = 0, 0, (), 0

        def candidates(self):
            return [i for i in range(n) if not self.mask >> i & 1 and self.sum + i <= 4]

        def apply(self, i):
            self.sum, self.mask, self.log, self.k = (
                self.sum + i,
                self.mask | 1 << i,
                (*self.log, i),
                self.k + 1,
            )

        def undo(self, i):
            kept = getattr(self, field)
            self.sum, self.mask, self.log, self.k = (
                self.sum - i,
                self.mask ^ 1 << i,
                self.log[:-1],
                self.k - 1,
            )
            if (self.k, i) == (depth, move):
                setattr(self, field, kept)

        def is_complete(self):
            return self.k == n - 1

    def by_copying(problem):
        if problem.is_complete():
            return [()]
        children = [(i, copy.copy(problem)) for i in problem.candidates()]
        return [(i, *rest) for i, child in children if not child.apply(i) for rest in by_copying(child)]

    if backtrack.all_solutions(Mutant(), backend="python") != by_copying(Mutant()):
        assert f"restore self.{field}" in complaint(Mutant())
    elif field == "log":
        assert passes(Mutant()).complete
