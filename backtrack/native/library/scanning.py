"""Searching and comparing, for str, bytes and bytearray.

Each of these is a *run*: the `size` codes in the buffer `items` from `start` on.
"""

from typing import Any

from .characters import ALPHA, DECIMAL, DIGIT, LOWER, NUMERIC, TITLE, UPPER, traits
from .primitives import choose, counting, index, is_constant, poll, require
from .registry import raw, shared


class Run:
    """The methods that make no new text."""

    size: int
    start: int
    items: Any

    def _is_like(self, other: Any) -> bool:
        """Whether the two can be compared and joined."""
        raise NotImplementedError

    def _needle(self, wanted: Any) -> Any:
        """What to look for, as a run."""
        require(self._is_like(wanted))
        return wanted

    def _traits(self, code: int) -> int:
        """Outside ASCII, bytes are neither letters nor digits."""
        return traits(code) if isinstance(self, str) or code < 128 else 0

    def _is_space(self, code: int) -> bool:
        raise NotImplementedError

    @raw
    def _at(self, at: int) -> int:
        return self.items[self.start + at]  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return self.size

    def __eq__(self, other: Any) -> Any:
        if not self._is_like(other):
            return NotImplemented
        return self.size == other.size and matches(self, 0, other)

    def __lt__(self, other: Any) -> Any:
        return order(self, other) < 0 if self._is_like(other) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return order(self, other) <= 0 if self._is_like(other) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return order(self, other) > 0 if self._is_like(other) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return order(self, other) >= 0 if self._is_like(other) else NotImplemented

    @raw
    def _limits(self, start: Any, end: Any) -> tuple[int, int]:
        """Unlike that of a slice, a start may lie past the end, where not even "" is found."""
        low, high = 0, self.size
        if start is not None:
            low = index(start)
            low = choose(low < 0, max(0, low + high), min(low, high + 1))
        if end is not None:
            at = index(end)
            high = choose(at < 0, max(0, at + high), min(at, high))
        return low, high

    def __contains__(self, wanted: Any) -> bool:
        if is_constant(self.size) and self.size <= 16:  # as in `char in "aeiou"`; counting has no branches
            return self.count(wanted) > 0
        return self.find(wanted) >= 0

    @raw
    def find(self, wanted: Any, start: Any = None, end: Any = None, /) -> int:
        wanted = self._needle(wanted)
        low, high = self._limits(start, end)
        if wanted.size != 1:
            return search(self, wanted, low, high)
        items, first, code = self.items, self.start, wanted._only()
        for at in counting(low, high):
            if items[first + at] == code:
                return at  # type: ignore[no-any-return]
        return -1

    @shared
    @raw
    def rfind(self, wanted: Any, start: Any = None, end: Any = None, /) -> int:
        wanted = self._needle(wanted)
        low, high = self._limits(start, end)
        at: int = high - wanted.size
        while at >= low:
            if matches(self, at, wanted):
                return at
            at -= 1
            poll()
        return -1

    def index(self, wanted: Any, start: Any = None, end: Any = None, /) -> int:
        at = self.find(wanted, start, end)
        require(at >= 0, ValueError)
        return at

    def rindex(self, wanted: Any, start: Any = None, end: Any = None, /) -> int:
        at = self.rfind(wanted, start, end)
        require(at >= 0, ValueError)
        return at

    @raw
    def count(self, wanted: Any, start: Any = None, end: Any = None, /) -> int:
        wanted = self._needle(wanted)
        low, high = self._limits(start, end)
        if wanted.size != 1:
            return _occurrences(self, wanted, low, high)
        items, first, code, found = self.items, self.start, wanted._only(), 0
        for at in counting(low, high):
            found += items[first + at] == code
        return found

    def _only(self) -> int:
        """The code of a run of one."""
        return self._at(0)

    def startswith(self, prefix: Any, start: Any = None, end: Any = None, /) -> bool:
        return self._has_edge(prefix, start, end, False)

    def endswith(self, suffix: Any, start: Any = None, end: Any = None, /) -> bool:
        return self._has_edge(suffix, start, end, True)

    @raw
    def _has_edge(self, edges: Any, start: Any, end: Any, at_end: bool) -> bool:
        low, high = self._limits(start, end)
        for edge in edges if isinstance(edges, tuple) else (edges,):
            require(self._is_like(edge))
            if edge.size <= high - low:
                at = high - edge.size if at_end else low
                if self._at(at) == edge._only() if edge.size == 1 else matches(self, at, edge):
                    return True
        return False

    def _all_have(self, wanted: int) -> bool:
        if self.size == 1:
            return self._traits(self._only()) & wanted != 0
        return _all_have(self, wanted)

    def isalpha(self) -> bool:
        return self._all_have(ALPHA)

    def isdigit(self) -> bool:
        return self._all_have(DIGIT)

    def isalnum(self) -> bool:
        return self._all_have(ALPHA | DECIMAL | DIGIT | NUMERIC)

    def islower(self) -> bool:
        return self._cases() == LOWER

    def isupper(self) -> bool:
        return self._cases() == UPPER

    def _cases(self) -> int:
        found = self._traits(self._only()) if self.size == 1 else _any_have(self)
        return found & (LOWER | UPPER | TITLE)

    @shared
    def isspace(self) -> bool:
        for at in counting(0, self.size):
            if not self._is_space(self._at(at)):
                return False
        return self.size > 0

    @shared
    def isascii(self) -> bool:
        return all_bits(self) < 128


@shared
@raw
def matches(run: Any, at: int, part: Any) -> bool:
    """Whether the part, for which there is room, comes at this place."""
    ours, theirs = run.start + at, part.start
    for i in counting(0, part.size):
        if run.items[ours + i] != part.items[theirs + i]:
            return False
    return True


@shared
@raw
def order(a: Any, b: Any) -> int:
    """Negative if a comes first, zero if they are equal."""
    for at in counting(0, min(a.size, b.size)):
        if difference := a._at(at) - b._at(at):
            return difference  # type: ignore[no-any-return]
    return a.size - b.size  # type: ignore[no-any-return]


@shared
@raw
def search(run: Any, part: Any, low: int, high: int) -> int:
    for at in counting(low, high - part.size + 1):
        if part.size == 0 or run._at(at) == part._at(0):
            if matches(run, at, part):
                return at  # type: ignore[no-any-return]
            poll()
    return -1


@shared
@raw
def _occurrences(run: Any, part: Any, low: int, high: int) -> int:
    found = 0
    while (low := search(run, part, low, high)) >= 0:
        found += 1
        low += max(1, part.size)
    return found


@shared
def _all_have(run: Any, wanted: int) -> bool:
    for at in counting(0, run.size):
        if not run._traits(run._at(at)) & wanted:
            return False
    return run.size > 0  # type: ignore[no-any-return]


@shared
def _any_have(run: Any) -> int:
    found = 0
    for at in counting(0, run.size):
        found |= run._traits(run._at(at))
    return found


def all_bits(run: Any) -> int:
    """The codes joined by `|`, which shows how wide the widest is."""
    found = 0
    for at in counting(0, run.size):
        found |= run._at(at)
    return found
