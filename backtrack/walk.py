"""One problem and one cursor, moved on slice by slice by whichever back end is due."""

import sys
from time import perf_counter
from typing import Any, Literal

from . import contract, recovery
from .cursor import NEVER, Cursor
from .engine import resume
from .errors import LimitReached
from .options import Options
from .solution import taker
from .switch import Switch
from .wrapper import audit_of

Mode = Literal["count", "collect", "pause"]

SLICE_SECONDS = 0.01


class Walk:
    """A depth-first walk that can stop after any node.

    The mode says what happens at a solution: "count" only counts it, "collect" keeps it for `drain`,
    and "pause" ends the slice with `cursor.at_solution` set.

    After `advance` the cursor's flags and tallies are current. While machine code holds the state,
    everything else (the problem, `cursor.path`, `cursor.untried`) is stale until `settle`.
    `peek` and `poke` reach a single attribute without that cost.

    Args:
        problem: What the engine calls; it may be a wrapper.
        owner: The user's own object inside it, if so.
    """

    def __init__(self, problem: Any, options: Options, mode: Mode = "count", owner: Any = None) -> None:
        self.problem = problem
        self.owner = problem if owner is None else owner
        self.mode = mode
        self.take = taker(problem)
        self.cursor = cursor = Cursor()
        cursor.prunes = getattr(problem, "is_dead_end", None) is not None
        cursor.extends = bool(getattr(problem, "extends_solutions", False))
        cursor.stops = mode != "count"
        cursor.take = self.take if mode == "collect" else None
        cursor.max_depth = -1 if options.max_depth is None else options.max_depth
        cursor.depth_limit = options.depth_limit
        cursor.width_limit = options.width_limit
        cursor.frames = _spare_frames()
        self.backend = "python"
        self.switch = Switch(problem, self.owner, cursor, options.backend)
        self.stride = 32  # nodes in the next Python slice
        self.audit = audit_of(problem)
        self.cut_short: str | None = None
        self.prefix: tuple[Any, ...] = ()  # the moves that led to this walk's root, if it has only a subtree

    def advance(self, nodes: int = NEVER) -> None:
        """Run one slice of at most this many nodes; it takes some hundredths of a second at most."""
        if self.audit is None:
            self._slice(nodes, True)
            return
        cursor, before = self.cursor, self.cursor.nodes
        self._slice(min(nodes, 1), self.switch.backend == "native")
        if cursor.nodes > before or cursor.finished:
            self.settle()
            if not self.audit.goes_on(cursor.finished):
                self.audit = None

    def _slice(self, nodes: int, may_compile: bool) -> None:
        cursor = self.cursor
        if may_compile and self.switch.run(nodes):
            self.backend = "native"
            if self.mode == "collect" and cursor.at_solution:  # snapshot() did not compile
                cursor.found.append(self.solution())
                cursor.at_solution = False
            return
        self.backend = "python"
        before, began = cursor.nodes, perf_counter()
        cursor.stop = before + min(nodes, self.stride)
        try:
            resume(self.problem, cursor)
        except BaseException as error:
            self.cut_short = recovery.recover(error, cursor)
            raise
        seconds, visited = perf_counter() - began, cursor.nodes - before
        self.switch.spent(seconds, visited)
        if seconds > SLICE_SECONDS:
            self.stride = max(1, visited // 2)
        elif visited >= self.stride and seconds < SLICE_SECONDS / 3:
            self.stride *= 3

    def interrupt(self) -> None:
        """End the running slice at the next node. Safe from another thread or a signal handler."""
        self.cursor.stop = 0
        self.switch.interrupt()

    def settle(self) -> None:
        """Bring the Python objects up to date. The caller may then read and change them, cursor included."""
        self.switch.settle()

    def peek(self, holder: Any, name: str) -> Any:
        """The current value of an attribute of the problem, or of an object inside it."""
        return self.switch.peek(holder, name)

    def poke(self, holder: Any, name: str, value: Any) -> None:
        """Set such an attribute between two slices."""
        self.switch.poke(holder, name, value)

    def solution(self) -> Any:
        """The solution at which the walk has paused. The problem then stands at it."""
        self.switch.show()
        return self.take(self.problem, self.cursor)

    def drain(self) -> list[Any]:
        """The solutions collected since the last call."""
        found, self.cursor.found = self.cursor.found, []
        return found

    def close(self, error: BaseException | None = None) -> None:
        """Undo every applied move. If an error ends the walk, note on it where that happened."""
        try:
            self.switch.close(unwind=error is None or isinstance(error, GeneratorExit))
        except BaseException:
            contract.condemn(self.owner, "writing the state back from machine code")
            raise
        path = self.cursor.path
        if isinstance(error, Exception | KeyboardInterrupt):
            recovery.note(error, recovery.describe_path([*self.prefix, *path]))
        try:
            while path:
                self.problem.undo(path[-1])
                path.pop()
        except BaseException as second:
            self.cut_short = self.cut_short or "undo()"
            failed = isinstance(error, Exception) and not isinstance(error, LimitReached)
            if error is None or not failed or not isinstance(second, Exception):
                error = second
                recovery.note(second, recovery.describe_path([*self.prefix, *path]))
                raise
            recovery.note(error, f"undoing the moves then raised {second!r}")
        finally:
            if self.cut_short:
                contract.condemn(self.owner, self.cut_short)
                if error is not None:
                    text = f"{self.cut_short} was cut short, so this object cannot be searched again"
                    recovery.note(error, text)


def _spare_frames() -> int:
    """How deep the engine may recurse and still leave the hooks room under the recursion limit."""
    try:
        sys._getframe(max(0, sys.getrecursionlimit() - 400))
    except ValueError:
        return 100
    return 4
