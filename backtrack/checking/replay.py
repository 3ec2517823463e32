"""Walking the recorded tree again on the problem's own undo, to see whether its residue steers anything."""

from collections.abc import Callable, Collection
from operator import length_hint
from typing import Any, NamedTuple

from ..state import Difference
from .subject import Subject, Tour, disagreement
from .tree import Answers, Node, shown


class Effect(NamedTuple):
    """The first place at which a plain search departs from the true tree."""

    node: Node
    method: str
    text: str

    def __str__(self) -> str:
        return f"{self.node.where()}, {self.text}"


class Replay(Tour):
    """A plain search of the recorded nodes that stops at the first wrong answer.

    Args:
        wipe: Attributes to put back after each undo, to learn whether the others are to blame.
        tidy: Also put back the order of containers.
    """

    def __init__(self, subject: Subject, wipe: Collection[str] = (), tidy: bool = False) -> None:
        super().__init__(subject)
        self.wipe, self.tidy = wipe, tidy
        self.effect: Effect | None = None
        self.left: list[Difference] = []  # what the search left on the problem
        self.shuffled: set[str] = set()  # the attributes with a list that undo left in another order
        self.pools: set[str] = set()  # those with a list that apply makes longer or shorter

    def visit(self, node: Node) -> list[tuple[int, Any]]:
        try:
            answers, moves = self.subject.ask()
        except Exception as error:
            self.depart("", f"the search raises {error!r}")
            return []
        if "state_key" not in self.subject.has:
            answers = answers._replace(state_key=node.answers.state_key)
        if name := disagreement(node.answers, answers):
            self.depart(name, _contrast(name, node.answers, answers, moves))
            return []
        plan = self.seen_children(node, answers, moves)
        if plan and (self.wipe or self.tidy):
            self.keep_state()
        return plan

    def enter(self, move: Any) -> None:
        if self.wipe or self.tidy:
            self.subject.refill_sets(self.states[self.here.depth - 1])
        self.attempt(self.problem.apply, move, "apply")
        if self.tidy:
            state = self.states[self.here.depth - 1]
            self.pools.update(i.attribute for i in state.containers("list") if len(i.thing) != len(i.items))
            if self.wipe:  # these may be replaced whole
                before, after = state.sizes(), self.subject.state()
                for name in self.wipe:
                    old, new = state.values.get(name), after.values.get(name)
                    if length_hint(old) != length_hint(new) or before.get(name) != after.sizes().get(name):
                        self.pools.add(name)

    def leave(self, move: Any) -> None:
        self.attempt(self.problem.undo, move, "undo")
        if self.wipe:
            self.states[self.here.depth - 1].restore(self.wipe)
        if self.tidy:
            for image in self.states[self.here.depth - 1].images.values():
                if not image.items_hold() and image.is_reordered():
                    image.write_order()
                    if image.shape.form == "list":
                        self.shuffled.add(image.attribute)

    def finish(self) -> None:
        self.left = self.subject.start.differences()
        if self.left and not self.over:  # a second search must find the root as the first one did
            self.visit(self.here)
            if self.effect:
                self.effect = self.effect._replace(text=f"in the next search, {self.effect.text}")

    def attempt(self, method: Callable[[Any], object], move: Any, name: str) -> None:
        try:
            method(move)
        except Exception as error:
            self.depart(name, f"{name}() raises {error!r}")

    def depart(self, method: str, text: str) -> None:
        self.effect = self.effect or Effect(self.here, method, text)
        self.stop()


def _contrast(name: str, right: Answers, wrong: Answers, moves: list[Any]) -> str:
    value, expected = getattr(wrong, name), getattr(right, name)
    if name == "candidates":
        value, expected = moves, list(expected)
    if name == "snapshot" or not _is_plain(expected):
        count = f" ({len(value)} in place of {len(expected)})" if name == "candidates" else ""
        return f"{name}() gives something other than it should{count}"
    return f"{name}() gives {shown(value)} where it should give {shown(expected)}"


def _is_plain(value: Any) -> bool:
    """Whether a frozen value still reads like the original."""
    if type(value) in (list, tuple):
        return all(map(_is_plain, value[:13]))
    return not callable(value) and value is not ...
