"""Where a search stands between two slices."""

from collections.abc import Callable
from typing import Any

NEVER = 1 << 62
"""A count that no search reaches."""


class Cursor:
    """The path from the root, the moves not yet tried along it, and the tallies so far.

    Between slices the problem has exactly the moves of `path` applied. `untried[d]` holds the moves
    still to try at depth `d`, the next one last. The node at the end of the path is in one of three states:

    - not yet visited: `fresh` is true;
    - open: `untried` is one longer than `path`, and its last list holds this node's moves;
    - done with: the two are equally long.
    """

    def __init__(self) -> None:
        self.path: list[Any] = []
        self.untried: list[list[Any]] = []
        self.fresh = True
        self.finished = False
        self.at_solution = False  # the slice ended on a solution, and the problem stands at it
        self.height = 0  # len(path)
        self.waiting = 0  # the number of moves in untried

        self.nodes = 0
        self.solutions = 0
        self.dead_ends = 0
        self.deepest = 0

        self.prunes = False  # the problem has is_dead_end
        self.extends = False  # search on below solutions
        self.stops = False  # suspend at each solution
        self.take: Callable[[Any, Cursor], Any] | None = None  # if set, add it to found and go on
        self.found: list[Any] = []
        self.max_depth = -1  # none
        self.depth_limit = NEVER
        self.width_limit = NEVER

        self.stop = 0  # the slice ends when nodes gets here; another thread may lower it
        self.frames = 100  # how deep one call of explore may recurse
        self.ceiling = 0

    def leave(self, moves: list[Any], tried: int) -> None:
        """Keep one frame of a suspended search. Frames arrive deepest first; `turn` sorts them."""
        rest = moves[tried:]
        rest.reverse()
        self.untried.append(rest)
        self.waiting += len(rest)
        if tried:
            self.path.append(moves[tried - 1])

    def turn(self, depth: int) -> None:
        """Put the frames left from `depth` down into the order of the path."""
        _reverse_from(self.path, depth)
        _reverse_from(self.untried, depth)

    def runs_away(self) -> bool:
        """Whether the path, or the moves waiting along it, have outgrown the limits."""
        return self.height > self.depth_limit or self.waiting // 5 > max(self.width_limit, 10_000_000)


def _reverse_from(items: list[Any], low: int) -> None:
    high = len(items) - 1
    while low < high:
        items[low], items[high] = items[high], items[low]
        low += 1
        high -= 1
