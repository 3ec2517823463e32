"""Helpers under functools.cache and lru_cache, and deep copies."""

import copy
import dataclasses
from collections import Counter, defaultdict, deque
from functools import cache, lru_cache

import pytest
from differential import agree, outcome, refusal

ARGUMENTS = [(n,) for n in (3, 1, True, 1.0, 7, 3, 9, 1, "a", (1, 2), 8, 3, 7, "a")]


@pytest.mark.parametrize(
    "decorator",
    [cache, lru_cache, lru_cache(3), lru_cache(0), lru_cache(None, typed=True), lru_cache(2, typed=True)],
)
def test_an_impure_helper_with_a_filled_cache(decorator):
    def run(backend):
        calls = []

        @decorator
        def helper(x, y=0):
            calls.append(x)
            return len(calls)

        helper(7), helper(5)
        problem, error, stats = outcome(lambda x: (helper(x), helper(2, y=x)), ARGUMENTS, backend)
        assert stats.backend == backend and not error
        return repr(
            (problem.results, [(helper(2, y=row[0]), helper(*row)) for row in reversed(ARGUMENTS)], calls)
        )

    assert run("native") == run("python")


class Paths:
    def __init__(self, wall):
        self.wall = wall

    def __repr__(self):
        return f"Paths({self.wall})"

    @cache  # noqa: B019
    def ways(self, x, y):
        if (x, y) == self.wall:
            return 0
        return self.ways(x - 1, y) + self.ways(x, y - 1) if x and y else 1


def test_a_cached_method_is_memoized_for_each_instance():
    agree(lambda paths, n: paths.ways(n, n), (Paths((1, 1)), 30), (Paths((5, 2)), 40))
    assert Paths.ways.cache_info().currsize > 4000


def test_a_cache_made_and_cleared_during_the_search():
    def f(xs):
        @lru_cache(maxsize=None)  # noqa: UP033
        def best(i):
            return 0 if i >= len(xs) else max(best(i + 1), xs[i] + best(i + 2))

        before = best(0)
        xs[0] += 100
        stale = best(0)
        best.cache_clear()
        return before, stale, best(0)

    agree(f, (list(range(80)),), ([1],))
    assert "make it in __init__" in refusal(lambda: cache(abs))


def test_deep_copies():
    def f(value):
        made = copy.deepcopy(value)
        made[0][0].append(1)
        return made, value

    agree(f, ([[[1], [2.5]], {"a": {3}}, (deque([[1]], 2), None), Counter("ab"), defaultdict(list, a=[1])],))
    agree(f, ([[[0]] * 2],), in_python=True)


@dataclasses.dataclass
class Board:
    rows: list
    parent: "Board | None" = None

    def __repr__(self):
        return repr(sorted(vars(self).items()))


@dataclasses.dataclass(slots=True)
class Slim:
    rows: list


def test_copies_of_objects_have_every_attribute():
    def f(board):
        shallow, deep = copy.copy(board), copy.deepcopy(board)
        board.rows.append(0)
        if isinstance(board, Board):
            board.later = 1
        return shallow, deep, copy.copy(board)

    named = Board([[1]], Board([]))
    named.unmentioned = "x"
    agree(f, (Board([1]),), (Slim([2]),))
    agree(f, (Board([1]),), (named,))
