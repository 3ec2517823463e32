"""Recording the true tree: the one that the problem would have if undo were perfect.

After each undo the state is put back from a record, so nothing that one branch leaves reaches another.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from time import perf_counter
from typing import Any

from ..cursor import NEVER
from ..errors import ContractError
from ..state import State, frozen
from .subject import Mistake, Subject, Tour, disagreement
from .tree import UNSEEN, Answers, Node, match, shown

DIVE = 200
"""The moves that one random dive takes back before the next begins."""


class Survey(Tour):
    """Adds nodes to the record, and keeps the shallowest mistake that shows at a single node."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.mistake: str | None = None
        self.horizon = NEVER  # only a mistake at most this deep is still of interest
        self.depth = NEVER  # how deep the present walk goes
        self.room = NEVER  # the size at which the record is full
        self.undos = NEVER  # how many the present walk has left
        self.dice: Random | None = None
        self.path: Sequence[Any] | None = None  # frozen moves; if set, only these and their siblings
        self.restarted = False
        self.stumbled: Node | None = None  # where undo raised

    def spread(self, seconds: float, max_nodes: int, seed: int) -> None:
        """See the top of the tree level by level, then the start of a plain search, then random dives."""
        subject, began = self.subject, perf_counter()

        def allow(share: float) -> float:
            self.room = max(1, int(max_nodes * share))
            return began + seconds * share

        self.depth, stride, size = 0, 1, 0
        while self.walk(allow(0.35)) and not subject.root.done:
            stride *= 2 if len(subject.nodes) < 1.5 * size else 1  # narrow trees would take quadratic time
            self.depth, size = self.depth + stride, len(subject.nodes)
        self.depth = NEVER
        self.walk(allow(0.7))
        self.dice, deadline = Random(seed), allow(1)
        while not subject.root.done and len(subject.nodes) < self.room and perf_counter() < deadline:
            self.undos = DIVE
            self.walk(deadline)

    def walk(self, deadline: float) -> bool:
        while not self.subject.root.done:
            self.restarted = False
            try:
                whole = self.go(deadline)
            except Exception:
                if self.mistake:  # the likelier cause
                    raise ContractError(self.mistake) from None
                raise
            if not self.restarted:
                return whole
            self.subject.forget()
        return True

    def visit(self, node: Node) -> list[tuple[int, Any]]:
        subject, new = self.subject, node.answers is UNSEEN
        if node.depth > self.horizon:
            node.finish()
            return []
        if new and len(subject.nodes) >= self.room:
            self.stop()
            return []
        try:
            answers, moves = subject.ask()
            descends = bool(moves) and node.depth < min(self.depth, self.horizon) and self.is_on_path(node)
            if descends:
                self.keep_state()
            if new:
                node.answers, node.open = answers, len(moves)
                subject.nodes.append(node)
                self.inspect(answers, moves)
                if descends:  # take back whatever the second call did
                    self.states[-1].restore()
            elif name := disagreement(node.answers, answers):
                raise Mistake(
                    f"{name}() changes between calls in one state. Does it hang on chance, "
                    "on the time, or on an iterator that is used up?"
                )
        except (Mistake, ContractError) as mistake:
            self.mistake, self.horizon = f"{mistake}\n  where: {node.where()}", node.depth - 1
            node.finish()
            return []
        if not moves or node.depth >= self.horizon:
            node.finish()
        if not descends:
            return []
        pairs = zip(match(node.answers.candidates, answers.candidates) or (), moves)
        plan = [(n, move) for n, move in pairs if n not in node.children or not node.children[n].done]
        if self.dice:
            self.dice.shuffle(plan)
        return plan

    def is_on_path(self, node: Node) -> bool:
        if self.path is None or node.parent is None:
            return True
        wanted = self.path[node.depth - 1 : node.depth]
        return match(wanted, [node.parent.answers.candidates[node.index]]) is not None

    def inspect(self, answers: Answers, moves: list[Any]) -> None:
        """Look for moves that repeat, and for a second call that gives other moves."""
        subject = self.subject
        if answers.is_dead_end or (answers.is_complete and not subject.extends):
            return
        if len(set(answers.candidates)) < len(moves):
            parts = {*subject.landmarks, *self.places()}  # two equal bins are still two bins
            values = [frozen(move, parts) for move in moves]
            ((value, times),) = Counter(values).most_common(1)
            if times > 1:
                raise Mistake(
                    f"candidates() repeats the move {shown(moves[values.index(value)])}, so all below it "
                    f"is counted {times} times\n  moves: {shown(moves)}"
                )
        again, values_again = subject.candidates()
        if match(answers.candidates, values_again) is None:
            state = subject.state()
            subject.candidates()
            causes = "".join(f"\n  each call changes the state: {d}" for d in state.residue()[:3])
            raise Mistake(
                f"candidates() changes between calls: it gave {shown(moves)} and then "
                f"{shown(again)}, with no move between{causes}"
            )

    def places(self) -> list[int]:
        """The ids of the state's mutable parts."""
        return [key for key, image in State(self.problem).images.items() if image.shape.form != "fixed"]

    def enter(self, move: Any) -> None:
        subject, state = self.subject, self.states[self.here.depth - 1]
        subject.refill_sets(state)
        held = [image for image in state.containers("set") if image.attribute not in subject.moving_sets]
        self.problem.apply(move)
        if moving := {image.attribute for image in held if not image.items_hold()}:
            subject.moving_sets |= moving
            self.restarted = True
            self.stop()

    def leave(self, move: Any) -> None:
        try:
            self.problem.undo(move)
        except Exception:
            self.stumbled = self.stumbled or self.here
            raise
        finally:
            self.states[self.here.depth - 1].restore()
        self.undos -= 1
        if self.undos <= 0:
            self.stop()
