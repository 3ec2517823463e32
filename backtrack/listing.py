"""Counting, listing and finding one solution.

For each question, `for_...` wraps a problem that stands at the root of any subtree, and the rest drives it.
"""

from collections.abc import Iterator
from typing import Any

from .memo import Counting, Nearest, Unseen, counting, is_keyed
from .options import Options
from .run import Run
from .strategies import Repeats, slices
from .walk import Walk


def for_count(problem: Any, options: Options) -> Any:
    return counting(problem, options) if is_keyed(problem, options) else problem


def for_listing(problem: Any, options: Options) -> Any:
    if not is_keyed(problem, options):
        return problem
    if options.strategy != "dfs":  # a round sees only part of a subtree, so it cannot call one barren
        options = options.but(memo_limit=0)
    return counting(problem, options, lists=True)


def for_first(problem: Any, options: Options, earlier: Any = None) -> Any:
    """`earlier` is what this returned for the round before."""
    if not is_keyed(problem, options):
        return problem
    return Nearest(problem, options, earlier) if options.strategy == "deepening" else Unseen(problem, options)


def tally(walk: Walk) -> tuple[int, int]:
    """The solutions and the dead ends that a walk over `for_count` has found so far."""
    problem, cursor = walk.problem, walk.cursor
    if isinstance(problem, Counting):
        return walk.peek(problem, "total"), cursor.dead_ends - walk.peek(problem, "shortcuts")
    return cursor.solutions, cursor.dead_ends


def count(run: Run) -> int:
    walk = run.start("count", for_count(run.problem, run.options))
    run.partial = lambda: tally(walk)[0]
    while run.advance():
        if walk.problem is not run.problem:
            run.restate(*tally(walk))
    return tally(walk)[0]


def pauses(run: Run) -> Iterator[Walk]:
    """The walk, each time that it stands at a solution not yet handed out."""
    repeats = Repeats() if run.options.strategy == "discrepancy" else None
    for walk in slices(run, "pause", lambda: for_listing(run.problem, run.options)):
        if walk.cursor.at_solution:
            if repeats is None or repeats.is_new(walk):
                yield walk
            else:
                run.earlier = run.earlier._replace(solutions=run.earlier.solutions - 1)


def all_solutions(run: Run) -> list[Any]:
    found: list[Any] = []
    run.partial = lambda: found + (run.walk.cursor.found if run.walk else [])
    if run.options.strategy == "discrepancy":
        for walk in pauses(run):
            found.append(walk.solution())
    else:
        for walk in slices(run, "collect", lambda: for_listing(run.problem, run.options)):
            found += walk.drain()
    return found


def first(run: Run) -> Any:
    problem = None

    def wrap() -> Any:
        nonlocal problem
        problem = for_first(run.problem, run.options, problem)
        return problem

    for walk in slices(run, "pause", wrap):
        if walk.cursor.at_solution:
            return walk.solution()
    return None
