"""A walk as JSON, and back.

A step is `{"move": ..., "state": {attribute: digest}}`. A frame is a list of steps: the one that was taken
at a node, then those untried. A job is a list of frames from the root, and stands for the whole subtree at
its end together with those of all its untried steps.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from ..errors import CheckpointError
from ..long.reach import Reach
from ..long.stint import Stint
from ..recovery import describe_path
from ..state import State
from ..state.difference import is_scratch
from .values import Speller, digest, is_lasting, text

Step = dict[str, Any]
Frames = list[list[Step]]

VERIFIED = 256
"""The most frames of one path that get digests. Each costs as much as the state is large."""


def digests(state: State, names: Iterable[str], exact: bool = False) -> dict[str, str]:
    """Digests of these attributes as they are now. Scratch is left out."""
    problem, values = state.problem, state.read()
    values["self"] = [*problem] if state.shape.form in ("list", "fixed") else None
    if state.shape.form in ("dict", "set"):
        values["self"] = state.shape.base(problem)
    return {
        name: digest(Reach(exact, {id(problem): 0}).words(values.get(name, ...)))
        for name in sorted(names)
        if not is_scratch(problem, name.rpartition(".")[2])
    }


def marks(stint: Stint, also: Iterable[str] = ()) -> dict[str, str]:
    """Digests of what has changed since the stint's root."""
    return digests(stint.start, {*stint.start.touched(), *also})


def record(stint: Stint, speller: Speller) -> Frames:
    """Write down a halted walk, which takes the problem back to its root."""
    path, frames = stint.cursor.path, Frames()
    stride = 1 + len(path) // VERIFIED
    state: dict[str, str] | None = marks(stint)
    for taken, untried in stint.unwind():
        frame = [{"move": speller.spell(move)} for move in (taken, *untried)]
        if state is not None:
            frame[0]["state"] = state
        verified = len(path) % stride == 0
        for move, step in zip(untried[:VERIFIED] if verified else (), frame[1:]):
            if not is_lasting(step["move"]):  # an equal move may have another effect
                stint.make(move)
                step["state"] = marks(stint)
                stint.unmake()
        frames.append(frame)
        state = marks(stint) if verified and path else None
    return frames[::-1]


class Descent:
    """Leads a problem from its root along a job's frames, and leaves their untried moves in the cursor.

    Args:
        problem: The stint's problem, or its wrapper.
        loose: Attributes that are not to be verified.
    """

    def __init__(self, stint: Stint, problem: Any, speller: Speller, loose: Collection[str]) -> None:
        self.stint, self.problem, self.speller, self.loose = stint, problem, speller, loose
        self.moves: list[Any] = []  # the candidates of the node that was last arrived at

    def follow(self, frames: Frames) -> None:
        cursor = self.stint.cursor
        if frames:
            self.moves = self.stint.moves(self.problem)
        for depth, (taken, *rest) in enumerate(frames, 1):
            offered: dict[str, list[Any]] = {}
            for move in self.moves:
                offered.setdefault(text(self.speller.spell(move)), []).append(move)
            untried = [self.choose(step, offered) for step in reversed(rest)]
            self.arrive(taken, offered, depth < len(frames))
            cursor.untried.append(untried)
        cursor.height, cursor.waiting = len(frames), sum(map(len, cursor.untried))

    def choose(self, step: Step, offered: dict[str, list[Any]]) -> Any:
        if "state" not in step:
            return next(self.options(step, offered))
        self.arrive(step, offered, False)
        return self.stint.unmake(self.problem)

    def arrive(self, step: Step, offered: dict[str, list[Any]], opens: bool) -> None:
        """Make the move that has the step's value and leads to its state."""
        stint, wrong = self.stint, ""
        expected = {name: mark for name, mark in step.get("state", {}).items() if name not in self.loose}
        for move in self.options(step, offered):
            stint.make(move, self.problem)
            if opens:
                self.moves = stint.moves(self.problem)
            found = digests(stint.start, expected)
            if not (wrong := ", ".join(name for name in found if found[name] != expected[name])):
                return
            where = describe_path(stint.cursor.path)
            stint.unmake(self.problem)
        raise CheckpointError(
            f"cannot be rebuilt: {where}, {wrong} is not as it was saved. Does a move's meaning hang on "
            "chance, or on the order of a set? Then let the move say all that it means"
        )

    def options(self, step: Step, offered: dict[str, list[Any]]) -> Iterator[Any]:
        """The candidates with this value, last first. The one at which the caller stops is used up."""
        spelled = step["move"]
        if equal := offered.get(text(spelled)):
            for index in reversed(range(len(equal))):
                move = equal.pop(index)
                yield move
                equal.insert(index, move)
        elif is_lasting(spelled):  # a set's order has made candidates() branch on something else this time
            yield self.speller.read(spelled)
        else:
            where = describe_path(self.stint.cursor.path)
            raise CheckpointError(f"cannot be rebuilt: {where}, {text(spelled)[:200]} is not a candidate")
