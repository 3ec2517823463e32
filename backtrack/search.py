"""The questions that can be asked of a problem."""

from collections.abc import Generator
from typing import Any, Generic, Unpack, overload

from . import contract
from .options import Keywords, Options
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
        with self._begin() as run:
            walk = run.start("pause")
            run.partial = lambda: walk.cursor.solutions
            while run.advance():
                if walk.cursor.at_solution:
                    solution = walk.solution()
                    run.suspend()
                    yield solution
                    run.resume()

    def all_solutions(self) -> list[Solution]:
        """Every solution."""
        with self._begin() as run:
            walk = run.start("collect")
            run.partial = lambda: walk.cursor.found
            while run.advance():
                pass
            return walk.drain()

    def first(self) -> Solution | None:
        """The first solution, or None if there is none."""
        with self._begin() as run:
            walk = run.start("pause")
            while run.advance():
                if walk.cursor.at_solution:
                    solution: Solution = walk.solution()
                    return solution
        return None

    def count(self) -> int:
        """The exact number of solutions."""
        with self._begin() as run:
            walk = run.start("count")
            run.partial = lambda: walk.cursor.solutions
            while run.advance():
                pass
            return walk.cursor.solutions

    def _begin(self) -> Run:
        self._run = Run(self.problem, self.options)
        return self._run
