"""`check`: finding the bugs that spoil counts without raising anything.

1. `survey` records part of the true tree, putting the state back itself after each undo.
2. `replay` walks that tree again on the problem's own undo, and `residue` finds the cause if it departs.
3. `promises` holds bounds and keys against what was recorded below them.

Each walk is the engine's, on a wrapper around the problem (`subject.Tour`).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from .. import contract
from ..cursor import NEVER
from ..errors import ContractError
from ..options import Options
from ..problem import Problem
from ..run import Run
from ..state import State, scratch_of
from . import promises, returns
from .residue import Trial
from .subject import FOREVER, Subject
from .survey import Survey

__all__ = ["Report", "check"]

HEAVY = 5000
"""An attribute of more items than this is not recorded at each node, unless it turns out to keep residue."""


class Report(NamedTuple):
    """What `check` saw, having found no bug.

    Attributes:
        nodes: The different nodes checked, the root included.
        solutions: The solutions among them.
        complete: They were the whole tree.
        residue: The attributes that a search leaves changed, without effect on any answer that was seen.
    """

    nodes: int
    solutions: int
    complete: bool
    residue: tuple[str, ...] = ()

    def __str__(self) -> str:
        nodes, solutions = promises.many(self.nodes, "node"), promises.many(self.solutions, "solution")
        extent = "the whole tree" if self.complete else "only part of the tree"
        residue = f" Harmless residue in {', '.join(self.residue)}." if self.residue else ""
        return f"No bug found in {nodes} with {solutions}: {extent}.{residue}"


def check(
    problem: Problem[Any], *, timeout: float | None = 1.0, max_nodes: int | None = None, seed: int = 0
) -> Report:
    """Test a problem against the protocol, and leave it as it was.

    It looks for an undo that does not restore, candidates that repeat or change between calls, a bound
    that cuts off a better solution, equal keys over unequal subtrees, and a forgotten `return`.

    Args:
        problem: The problem, at the root of its search.
        timeout: About how many seconds to spend. None sets no limit.
        max_nodes: The most nodes to check. With `timeout=None` it makes the check repeatable.
        seed: Chooses the random dives into a tree that is too large to see whole.

    Raises:
        ContractError: At a bug, with the shortest path seen that shows it.
    """
    limits = Options(timeout=timeout, max_nodes=max_nodes)
    seconds = FOREVER if limits.timeout is None else limits.timeout
    nodes = NEVER if limits.max_nodes is None else limits.max_nodes
    return examine(problem, lambda survey: survey.spread(0.6 * seconds, nodes, seed), 0.5 * seconds)


def examine(problem: Any, explore: Callable[[Survey], object], seconds: float) -> Report:
    """Judge the nodes that `explore` records, with so many seconds for each further walk over them."""
    contract.validate(problem)
    scratch_of(problem)
    with Run(problem, Options(backend="python")) as run:
        start = State(problem)
        heavy = {name for name, size in start.sizes().items() if size > HEAVY and name != "self"}

        def attempt() -> Report:
            sealed = {key for key, image in start.images.items() if image.attribute in heavy}
            return _judge(Subject(run, start, sealed), explore, seconds)

        def stirred() -> set[str]:
            images = (image for image in start.images.values() if image.attribute in heavy)
            return {i.attribute for i in images if not (i.items_hold() and i.attributes_hold())}

        try:
            doubt = None
            try:
                report = attempt()
                if not (changed := stirred()):
                    return report
            except Exception as error:
                if not (changed := stirred()):
                    raise
                doubt = next(
                    (f"{d}\n  effect: {error}" for d in start.residue() if d.kind == "changed"), None
                )
            heavy -= changed
            start.restore()
            report = attempt()
            if doubt and not report.complete:  # this slower look did not get as far as the first
                raise ContractError(f"undo() does not restore {', '.join(sorted(changed))}\n  found: {doubt}")
            return report
        finally:
            start.restore()


def _judge(subject: Subject, explore: Callable[[Survey], object], seconds: float) -> Report:
    survey = Survey(subject)
    try:
        explore(survey)
    except Exception:
        if survey.stumbled:  # often the same mistake shows higher up, where it can be named
            subject.drop(survey.stumbled)
            Trial(subject, promises.add_up(subject), seconds).hold()
        raise
    if survey.mistake:
        raise ContractError(survey.mistake)
    root = subject.root
    asked = not root.answers.is_dead_end
    if (
        root.done
        and asked
        and not subject.said_something
        and not returns.has_a_yes(subject.problem.is_complete)
    ):
        raise ContractError("is_complete() returned None at every node; is a return missing?")
    totals = promises.add_up(subject)
    trial = Trial(subject, totals, seconds)
    trial.hold()
    promises.check_bounds(subject, totals)
    promises.check_keys(subject, totals)
    residue = tuple(dict.fromkeys(left.attribute for left in trial.left if left.kind != "reordered"))
    return Report(len(subject.nodes), totals[root].solutions, root.done and trial.whole, residue)
