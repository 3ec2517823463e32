"""What the problem answered at each node that the check has seen."""

import reprlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..recovery import describe_path
from ..state import alike


class Answers(NamedTuple):
    """Frozen results of the problem's methods at one node; None for those that were not asked."""

    is_dead_end: bool = False
    is_complete: bool = False
    candidates: tuple[Any, ...] = ()
    snapshot: Any = None
    objective: Any = None
    lower_bound: Any = None
    upper_bound: Any = None
    state_key: Any = None


class Label(str):
    """A move as it looked when it was made."""

    def __repr__(self) -> str:
        return str(self)


def shown(value: Any) -> str:
    return _text.repr(value)


_text = reprlib.Repr()
_text.maxlist = _text.maxtuple = _text.maxset = 12


class Node:
    """A state, known by the way to it. Children are numbered as in `answers.candidates`."""

    __slots__ = ("answers", "children", "depth", "done", "index", "move", "open", "parent")

    def __init__(self, parent: "Node | None" = None, index: int = 0, move: Any = None) -> None:
        self.parent = parent
        self.index = index
        self.move = move
        self.depth: int = parent.depth + 1 if parent else 0
        self.answers = UNSEEN
        self.children: dict[int, Node] = {}
        self.open = 0  # the children that are not done
        self.done = False  # its whole subtree has been seen

    def finish(self) -> None:
        """Mark this node as done, and each ancestor of which it was the last open part."""
        node: Node | None = self
        while node and not node.done:
            node.done = True
            if node := node.parent:
                node.open -= 1
                if node.open:
                    return

    def line(self) -> list["Node"]:
        """The nodes from the root's child down to this one."""
        line, node = [], self
        while node.parent:
            line.append(node)
            node = node.parent
        return line[::-1]

    def where(self) -> str:
        return describe_path([node.move for node in self.line()])


UNSEEN = Answers()


def match(recorded: Sequence[Any], now: Sequence[Any]) -> Sequence[int] | None:
    """For each present move, its number among the recorded ones. None unless they are the same moves."""
    if len(recorded) != len(now):
        return None
    if recorded == now:
        return range(len(now))
    numbers: dict[Any, list[int]] = {}
    for number in reversed(range(len(recorded))):
        numbers.setdefault(recorded[number], []).append(number)
    found = [numbers[move].pop() if numbers.get(move) else -1 for move in now]
    spare = sorted(number for left in numbers.values() for number in left)
    for position, move in enumerate(now):
        if found[position] < 0:
            found[position] = next((number for number in spare if alike(recorded[number], move)), -1)
            if found[position] < 0:
                return None
            spare.remove(found[position])
    return found
