"""Which pieces make a task, and for how long it runs. Nothing here waits or sends, so it can be simulated."""

from typing import Any, NamedTuple

BUDGET = 1.0
"""The seconds after which a task reports, if nothing calls for it sooner."""

REPORTS = 200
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


def is_due(elapsed: float, cutting: float, budget: float, urgent: bool) -> bool:
    """Whether a task is to report. Cutting up its piece would take `cutting` seconds, which must pay."""
    if urgent:
        return elapsed >= max(budget / 100, 2 * cutting)
    return elapsed >= max(budget, 50 * cutting)


class Queue:
    """The pieces that wait for a worker. They leave in the order of the tree, which keeps them few."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []  # the next one is last
        self.share = 0.0

    def __len__(self) -> int:
        return len(self.pieces)

    def put(self, pieces: list[Piece], first: bool = True) -> None:
        at = len(self.pieces) if first else 0
        self.pieces[at:at] = reversed(pieces)
        self.share += sum(piece.share for piece in pieces)

    def take(self, slots: int, idle: int) -> list[Piece]:
        """Pieces for one task: small ones together, but never so many that another worker goes without."""
        if len(self.pieces) < 256:  # subtracting large shares leaves nothing of small ones
            self.share = sum(piece.share for piece in self.pieces)
        most, fair = min(PIECES, len(self.pieces) // idle), self.share / (2 * slots)
        batch = [self.pieces.pop()]
        share, size = batch[0].share, len(batch[0].data)
        while len(batch) < most and share + self.pieces[-1].share <= fair and size < BYTES:
            batch.append(self.pieces.pop())
            share, size = share + batch[-1].share, size + len(batch[-1].data)
        self.share -= share
        return batch

    def budget(self, slots: int) -> float:
        return max(BUDGET, slots / REPORTS)

    def is_short(self, slots: int) -> bool:
        """Whether workers may soon be idle. Tasks that cannot be called back must then report early."""
        return slots > 1 and len(self.pieces) < slots
