"""Judging what undo leaves behind. Residue is a bug if, and only if, it changes an answer."""

from collections.abc import Collection, Sequence
from time import perf_counter
from typing import Any, NamedTuple

from ..cursor import NEVER
from ..errors import ContractError
from ..state import Difference, frozen
from .promises import Totals
from .replay import Effect, Replay
from .subject import Subject, Tour
from .tree import Node

ORDER = ("reordered", "shuffled")


class Origin(NamedTuple):
    """The shallowest node that leaves something behind when the search backs out of it."""

    node: Node
    difference: Difference

    def rank(self) -> tuple[bool, int]:
        return self.difference.harmless, self.node.depth


class Inquest(Tour):
    """Finds, for each attribute, the origin of its residue."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.origins: dict[str, Origin] = {}
        self.altered: set[str] = set()  # the attributes that differ in more than order
        self.depth = NEVER

    def hold(self, seconds: float) -> dict[str, Origin]:
        deadline = perf_counter() + 3 * seconds
        deepest = max(node.depth for node in self.subject.nodes)
        self.depth = 1
        while self.depth < deepest and self.go(deadline - 2 * seconds):
            self.depth *= 2
        self.depth = NEVER
        self.go(deadline)
        return self.origins

    def visit(self, node: Node) -> list[tuple[int, Any]]:
        plan = self.seen_children(node, *self.subject.ask())
        if not plan or node.depth >= self.depth:
            return []
        self.keep_state()
        return plan

    def enter(self, move: Any) -> None:
        self.subject.refill_sets(self.states[self.here.depth - 1])
        self.problem.apply(move)

    def leave(self, move: Any) -> None:
        node, origins = self.here, self.origins
        state = self.states[node.depth - 1]
        self.problem.undo(move)
        touched = state.touched()
        if any(name not in self.altered or origins[name].rank() > (False, node.depth) for name in touched):
            for difference in state.differences():
                origin, name = Origin(node, difference), difference.attribute
                origins[name] = min(origins.get(name, origin), origin, key=Origin.rank)
                if difference.kind not in ORDER:
                    self.altered.add(name)
        if touched:
            state.restore()


class Trial:
    """Replays the recorded tree, and raises `ContractError` if residue steers it.

    Attributes:
        whole: The replay reached every recorded node.
        left: What a search leaves on the problem.
    """

    def __init__(self, subject: Subject, totals: dict[Node, Totals], seconds: float) -> None:
        self.subject, self.totals, self.seconds = subject, totals, seconds
        self.whole = True
        self.left: list[Difference] = []

    def replay(self, wipe: Collection[str] = (), tidy: bool = False) -> Replay:
        replay = Replay(self.subject, wipe, tidy)
        self.whole = replay.go(perf_counter() + self.seconds)
        return replay

    def hold(self) -> None:
        plain = self.replay()
        self.left = plain.left
        if not plain.effect:
            return self.suspect_the_unseen()
        tidied = self.replay(tidy=True)
        if not tidied.effect:
            return self.judge_order(plain.effect, tidied)
        inquest = Inquest(self.subject)
        origins = inquest.hold(self.seconds)
        wipe = set(origins) - inquest.altered
        if wipe and not (tidied := self.replay(wipe, tidy=True)).effect:
            tidied.shuffled.update(name for name in wipe if origins[name].difference.kind == "shuffled")
            return self.judge_order(plain.effect, tidied)
        effect = tidied.effect or plain.effect
        suspects = sorted((n for n in origins if n in inquest.altered), key=lambda n: origins[n].rank())
        for name in suspects[::-1]:
            if len(suspects) > 1 and (still := self.replay({*wipe, name}, tidy=True).effect):
                effect = still
                wipe.add(name)
                suspects.remove(name)
        if effect.method == "state_key" and suspects and all(origins[n].rank()[0] for n in suspects):
            self.subject.has.remove("state_key")  # two keys for one state cost time, not solutions
            return self.hold()
        blamed = [origins[name] for name in suspects]
        raise self.verdict(blamed, str(effect), [o for o in origins.values() if o not in blamed])

    def judge_order(self, effect: Effect, tidied: Replay) -> None:
        """Only the order of containers steers. That is fine if it merely picks what to branch on next."""
        boards = tidied.shuffled - tidied.pools
        consequence = self.recount()
        if not consequence and boards and (effect.method != "candidates" or not self.subject.root.done):
            consequence = str(effect)
        if consequence:
            origins = Inquest(self.subject).hold(self.seconds).values()
            blamed = [origin for origin in origins if origin.difference.kind in ORDER]
            raise self.verdict(sorted(blamed or origins, key=Origin.rank), consequence)

    def recount(self) -> str | None:
        """Search the richest finished subtree plainly, and say how its solutions differ from the record."""
        subject, run = self.subject, self.subject.run
        top = max((n for n in subject.nodes if n.done), key=lambda n: self.totals[n].solutions, default=None)
        if top is None:
            return None
        expected, deadline = self.totals[top].solutions, perf_counter() + self.seconds / 2
        with subject.at(top):
            try:
                walk = run.start("collect")
                while run.advance() and perf_counter() < deadline and walk.cursor.solutions <= expected:
                    pass
                run.stop()
            except BaseException as error:
                run.stop(error)
                if not isinstance(error, Exception):
                    raise
                return f"{top.where()}, a search raises {error!r}"
        found = [frozen(solution, subject.landmarks) for solution in walk.cursor.found]
        if len(found) > expected or (walk.cursor.finished and len(found) < expected):
            amount = f"{len(found):,}" if walk.cursor.finished else "more"
            return f"{top.where()}, a search finds {amount} solutions where there are {expected:,}"
        right = [node.answers.snapshot for node in subject.nodes if node.answers.is_complete]
        if "snapshot" in subject.has and len(set(found)) < len(found) and len(set(right)) == len(right):
            return f"{top.where()}, a search finds some solutions twice"
        return None

    def suspect_the_unseen(self) -> None:
        """With no solution in reach, residue that only solutions read cannot show. Refuse what piles up."""
        subject = self.subject
        if subject.root.done or self.totals[subject.root].solutions:
            return
        readers = {
            f"self.{name}": method
            for method in ("objective", "snapshot", "is_complete")
            if (code := getattr(getattr(subject.problem, method, None), "__code__", None))
            for name in code.co_names
        }
        names = [left.attribute for left in self.left if not left.harmless and left.attribute in readers]
        origins = Inquest(subject).hold(self.seconds / 6) if names else {}
        for name in names:
            if name in origins and self.left_by_undo(origins[name], times=2):
                raise self.verdict([origins[name]], f"it piles up, and {readers[name]}() reads it")

    def left_by_undo(self, origin: Origin, times: int = 1) -> Difference | None:
        """What the last of some bare rounds of apply and undo leaves in the origin's attribute."""
        subject, node = self.subject, origin.node
        with subject.at(node.parent or node) as moves:
            for _ in range(times):
                state = subject.state()
                subject.refill_sets(state)
                subject.problem.apply(moves[node.index])
                subject.problem.undo(moves[node.index])
            return next((d for d in state.differences() if _is_like(d, origin.difference)), None)

    def writer(self, origin: Origin) -> str:
        """The method other than apply and undo that leaves the origin's residue."""
        subject, node = self.subject, origin.node
        with subject.at(node.parent or node) as moves:
            subject.problem.apply(moves[node.index])
            try:
                state = subject.state()
                names = ["is_dead_end"] if "is_dead_end" in subject.has else []
                if not node.answers.is_dead_end:
                    names += "is_complete", *subject.questions(node.answers.is_complete)
                for name in names:
                    subject.candidates() if name == "candidates" else getattr(subject.problem, name)()
                    if any(d.attribute == origin.difference.attribute for d in state.differences()):
                        return f"{name}()"
            finally:
                subject.problem.undo(moves[node.index])
        return "the search"

    def verdict(self, origins: list[Origin], effect: str, others: Sequence[Origin] = ()) -> ContractError:
        if not origins:
            left = "".join(f"\n  found: {difference}" for difference in self.left[:3])
            return ContractError(
                f"undo() does not restore the state, or an answer hangs on chance{left}\n  effect: {effect}"
            )
        origin = origins[0]
        name = origin.difference.attribute
        if self.left_by_undo(origin):
            headline = f"undo() does not restore {name}"
        else:
            headline = f"{self.writer(origin)} changes {name}, and undo() does not restore it"
        lines = [
            headline,
            f"where: {origin.node.where()}, when the last is undone",
            *(f"found: {other.difference}" for other in origins if other.node is origin.node),
            *(f"also: {o.difference}" for o in others if o.node is origin.node and not o.difference.harmless),
            f"effect: {effect}",
        ]
        if hint := _HINTS.get(origin.difference.kind):
            lines.append(f"hint: {hint}")
        return ContractError("\n  ".join(lines))


def _is_like(a: Difference, b: Difference) -> bool:
    return (a.attribute, a.kind) == (b.attribute, b.kind)


_HINTS = {
    "rounding": "this rounding changes an answer; use whole numbers, or keep the old value and put it back",
    "empty entry": "the empty entry changes an answer; delete it in undo()",
    "scratch": "scratch and cached properties are for what changes no answer",
}
