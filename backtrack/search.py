"""The questions that can be asked of a problem."""

from collections.abc import Callable, Generator
from typing import Any, Generic, Unpack, overload

from . import contract, estimation, listing, sampling
from .estimation import Estimate
from .optimize import Best, optimum
from .options import Keywords, Options, whole
from .problem import Move, Problem, Snapshotting, Solution
from .run import Run
from .stats import Stats


class Search(Generic[Solution]):
    """A problem with options. Every call searches afresh and undoes its moves on the way out.

    Args:
        problem: Any object with `candidates`, `apply`, `undo` and `is_complete`.
        **options: See `Options`.
    """

    @overload
    def __init__(self, problem: Snapshotting[Any, Solution], **options: Unpack[Keywords]) -> None: ...
    @overload
    def __init__(
        self: "Search[tuple[Move, ...]]", problem: Problem[Move], **options: Unpack[Keywords]
    ) -> None: ...
    def __init__(self, problem: Any, **options: Any) -> None:
        contract.validate(problem)
        self.problem = problem
        self.options = Options(**options)
        self._run: Run | None = None

    @property
    def stats(self) -> Stats:
        """The work of the latest call, so far."""
        return self._run.stats if self._run else Stats()

    def solutions(self) -> Generator[Solution, None, None]:
        """The solutions one by one. While you hold one, the problem stands at it."""
        self._refuse("solutions", "restarts")
        if self.options.is_long:
            from . import long

            return long.solutions(self._begin)
        return self._solutions()

    def all_solutions(self) -> list[Solution]:
        """Every solution."""
        self._refuse("all_solutions", "restarts")
        if self.options.is_long:
            return self._ask_long("all_solutions")  # type: ignore[no-any-return]
        with self._begin() as run:
            return listing.all_solutions(run)

    def first(self) -> Solution | None:
        """The first solution, or None if there is none."""
        if self.options.is_long:
            return self._ask_long("first")  # type: ignore[no-any-return]
        with self._begin() as run:
            solution: Solution | None = listing.first(run)
            return solution

    def count(self) -> int:
        """The exact number of solutions. No order changes it, so it is always found depth first."""
        self._refuse("count", "restarts")
        if self.options.is_long:
            return self._ask_long("count")  # type: ignore[no-any-return]
        with self._begin() as run:
            return listing.count(run)

    def minimize(self, watch: Callable[[Best[Solution]], object] | None = None) -> Best[Solution] | None:
        """The solution with the least `objective()`, or None if there is none. It prunes by `lower_bound()`.

        Args:
            watch: Called with each improvement, while the problem stands at it if there is one worker.
        """
        return self._optimum(False, watch)

    def maximize(self, watch: Callable[[Best[Solution]], object] | None = None) -> Best[Solution] | None:
        """As `minimize`, for the greatest `objective()`. It prunes by `upper_bound()`."""
        return self._optimum(True, watch)

    def sample(self, k: int) -> list[Solution]:
        """`k` independent, uniformly random solutions, so repeats are possible. Empty if there is none."""
        self._refuse("sample", "deepening", "discrepancy", "restarts")
        self._refuse_checkpoint("sample")
        k = whole("k", k)
        with self._begin() as run:
            return sampling.sample(run, k)

    def estimate(self, probes: int | None = None) -> Estimate:
        """The size of the tree and the time to search it, from random paths.

        Args:
            probes: How many paths to try; by default, about a second's worth.
        """
        self._refuse("estimate", "deepening", "discrepancy", "restarts")
        self._refuse_checkpoint("estimate")
        if probes is not None and (probes := whole("probes", probes)) == 0:
            raise ValueError("probes must be 1 or more, not 0")
        with self._begin() as run:
            return estimation.estimate(run, probes)

    def _solutions(self) -> Generator[Solution, None, None]:
        with self._begin() as run:
            run.partial = lambda: run.stats.solutions
            for walk in listing.pauses(run):
                solution = walk.solution()
                run.suspend()
                yield solution
                run.resume()

    def _optimum(self, maximizes: bool, watch: Any) -> Best[Solution] | None:
        if watch is not None and not callable(watch):
            raise TypeError(f"watch must be a function that takes a Best, not {watch!r}")
        if self.options.is_long:
            return self._ask_long("maximize" if maximizes else "minimize", watch)  # type: ignore[no-any-return]
        with self._begin() as run:
            return optimum(run, maximizes, watch)

    def _ask_long(self, question: str, watch: Any = None) -> Any:
        from . import long

        with self._begin() as run:
            return long.ask(run, question, watch)

    def _refuse_checkpoint(self, question: str) -> None:
        if self.options.checkpoint is not None:
            raise ValueError(f"{question}() cannot be saved to a checkpoint; leave the option out")

    def _refuse(self, question: str, *strategies: str) -> None:
        if self.options.strategy in strategies:
            raise ValueError(
                f"{question}() cannot use strategy={self.options.strategy!r}, "
                "which goes over parts of the tree again and again; leave it out"
            )

    def _begin(self) -> Run:
        self._run = Run(self.problem, self.options)
        return self._run
