"""Which pieces make a task, and for how long it runs. Nothing here waits or sends, so it can be simulated."""

from bisect import insort
from typing import Any, NamedTuple

BUDGET = 1.0
"""The seconds after which a task reports, if nothing calls for it sooner."""

REPORTS = 300
"""The reports a second that a large cluster is to stay under; its tasks run longer for that."""

PIECES, BYTES = 64, 4_000_000
"""The most that one task is given."""


class Piece(NamedTuple):
    """A whole subtree.

    Attributes:
        data: A copy of the problem that stands at its root.
        share: Its estimated share of the whole search.
        trail: The steps that lead to it, if there is a checkpoint.
    """

    data: bytes
    share: float
    trail: tuple[Any, ...] = ()


def budget_for(busy: int, slots: int, elapsed: float) -> float:
    """The seconds for a task that cannot be called back, when the search has run for `elapsed`.

    At the end, workers may be idle for as long as a task lasts, so that is kept a small part of the whole.
    """
    if busy < slots:
        return max(BUDGET / 20, busy / REPORTS / 2)
    return max(BUDGET / 20, busy / REPORTS, min(elapsed / 20, BUDGET * max(1, busy / 50)))


def is_due(elapsed: float, cutting: float, budget: float) -> bool:
    """Whether a task is to report. Cutting up its piece would take `cutting` seconds.

    With the full budget that may cost a fiftieth of the time; the greater the hurry, the more.
    """
    return elapsed >= max(budget, cutting * min(50, max(2, 50 * budget / BUDGET)))


class Queue:
    """The pieces that wait for a worker.

    A task gets the smallest ones, which keeps them few, and then the largest, which keeps it busy.

    Args:
        in_order: Hand them out in the order of the tree instead, where the promising moves come first.
    """

    def __init__(self, in_order: bool = False) -> None:
        self.in_order = in_order
        self.pieces: list[Piece] = []  # the smallest, or the next, is last
        self.share = 0.0

    def __len__(self) -> int:
        return len(self.pieces)

    def put(self, pieces: list[Piece], first: bool = True) -> None:
        if self.in_order:
            at = len(self.pieces) if first else 0
            self.pieces[at:at] = reversed(pieces)
        else:
            for piece in reversed(pieces):
                insort(self.pieces, piece, key=lambda piece: -piece.share)
        self.share += sum(piece.share for piece in pieces)

    def take(self, slots: int, idle: int) -> list[Piece]:
        """Pieces for one task, but never so many that another worker goes without."""
        pieces = self.pieces
        if len(pieces) < 256:  # subtracting large shares leaves nothing of small ones
            self.share = sum(piece.share for piece in pieces)
        most, fair = min(PIECES, len(pieces) // idle), self.share / (2 * slots)
        batch = [pieces.pop() if self.in_order else pieces.pop(0)]
        share, size = 0.0, len(batch[0].data)
        while len(batch) < most and share + pieces[-1].share <= fair and size < BYTES:
            batch.append(pieces.pop())
            share, size = share + batch[-1].share, size + len(batch[-1].data)
        self.share -= share + batch[0].share
        return batch if self.in_order else [*batch[1:], batch[0]]
