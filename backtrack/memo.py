"""Wrappers that use `state_key()`: to cut cycles, to skip states seen before, and to reuse counts."""

import reprlib
from typing import Any

from .contract import hook
from .errors import ContractError
from .keys import audit_for
from .options import Options
from .wrapper import Layer

ENTRY_BYTES = 100
"""What a dict spends on an entry and its value, beside the key."""

NO_KEY = "state_key() returned None for more than one node; is a return missing?"


def is_keyed(problem: Any, options: Options) -> bool:
    return options.memo and hook(problem, "state_key") is not None


def size_of(key: Any) -> int:
    """About how many bytes a key takes in Python. Both back ends use this, so they evict alike."""
    if isinstance(key, int):
        return 0 if -6 < key < 257 else 32 + key.bit_length() // 7
    if isinstance(key, str) or isinstance(key, bytes):
        return 56 + len(key)
    if isinstance(key, tuple):
        return 56 + 8 * len(key) + sum([size_of(part) for part in key])
    if isinstance(key, frozenset):
        return 216 + 64 * len(key) + sum([size_of(part) for part in key])
    if isinstance(key, float) or key is None:
        return 24
    return 400


class Keyed(Layer):
    """Knows the keys along the path, and has a table from keys to numbers that are 0 or more.

    The table is two dicts. When the recent one has filled half of `memo_limit`, the older one is dropped
    and the recent one takes its place. An entry that is read moves back to the recent one.
    """

    transient: tuple[str, ...] = ("recent", "older")

    def __init__(self, problem: Any, options: Options) -> None:
        super().__init__(problem, options)
        self.prunes = getattr(problem, "is_dead_end", None) is not None
        self.depth = 0
        self.open: dict[Any, None] = {}  # the keys along the path; a dict drops its newest key fastest
        self.keys: list[Any] = []  # the same, in order
        self.depths: list[int] = []  # where each was met

        self.recent: dict[Any, int] = {}
        self.older: dict[Any, int] = {}
        self.room = options.memo_limit // 2
        self.used = 0
        self.entry_bytes = 0

        self.audit = audit_for(problem)

    def apply(self, move: Any) -> None:
        self.problem.apply(move)
        self.depth += 1

    def undo(self, move: Any) -> None:
        self.problem.undo(move)
        if self.depths and self.depths[-1] == self.depth:
            self.leave()
        self.depth -= 1

    def enter(self, key: Any) -> None:
        self.open[key] = None
        self.keys.append(key)
        self.depths.append(self.depth)

    def leave(self) -> None:
        self.depths.pop()
        del self.open[self.keys.pop()]

    def recall(self, key: Any) -> int:
        """The number kept for this key, or -1."""
        number = self.recent.get(key, -1)
        if number < 0 and self.older:
            number = self.older.get(key, -1)
            if number >= 0:
                self.remember(key, number)
        return number

    def remember(self, key: Any, number: int) -> None:
        if len(self.recent) % 32 == 0:  # weighing every key would cost more than storing it
            self.entry_bytes = ENTRY_BYTES + size_of(key) + number.bit_length() // 7
        if self.entry_bytes > self.room:
            return
        if self.used + self.entry_bytes > self.room:
            self.older = self.recent
            self.recent = {}
            self.used = 0
        before = len(self.recent)
        self.recent[key] = number
        self.used += (len(self.recent) - before) * self.entry_bytes


class Acyclic(Keyed):
    """Gives up a state that is already on the path."""

    def is_dead_end(self) -> bool:
        if self.prunes and self.problem.is_dead_end():
            return True
        key = self.problem.state_key()
        if key in self.open or self.is_old(key):
            if key is None:
                raise ContractError(NO_KEY)
            return True
        self.enter(key)
        return False

    def is_old(self, key: Any) -> bool:
        return False


class Unseen(Acyclic):
    """Gives up any state seen before. Under `max_depth`, one that is now reached in fewer moves is new."""

    def __init__(self, problem: Any, options: Options) -> None:
        super().__init__(problem, options)
        self.stride = 0 if options.max_depth is None else 1
        self.offset = 0

    def is_old(self, key: Any) -> bool:
        mark = self.depth * self.stride + self.offset
        if 0 <= self.recall(key) <= mark:
            return True
        self.remember(key, mark)
        return False


class Nearest(Unseen):
    """For deepening. It keeps its table between rounds, so each round visits a state once, by a shortest way.

    Later rounds have smaller offsets: the same depth is new again, but a greater one is not.
    """

    transient = ()

    def __init__(self, problem: Any, options: Options, earlier: "Nearest | None") -> None:
        super().__init__(problem, options)
        self.stride = 1 << 31
        self.offset = self.stride - 1
        if earlier:
            self.offset = earlier.offset - 1
            self.recent, self.older = earlier.recent, earlier.older
            self.used, self.entry_bytes = earlier.used, earlier.entry_bytes


class Counting(Keyed):
    """Counts solutions in `total`, and adds the count below a known state instead of going there.

    Attributes:
        total: The solutions so far, visited or not.
        wanted: If 0 or more, the solution with this number is to be visited, not skipped.
        lists: Every solution is to be visited, so only barren states are kept.
        shortcuts: The skipped nodes that the engine took for dead ends, although they had solutions.
    """

    def __init__(self, problem: Any, options: Options, lists: bool) -> None:
        super().__init__(problem, options)
        self.lists = lists
        self.total = 0
        self.wanted = -1
        self.shortcuts = 0
        self.solved = False
        self.totals: list[int] = []  # what total was as each key was entered; -1 if its count is spoilt

    def is_complete(self) -> bool:
        if self.problem.is_complete():
            self.total += 1
            self.solved = True
            return True
        self.solved = False
        return False

    def candidates(self) -> list[Any]:
        key = self.state_key()
        count = self.recall(key)
        if count >= 0 and (self.wanted < 0 or self.total + count <= self.wanted):
            self.total += count
            if count and not self.solved:
                self.shortcuts += 1
            return []
        if key in self.open:
            raise ContractError(describe_cycle(self.keys, key))
        self.enter(key)
        self.totals.append(self.total)
        return self.moves()

    def leave(self) -> None:
        self.depths.pop()
        key = self.keys.pop()
        del self.open[key]
        before = self.totals.pop()
        if before == self.total or (before >= 0 and not self.lists):
            self.remember(key, self.total - before)

    def spoil(self) -> None:
        """Keep no count for the states now on the path: some of their moves are searched elsewhere."""
        self.totals = [-1] * len(self.totals)


class CountingByDepth(Counting):
    """Under `max_depth` a subtree also depends on the moves left, and a cycle does no harm."""

    def state_key(self) -> Any:
        key = self.problem.state_key()
        if key is None and self.depth > 0:
            raise ContractError(NO_KEY)
        return key, self.depth


def counting(problem: Any, options: Options, lists: bool = False) -> Counting:
    return (Counting if options.max_depth is None else CountingByDepth)(problem, options, lists)


def describe_cycle(keys: list[Any], key: Any) -> str:
    if key is None:
        return NO_KEY
    cycle = [*keys[keys.index(key) :], key]
    shown = [*map(reprlib.repr, cycle[:20])]
    if len(cycle) > 20:
        shown[-2:] = "...", reprlib.repr(key)
    return (
        f"the moves go round a cycle of length {len(cycle) - 1:,}, through the keys {' -> '.join(shown)}. "
        "There is no end of paths to count or list: set max_depth, or forbid the return. "
        "If these states differ, state_key() leaves something out."
    )
