"""How far a search has come: the estimate, the figures, and the bar that shows them."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Any, NamedTuple

from .stats import Stats
from .walk import Walk

EVERY = 0.2
"""Seconds between two reports."""

GLANCE = 64
"""The nodes of a walk's first slice, after which the top of the tree is still whole."""


class Progress(NamedTuple):
    """What a callable given as `progress` receives.

    Attributes:
        nodes: States visited by this call.
        nodes_per_second: Their rate over the last few seconds.
        solutions: Solutions so far, with those from a checkpoint. The optimizers count improvements.
        best: The best value so far, or None.
        backend: `"python"` or `"native"`, whichever ran last.
        share: The estimated part of the tree that is done, from 0 to 1. Under a strategy, of the round.
        seconds: Time spent by this call.
        seconds_left: The estimated time to the end of the tree, or None while nothing can be said.
    """

    nodes: int
    nodes_per_second: float
    solutions: int
    best: Any
    backend: str
    share: float
    seconds: float
    seconds_left: float | None


class Gauge:
    """Estimates what is left of one walk, taking the subtrees of a node to be equally large.

    The cursor does not say how many moves a frame began with, so a frame's share is divided among the
    moves that it has when the gauge first sees it.

    Attributes:
        left: The share of the whole search that this walk has yet to do.
        shares: For each depth, the share of one subtree.
    """

    def __init__(self, walk: Walk, share: float = 1.0) -> None:
        self.walk = walk
        self.share = self.left = share
        self.shares: list[float] = []
        self.widths: list[int] = []  # the untried moves at each depth, when last read
        self.due = 0.0

    def glance(self) -> float:
        """`left`, read afresh as often as costs a two-hundredth of the time."""
        if self.walk.cursor.finished:
            self.left = 0.0
        elif self.walk.cursor.nodes and (began := perf_counter()) >= self.due:
            self.walk.settle()
            self.read()
            now = perf_counter()
            self.due = now + max(EVERY / 2, 400 * (now - began))  # loading costs as much again
        return self.left

    def read(self) -> None:
        """Bring the estimate up to date with the settled walk."""
        cursor = self.walk.cursor
        widths = [len(moves) for moves in cursor.untried]
        kept = 0
        for now, before in zip(widths, self.widths):
            kept += now <= before
            if now != before:
                break
        del self.shares[kept:]
        for depth in range(kept, len(widths)):
            moves = widths[depth] + (depth < cursor.height)
            self.shares.append((self.shares[-1] if depth else self.share) / max(1, moves))
        self.widths = widths
        here = (self.shares[-1] if self.shares else self.share) if cursor.fresh else 0.0
        self.left = min(self.left, here + sum(width * share for width, share in zip(widths, self.shares)))


class Meter:
    """Reports a run's progress to a callable, or to a bar if it is given True.

    Attributes:
        elsewhere: The share that is left outside the current walk.
        carried: The solutions of earlier calls.
        best: The best value so far.
        answered: False if the search was stopped, although it raises nothing.
    """

    def __init__(self, listener: Callable[[Progress], object] | bool) -> None:
        self.listener = listener if callable(listener) else Bar()
        self.bar = self.listener if isinstance(self.listener, Bar) else None
        self.gauge: Gauge | None = None
        self.elsewhere = 0.0
        self.carried = 0
        self.best: Any = None
        self.answered = True
        self.due = EVERY
        self.began = 0.0  # the share that was done before this call
        self.rates = [(0.0, 0)]

    def share(self) -> float:
        return min(1.0, max(0.0, 1.0 - self.elsewhere - (self.gauge.left if self.gauge else 0.0)))

    def report(self, stats: Stats, done: bool = False) -> None:
        share, seconds = 1.0 if done else self.share(), stats.seconds
        self.due = seconds + EVERY
        if stats.nodes > self.rates[-1][1]:
            self.rates = [*self.rates[-20:], (seconds, stats.nodes)]
        (since, before), (until, nodes) = self.rates[0], self.rates[-1]
        rate = (nodes - before) / (until - since) if until > since else 0.0
        gained = share - self.began
        left = 0.0 if done else seconds * (1.0 - share) / gained if gained > 1e-12 else None
        solutions = self.carried + stats.solutions
        self.listener(Progress(stats.nodes, rate, solutions, self.best, stats.backend, share, seconds, left))

    def close(self, stats: Stats, done: bool) -> None:
        """Give the last figures if the search is done, and leave any bar up to date."""
        try:
            if done or (self.bar and self.bar.bar is not None):
                self.report(stats, done)
        finally:
            if self.bar:
                self.bar.close()


class Bar:
    """A tqdm bar on standard error, or in the notebook. It appears after `delay` seconds."""

    def __init__(self, delay: float = 0.0) -> None:
        self.delay = delay
        self.bar: Any = None

    def __call__(self, progress: Progress) -> None:
        if progress.seconds < self.delay:
            return
        from tqdm import tqdm

        left = "?" if progress.seconds_left is None else _duration(progress.seconds_left)
        parts = [
            f"{_duration(progress.seconds)}<{left}",
            f"{tqdm.format_sizeof(progress.nodes_per_second)} nodes/s",
            f"{_number(progress.solutions)} solutions",
            *([] if progress.best is None else [f"best {_number(progress.best)}"]),
            progress.backend,
        ]
        if self.bar is None:
            self.bar = _open(", ".join(parts), progress.share)
        else:
            self.bar.n = progress.share
            self.bar.set_description_str(", ".join(parts))

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


def _open(text: str, share: float) -> Any:
    import warnings

    with warnings.catch_warnings(action="ignore"):  # a notebook without widgets gets the text bar
        from tqdm.auto import tqdm

    layout = "{percentage:3.0f}%|{bar}| {desc}"
    size: dict[str, Any] = {"dynamic_ncols": True}
    with suppress(AttributeError, OSError, ValueError):
        if not all(os.get_terminal_size(sys.stderr.fileno())):  # tqdm would find no room to draw
            size = {"ncols": 100, "nrows": 24}
    return tqdm(desc=text, total=1.0, initial=share, bar_format=layout, **size)


def _duration(seconds: float) -> str:
    from tqdm import tqdm

    years = seconds / (365.25 * 86400)
    if seconds < 100 * 3600:
        return tqdm.format_interval(seconds)
    return f"{seconds / 86400:.0f} days" if years < 2 else f"{years:.3g} years"


def _number(value: Any) -> str:
    if isinstance(value, int):
        from decimal import Decimal  # float() and str() both refuse very long integers

        return f"{value:,}" if abs(value) < 10**18 else f"{Decimal(value):.3e}"
    return f"{value:g}" if isinstance(value, float) else str(value)
