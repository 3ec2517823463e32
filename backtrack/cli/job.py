"""Searching one puzzle as the shared flags ask, and printing what comes of it."""

import sys
from argparse import Namespace
from contextlib import closing
from enum import Enum, IntEnum
from math import isfinite
from typing import Any

from ..errors import LimitReached
from ..progress import Bar
from ..search import Search


class Exit(IntEnum):
    """The command's exit codes."""

    SOLVED = 0
    NO_SOLUTION = 1
    BAD_INPUT = 2
    LIMIT_REACHED = 3
    FAILED = 4
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class Refusal(Exception):
    """Ends the command with a message and an exit code, and no traceback."""

    def __init__(self, message: str, code: Exit = Exit.BAD_INPUT) -> None:
        super().__init__(message)
        self.code = code

    @classmethod
    def of(cls, error: OSError) -> "Refusal":
        return cls(f"{error.filename}: {error.strerror}" if error.filename else str(error))


class Job:
    """One puzzle on the command line.

    A problem may have `draw(solution)`, which gives a solution as text, and `obstacle`, a sentence that
    says why it has no solution.

    Attributes:
        problem: The puzzle.
        args: The parsed arguments.
        solved: Whether a solution was found; the exit code follows it.
    """

    def __init__(self, problem: Any, args: Namespace, number: int | None = None, spent: float = 0.0) -> None:
        self.problem = problem
        self.args = args
        self.solved = False
        self._label = "" if number is None else f"puzzle {number}: "
        self._spent = spent  # on earlier puzzles, which share the timeout
        self._searches: list[Search[Any]] = []
        self._gap = False  # a drawing of several lines came last
        if self._label and args.mode != "count":
            self.say(f"Puzzle {number}" if number == 1 else f"\nPuzzle {number}")

    def search(self, problem: Any = None, *, side: bool = False, listing: bool = False) -> Any:
        """A `Search` of the puzzle, or of another problem, under the shared flags.

        Args:
            side: It is a small search beside the main one, so it takes no workers and no checkpoint.
            listing: Solutions are printed while it runs, so a bar must not share their terminal.
        """
        args = self.args
        names = ("backend",) if side else ("backend", "workers", "checkpoint")
        options = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
        if args.timeout is not None:
            options["timeout"] = max(0.0, args.timeout - self.seconds())
        if sys.stderr.isatty() and not (listing and sys.stdout.isatty()):
            options["progress"] = Bar(delay=0.5)
        self._searches.append(Search(self.problem if problem is None else problem, **options))
        return self._searches[-1]

    def first(self) -> None:
        """Print one solution."""
        solution = self.search().first()
        if solution is None:
            self.no_solution()
        else:
            self.show(solution)

    def all(self) -> None:
        """Print every solution as it is found."""
        with closing(self.search(listing=True).solutions()) as solutions:
            for solution in solutions:
                self.show(solution)
        if not self.solved:
            self.no_solution()

    def count(self) -> None:
        """Print the bare number of solutions."""
        total = self.search().count()
        self.solved = total > 0
        print(_digits(total), flush=True)
        if not total and getattr(self.problem, "obstacle", None):
            self.no_solution()

    def best(self, caption: str, *, maximize: bool = False) -> None:
        """Print the best solution under a caption, in which `{}` stands for its value."""
        search = self.search()
        best = search.maximize() if maximize else search.minimize()
        if best is None:
            self.no_solution()
            return
        self.say(caption.format(best.value) if best.optimal else f"Best so far, not proved: {best.value}")
        self.show(best.solution)
        if not best.optimal:
            raise Refusal("stopped at a limit; there may be a better solution", Exit.LIMIT_REACHED)

    def show(self, solution: Any) -> None:
        """Print a solution: as JSON, as the problem draws it, or as Python would."""
        self.solved = True
        if self.args.json:
            import json

            print(json.dumps(_plain(solution)), flush=True)
            return
        text = getattr(self.problem, "draw", str)(solution)
        self.say(text)
        self._gap = "\n" in text

    def say(self, text: str) -> None:
        """Print words for people, which `--json` leaves out."""
        if not self.args.json:
            print("\n" + text if self._gap else text, flush=True)
            self._gap = False

    def no_solution(self) -> None:
        """Say that there is none, and why if the problem knows."""
        obstacle = getattr(self.problem, "obstacle", None)
        reason = f": {obstacle}" if obstacle else ""
        if self.args.json or self.args.mode == "count":
            print(f"backtrack: {self._label}no solution{reason}", file=sys.stderr)
            if self._label and self.args.mode in (None, "first"):
                print("null")  # line n still answers puzzle n
        else:
            self.say(f"No solution{reason}")

    def save_page(self) -> None:
        import backtrack

        page = backtrack.trace(self.problem, max_nodes=self.args.html_nodes)
        try:
            page.save(self.args.html)
        except OSError as error:
            raise Refusal.of(error) from None

    def seconds(self) -> float:
        """The time that the command has spent searching."""
        return self._spent + sum(search.stats.seconds for search in self._searches)

    def stopped(self, error: LimitReached) -> Refusal:
        """The words for a search that met a limit."""
        message = f"stopped after --timeout {self.args.timeout:g}" if error.limit == "timeout" else str(error)
        if found := error.partial if isinstance(error.partial, int) else error.stats.solutions:
            message += f"; solutions so far: {_digits(found)}"
        return Refusal(self._label + message, Exit.LIMIT_REACHED)

    def print_stats(self) -> None:
        for search in self._searches if self.args.stats else ():
            stats = search.stats
            print(
                f"{self._label}nodes {stats.nodes:,}, solutions {_digits(stats.solutions)}, "
                f"dead ends {stats.dead_ends:,}, depth {stats.depth:,}, "
                f"{stats.seconds:.3f} s, backend {stats.backend}",
                file=sys.stderr,
            )


def _digits(number: int) -> str:
    if number.bit_length() < 2000:
        return str(number)
    from decimal import Decimal  # str() refuses very long integers

    return f"{Decimal(number):f}"


def _plain(value: Any) -> Any:
    """The value in terms that JSON has: containers become lists and objects, other things their text."""
    if value is None or isinstance(value, int | str) or (isinstance(value, float) and isfinite(value)):
        return value
    if isinstance(value, float | Enum):  # JSON has no infinity, and a Flag's only item is itself
        return str(value)
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):  # arrays
        return _plain(value.tolist())
    if hasattr(value, "__dataclass_fields__"):
        return {name: _plain(getattr(value, name)) for name in value.__dataclass_fields__}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=repr)
    return [_plain(item) for item in value] if hasattr(value, "__iter__") else str(value)
