"""The frame around a search's walks: limits, Ctrl-C, statistics and the way out."""

from collections.abc import Callable
from time import perf_counter
from types import TracebackType
from typing import Any

from . import contract, recovery
from .cursor import NEVER
from .errors import LimitReached
from .interrupts import CtrlC, Termination, ticker
from .options import Options
from .progress import GLANCE, Gauge, Meter
from .stats import Stats
from .walk import Mode, Walk


class Run:
    """One call of a search. Inside `with`, `start` a walk and `advance` until that returns False.

    Walks may follow one another; the limits and statistics span them all.
    """

    def __init__(self, problem: Any, options: Options) -> None:
        self.claimed = problem
        self.problem = problem  # or a copy of it, under workers
        self.options = options
        self.partial: Callable[[], Any] = lambda: None  # gives LimitReached its answer so far
        self.walk: Walk | None = None
        self.earlier = Stats()  # of the walks that are closed
        self.surplus = 0, 0  # solutions and dead ends that `restate` added to this walk's own
        self.in_slice = False  # stays set if a slice fails, which leaves the cursor unfit for saving
        self.ctrl_c = CtrlC(self.interrupt)
        self.termination: Termination | None = None  # set while there is a checkpoint to save
        self.seconds = 0.0
        self.since: float | None = None  # when the clock was last started
        self.meter = None if options.progress is None else Meter(options.progress)

    def __enter__(self) -> "Run":
        try:
            contract.claim(self.claimed, self)
            self.resume()
        except BaseException:
            contract.release(self.claimed, self)
            self.suspend()
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            try:
                if self.since is None:  # not resume(): starting the ticker would hang an exiting interpreter
                    self.ctrl_c.hold()
                if isinstance(error, LimitReached) and error.stats == Stats():
                    error.partial, error.stats = self.partial(), self.stats
            finally:
                self.stop(error)
                if self.meter:
                    self.meter.close(self.stats, done=error is None and self.meter.answered)
        finally:
            contract.release(self.claimed, self)
            self.partial = lambda: None
            self.suspend()
        if stop := recovery.disguised(error):
            raise stop from stop.__cause__

    def start(self, mode: Mode, wrapper: Any = None, options: Options | None = None) -> Walk:
        """Close the current walk, if any, and begin one at the root of the problem or of its wrapper."""
        self.stop()
        problem = self.problem if wrapper is None else wrapper
        return self.adopt(Gauge(Walk(problem, options or self.options, mode, self.problem)))

    def adopt(self, gauge: Gauge) -> Walk:
        """Make the gauge's walk the current one. There must be none."""
        self.walk = gauge.walk
        if self.meter:
            self.meter.gauge = gauge
        return self.walk

    def stop(self, error: BaseException | None = None) -> None:
        """Close the current walk, which undoes its moves."""
        if walk := self.walk:
            self.earlier, self.walk, self.surplus = self.stats, None, (0, 0)
            walk.close(error)

    def advance(self, nodes: int = NEVER) -> bool:
        """Run one slice. False if the walk had already finished; raises at a limit or Ctrl-C."""
        walk = self.walk
        assert walk
        cursor = walk.cursor
        if cursor.finished:
            self.ctrl_c.check()
            return False
        nodes = min(nodes, self.check(cursor.nodes, cursor.fresh))
        if self.meter:
            self.report()
            nodes = nodes if cursor.nodes else min(nodes, GLANCE)
        self.in_slice = True
        walk.advance(nodes)
        if cursor.runs_away():
            raise runaway(cursor.height, self.options)
        self.in_slice = False
        return True

    def check(self, visited: int = 0, has_more: bool = True) -> int:
        """Raise at a limit or Ctrl-C. Otherwise, how many nodes may follow the current walk's `visited`."""
        options, nodes = self.options, NEVER
        self.ctrl_c.check()
        if self.termination:
            self.termination.check()
        if options.max_nodes is not None:
            nodes = options.max_nodes - self.earlier.nodes - visited
            if nodes <= 0 and has_more:
                raise LimitReached(f"stopped after max_nodes={options.max_nodes:,} nodes", "max_nodes")
        if options.timeout is not None and self.elapsed() >= options.timeout:
            raise LimitReached(f"stopped after timeout={options.timeout:g} seconds", "timeout")
        return nodes

    def report(self) -> None:
        """Pass on the progress, if that is asked for and due."""
        if meter := self.meter:
            if meter.gauge and self.walk:
                meter.gauge.glance()
            if self.elapsed() >= meter.due:
                meter.report(self.stats)

    def restate(self, solutions: int, dead_ends: int) -> None:
        """Give the current walk's true tallies, where a wrapper keeps the engine from seeing them."""
        assert self.walk
        cursor = self.walk.cursor
        self.surplus = solutions - cursor.solutions, dead_ends - cursor.dead_ends

    def suspend(self) -> None:
        """Hand control to the caller: stop the clock and give Ctrl-C back."""
        self.seconds, self.since = self.elapsed(), None
        if self.options.timeout is not None:
            ticker.remove(self._watch_clock)
        self.ctrl_c.release()

    def resume(self) -> None:
        self.ctrl_c.hold()
        self.since = perf_counter()
        if self.options.timeout is not None:
            ticker.add(self._watch_clock)

    def interrupt(self) -> None:
        if walk := self.walk:
            walk.interrupt()

    def elapsed(self) -> float:
        since = self.since
        return self.seconds if since is None else self.seconds + perf_counter() - since

    @property
    def stats(self) -> Stats:
        earlier, walk = self.earlier, self.walk
        if walk is None:
            return earlier._replace(seconds=self.elapsed())
        cursor = walk.cursor
        return Stats(
            earlier.nodes + cursor.nodes,
            earlier.solutions + cursor.solutions + self.surplus[0],
            earlier.dead_ends + cursor.dead_ends + self.surplus[1],
            max(earlier.depth, cursor.deepest),
            self.elapsed(),
            walk.backend,
        )

    def _watch_clock(self) -> None:
        if self.options.timeout is not None and self.elapsed() >= self.options.timeout:
            self.interrupt()


def runaway(height: int, options: Options) -> LimitReached:
    limit = "depth_limit" if height > options.depth_limit else "width_limit"
    return LimitReached(
        f"the search went {height:,} moves deep without coming back. Can the moves go round in a cycle, "
        f"or does is_complete() never say so? Bound it with max_depth; if it is meant, raise {limit}.",
        limit,
    )
