"""Branch and bound."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple

from .contract import hook
from .errors import ContractError, LimitReached
from .memo import Acyclic, is_keyed
from .options import Options
from .problem import Solution
from .run import Run
from .solution import copied
from .stats import Stats
from .strategies import slices
from .walk import Walk
from .wrapper import Sieve


class Best(NamedTuple, Generic[Solution]):
    """The answer of `minimize` or `maximize`.

    Attributes:
        solution: The best solution found; of equally good ones, the first.
        value: Its `objective()`.
        optimal: Whether the search has proved that there is no better one.
    """

    solution: Solution
    value: Any
    optimal: bool


class Bounding(Sieve):
    """Shows only solutions that beat `best`, and gives up nodes whose bound does not.

    Attributes:
        best: The value to beat, or None.
    """

    def __init__(self, problem: Any, options: Options, maximizes: bool, best: Any) -> None:
        super().__init__(problem, options)
        self.maximizes = maximizes
        self.has_upper = maximizes and hook(problem, "upper_bound") is not None
        self.has_lower = not maximizes and hook(problem, "lower_bound") is not None
        self.best = best

    def wants(self) -> bool:
        value, best = self.problem.objective(), self.best
        if value is None or value != value:
            raise ContractError(f"objective() returned {value!r}, which cannot be compared")
        if best is None or (value > best if self.maximizes else value < best):
            self.best = value
            return True
        return False

    def candidates(self) -> list[Any]:
        if self.ended:
            return []
        best = self.best
        if best is not None:
            if self.has_lower and _given(self.problem.lower_bound(), "lower_bound") >= best:
                return []
            if self.has_upper and _given(self.problem.upper_bound(), "upper_bound") <= best:
                return []
        return self.moves()

    def improvement(self, walk: Walk) -> Best[Any]:
        """The solution at which the walk has paused."""
        solution, value = walk.solution(), walk.peek(self, "best")
        if (kept := copied(value)) is not value:  # a list or an array that the next undo() may change
            walk.poke(self, "best", kept)
        return Best(solution, copied(kept), False)


def _given(bound: Any, name: str) -> Any:
    if bound is None:
        raise ContractError(f"{name}() returned None; is a return missing?")
    return bound


def beats(value: Any, best: Any, maximizes: bool) -> bool:
    return best is None or bool(value > best if maximizes else value < best)


def for_optimum(problem: Any, options: Options, maximizes: bool, best: Any = None) -> Bounding:
    """Wrap a problem that stands at the root of any subtree, to search for values better than `best`."""
    if hook(problem, "objective") is None:
        raise ContractError(f"{type(problem).__name__} has no objective() to give a solution's value")
    if is_keyed(problem, options) and options.max_depth is None:
        problem = Acyclic(problem, options)
    return Bounding(problem, options, maximizes, best)


def optimum(run: Run, maximizes: bool, watch: Callable[[Best[Any]], object] | None) -> Best[Any] | None:
    best: Best[Any] | None = None
    bounding: Bounding

    def wrap() -> Bounding:
        nonlocal bounding
        bounding = for_optimum(run.problem, run.options, maximizes, best.value if best else None)
        return bounding

    run.partial = lambda: best
    try:
        for walk in slices(run, "pause", wrap):
            if walk.cursor.at_solution:
                best = bounding.improvement(walk)  # noqa: F821
                if run.meter:
                    run.meter.best = best.value
                if watch is not None:
                    watch(best)
    except LimitReached as error:
        return settle_for(run, best, error)
    return best._replace(optimal=True) if best else None


def settle_for(run: Run, best: Best[Any] | None, error: LimitReached) -> Best[Any]:
    """The answer of an optimizer that has met a limit. Raises the error if there is none."""
    ours = error.stats == Stats()  # one from a search inside a hook has its figures already
    if best is None or not ours or error.limit not in ("timeout", "max_nodes"):
        raise error
    if run.meter:
        run.meter.answered = False
    return best
