"""What a search cost."""

from typing import NamedTuple


class Stats(NamedTuple):
    """The work that a search has done.

    Attributes:
        nodes: States visited, the root included.
        solutions: Solutions found. The optimizers count only improvements.
        dead_ends: Leaves that are no solution, and nodes given up for a bound, a key or a round's limit.
        depth: The most moves made at once.
        seconds: Time spent searching, without the time the caller held a solution.
        backend: `"python"` or `"native"`, whichever ran last.
    """

    nodes: int = 0
    solutions: int = 0
    dead_ends: int = 0
    depth: int = 0
    seconds: float = 0.0
    backend: str = "python"

    def plus(self, later: "Stats") -> "Stats":
        """The work of both, with this one's time."""
        return Stats(
            self.nodes + later.nodes,
            self.solutions + later.solutions,
            self.dead_ends + later.dead_ends,
            max(self.depth, later.depth),
            self.seconds,
            later.backend if later.nodes else self.backend,
        )
