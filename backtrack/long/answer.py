"""The answer to a question, as far as it is known."""

from collections.abc import Callable
from typing import Any

from ..optimize import Best, beats
from .stint import OPTIMA, Question


class Answer:
    """What all jobs have found, in this call and in those that its checkpoint comes from.

    Attributes:
        total: The solutions of finished walks; for an optimizer, the improvements.
        found: For `all_solutions` and `first`, the solutions.
        best: For an optimizer, the best.
    """

    def __init__(self, question: Question, watch: Callable[[Best[Any]], object] | None = None) -> None:
        self.question, self.watch = question, watch
        self.total = 0
        self.found: list[Any] = []
        self.best: Best[Any] | None = None
        self.is_proved = True

    @property
    def bound(self) -> Any:
        return self.best.value if self.best else None

    @property
    def is_settled(self) -> bool:
        """Whether the rest of the tree no longer matters."""
        return self.question == "first" and bool(self.found)

    def add(self, finds: list[Any]) -> int:
        """Take in what a walk has found, and say how much of it counts."""
        if self.question not in OPTIMA:
            finds = finds[: 1 - len(self.found)] if self.question == "first" else finds
            self.found += finds
            return len(finds)
        better = 0
        for best in finds:
            if beats(best.value, self.bound, self.question == "maximize"):
                self.best, better = best, better + 1
                if self.watch is not None:
                    self.watch(best)
        return better

    def result(self) -> Any:
        if self.question in OPTIMA:
            return self.best and self.best._replace(optimal=self.is_proved)
        if self.question == "first":
            return self.found[0] if self.found else None
        return self.total if self.question == "count" else self.found
