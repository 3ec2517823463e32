"""The walk over one job, and the ways to take it apart and put it together between two slices."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

from .. import listing
from ..engine import listed, step
from ..memo import Counting, Keyed
from ..optimize import Best, Bounding, for_optimum
from ..options import Options
from ..progress import Gauge
from ..state import State
from ..stats import Stats
from ..strategies import shuffled
from ..walk import Mode, Walk

Question = Literal["count", "solutions", "all_solutions", "first", "minimize", "maximize"]

LISTINGS = ("solutions", "all_solutions")
OPTIMA = ("minimize", "maximize")


class Stint:
    """A question asked of the subtree at which a problem stands.

    Args:
        best: For an optimizer, the value to beat.
        share: The subtree's share of the whole search.
        prefix: The moves that led to it.
        keys: The keys of the states along them.
    """

    def __init__(
        self,
        problem: Any,
        question: Question,
        options: Options,
        best: Any = None,
        share: float = 1.0,
        prefix: tuple[Any, ...] = (),
        keys: tuple[Any, ...] = (),
    ) -> None:
        self.problem, self.question, self.prefix, self.keys = problem, question, prefix, keys
        self.start = State(problem)
        mode: Mode = "pause"
        if question in OPTIMA:
            inner: Any = for_optimum(problem, options, question == "maximize", best)
        elif question == "first":
            inner = listing.for_first(problem, options)
        elif question == "count":
            inner, mode = listing.for_count(problem, options), "count"
        else:
            inner = listing.for_listing(problem, options)
            mode = "collect" if question == "all_solutions" else "pause"
        self.bounding: Bounding | None = inner if question in OPTIMA else None
        keyed = inner.problem if self.bounding else inner
        self.keyed: Keyed | None = None if keyed is problem else keyed
        if self.keyed:
            self.keyed.open.update(dict.fromkeys(keys))
        self.walk = Walk(inner if mode == "count" else shuffled(inner, options), options, mode, problem)
        self.walk.prefix = prefix
        self.cursor = cursor = self.walk.cursor
        if options.max_depth is not None:
            cursor.max_depth -= len(prefix)
        self.gauge = Gauge(self.walk, share)

    def finds(self) -> list[Any]:
        """What the last slice found: solutions, or for an optimizer a `Best`."""
        walk, cursor = self.walk, self.cursor
        if walk.mode == "collect":
            found = walk.drain()
            return [*map(self._whole, found)] if self.prefix else found
        if not cursor.at_solution:
            return []
        if self.bounding:
            best = self.bounding.improvement(walk)
            return [Best(self._whole(best.solution), best.value, False)]
        return [self._whole(walk.solution())]

    def _whole(self, solution: Any) -> Any:
        return solution if getattr(self.problem, "snapshot", None) else self.prefix + solution

    def stats(self) -> Stats:
        cursor = self.cursor
        tally = listing.tally(self.walk) if self.question == "count" else (cursor.solutions, cursor.dead_ends)
        return Stats(cursor.nodes, *tally, len(self.prefix) + cursor.deepest, 0.0, self.walk.backend)

    # Taking the walk apart. These methods need it settled.

    def halt(self) -> bool:
        """Settle at a node that is yet to be visited. False if there is none."""
        cursor = self.cursor
        self.walk.settle()
        cursor.at_solution = False
        if not cursor.fresh and not cursor.finished:
            cursor.fresh = self._moving("the step from one move to the next", step, self.walk.problem, cursor)
            cursor.finished, cursor.height = not cursor.fresh, len(cursor.path)
        self.gauge.read()
        return not cursor.finished

    def make(self, move: Any, problem: Any = None) -> None:
        """Apply a move, by default past the wrappers."""
        self._moving("apply()", (self.problem if problem is None else problem).apply, move)
        self.cursor.path.append(move)

    def unmake(self, problem: Any = None) -> Any:
        move = self.cursor.path.pop()
        self._moving("undo()", (self.problem if problem is None else problem).undo, move)
        return move

    def _moving(self, name: str, call: Callable[..., Any], *arguments: Any) -> Any:
        self.walk.cut_short = name
        result = call(*arguments)
        self.walk.cut_short = None
        return result

    def moves(self, problem: Any) -> list[Any]:
        """Ask the problem, or its wrapper, what the engine asks at a node."""
        if getattr(problem, "is_dead_end", None) is not None and problem.is_dead_end():
            return []
        if problem.is_complete() and not self.cursor.extends:
            return []
        return listed(problem.candidates(), self.cursor.width_limit)

    def unwind(self) -> Iterator[tuple[Any, list[Any]]]:
        """Back up to the root. At each node on the way, give the move that was taken and those untried.

        The wrappers do not notice, so the walk can go on if the same path is made again.
        """
        while self.cursor.path:
            move = self.unmake()
            yield move, self.cursor.untried.pop()[::-1]

    def keys_above(self) -> tuple[Any, ...]:
        """The keys of the states above the one at which the problem stands."""
        own = self.keyed.keys[: len(self.cursor.path)] if self.keyed else []
        return (*self.keys, *own)

    def forget_descent(self) -> None:
        """Correct the wrapper after it has been led down a path that an earlier search had taken."""
        if isinstance(self.keyed, Counting):
            self.keyed.total = 0
            self.keyed.spoil()
