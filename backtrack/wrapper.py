"""Problems that wrap a problem. Every strategy and every question beyond listing is one of these."""

from collections.abc import Callable
from typing import Any

from .contract import REQUIRED
from .engine import listed
from .keys import Audit
from .options import Options

HOOKS = (*REQUIRED, "snapshot", "is_dead_end", "objective", "lower_bound", "upper_bound", "state_key")


class Wrapper:
    """A problem that behaves like `problem`, except for the methods that a subclass defines.

    The others are the inner problem's own bound methods, so passing them on costs nothing.
    A subclass reaches the originals through `self.problem`.
    """

    # Declared for type checkers only; `__init__` fills in those that the class lacks.
    candidates: Any
    apply: Any
    undo: Any
    is_complete: Any
    state_key: Callable[..., Any]

    _wraps = True  # a search on the wrapper reserves `problem` too

    def __init__(self, problem: Any) -> None:
        self.problem = problem
        for name in HOOKS:
            if not hasattr(self, name) and hasattr(problem, name):
                setattr(self, name, getattr(problem, name))
        if not hasattr(self, "extends_solutions"):
            self.extends_solutions = bool(getattr(problem, "extends_solutions", False))


class Layer(Wrapper):
    """The base of the library's own wrappers.

    They add no moves and keep the depth, so paths, solutions and error notes are the inner problem's.
    They call hooks that may fail only where a node is judged, never in `apply` or `undo`.
    """

    def __init__(self, problem: Any, options: Options) -> None:
        super().__init__(problem)
        self.width_limit = options.width_limit
        self.audit: Audit | None = audit_of(problem)

    def moves(self) -> list[Any]:
        """The inner candidates, in a list that is ours to change."""
        return listed(self.problem.candidates(), self.width_limit)


def audit_of(problem: Any) -> Audit | None:
    """What a walk over this problem has to watch at first."""
    return problem.audit if isinstance(problem, Layer) else None


class Sieve(Layer):
    """Shows the engine only the solutions that it `wants`. The others look like dead ends."""

    def __init__(self, problem: Any, options: Options) -> None:
        super().__init__(problem, options)
        self.ended = False  # this node is a solution that was held back, with nothing below it

    def wants(self) -> bool:
        """Asked once at each solution."""
        raise NotImplementedError

    def is_complete(self) -> bool:
        self.ended = False
        if not self.problem.is_complete():
            return False
        if self.wants():
            return True
        self.ended = not self.extends_solutions
        return False

    def candidates(self) -> list[Any]:
        if self.ended:
            return []
        return self.moves()
