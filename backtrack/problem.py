"""The protocol that a puzzle follows."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Protocol, TypeVar, runtime_checkable

Move = TypeVar("Move")
Solution = TypeVar("Solution")
Solution_co = TypeVar("Solution_co", covariant=True)


@runtime_checkable
class Problem(Protocol[Move]):
    """A puzzle as one changing state and the moves that change it. Subclassing is optional.

    Beside the four methods below, a problem may have any of these:

    | Name | Meaning |
    |---|---|
    | `snapshot()` | the solution as you want it; without it, the tuple of moves |
    | `is_dead_end()` | give this state up |
    | `objective()` | a solution's value |
    | `lower_bound()`, `upper_bound()` | the least or greatest value reachable from here |
    | `state_key()` | equal keys promise equal subtrees |
    | `extends_solutions = True` | search on below a solution |
    | `scratch` | names of attributes that are only caches or counters |
    | `checkpoint_version` | the version that checkpoints are tied to |
    """

    __slots__ = ()

    @abstractmethod
    def candidates(self) -> Iterable[Move]:
        """The moves open now: any finite iterable."""

    @abstractmethod
    def apply(self, move: Move, /) -> object:
        """Make the move."""

    @abstractmethod
    def undo(self, move: Move, /) -> object:
        """Take back the move, which is the last one made."""

    @abstractmethod
    def is_complete(self) -> bool:
        """Whether this state is a solution."""


class Snapshotting(Problem[Move], Protocol[Move, Solution_co]):
    """A problem that shapes its own solutions. Type checkers read the solution type from it."""

    __slots__ = ()

    @abstractmethod
    def snapshot(self) -> Solution_co:
        """The current solution. It is copied, so it may be the live board."""
