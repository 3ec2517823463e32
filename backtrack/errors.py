"""The errors that the library raises on its own account."""

from typing import Any

from .stats import Stats


class BacktrackError(Exception):
    """The base of all errors below."""


class ContractError(BacktrackError):
    """A problem broke a rule of the protocol."""


class NotCompilable(BacktrackError):
    """`backend="native"` met something that only Python can run."""


class CheckpointError(BacktrackError):
    """A checkpoint file cannot be used by this search."""


class LimitReached(BacktrackError):
    """The search stopped before it had the whole answer.

    Attributes:
        limit: The option that stopped it, such as `"timeout"`.
        partial: The answer so far: a count, a list of solutions, or None.
        stats: The work done.
    """

    def __init__(self, message: str, limit: str = "", partial: Any = None, stats: Stats | None = None):
        super().__init__(message)
        self.limit = limit
        self.partial = partial
        self.stats = stats or Stats()
