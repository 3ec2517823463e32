"""Holding bounds and keys against the subtrees that were recorded below them."""

from typing import Any

from ..errors import ContractError
from ..state import alike
from .subject import FOREVER, Subject
from .tree import UNSEEN, Node, shown


class Totals:
    """What is known of one subtree. Distances are counted in moves from its top."""

    __slots__ = ("distances", "greatest", "horizon", "least", "nearest", "solutions")

    def __init__(self, node: Node) -> None:
        solved = node.answers.is_complete
        self.solutions = int(solved)
        self.distances = 0  # their sum over the solutions
        self.nearest = 0 if solved else FOREVER
        self.least = self.greatest = node if node.answers.objective is not None else None
        seen = sum(child.answers is not UNSEEN for child in node.children.values())
        self.horizon = FOREVER if seen == len(node.answers.candidates) else 0  # all is known this far

    def add(self, child: "Totals") -> None:
        self.solutions += child.solutions
        self.distances += child.distances + child.solutions
        self.nearest = min(self.nearest, child.nearest + 1)
        self.horizon = min(self.horizon, child.horizon + 1)
        if child.least and child.greatest:
            self.least = min(child.least, self.least or child.least, key=_value)
            self.greatest = max(child.greatest, self.greatest or child.greatest, key=_value)

    def exceeds(self, other: "Totals") -> str | None:
        """How this subtree is known to hold solutions that the other lacks."""
        if other.horizon == FOREVER and self.solutions > other.solutions:
            least = "" if self.horizon == FOREVER else "at least "
            found = many(self.solutions, "solution")
            return f"the first leads to {least}{found}, the second to {other.solutions:,}"
        if self.nearest < other.nearest and self.nearest <= other.horizon:
            return f"the first is {many(int(self.nearest), 'move')} from a solution, the second is not"
        both = self.horizon == other.horizon == FOREVER
        if both and self.solutions == other.solutions and self.distances < other.distances:
            return "the solutions below the first take fewer moves"
        return None


def add_up(subject: Subject) -> dict[Node, Totals]:
    totals = {node: Totals(node) for node in subject.nodes}
    for node in reversed(subject.nodes):
        if node.parent:
            totals[node.parent].add(totals[node])
    return totals


def check_bounds(subject: Subject, totals: dict[Node, Totals]) -> None:
    if not subject.has & {"lower_bound", "upper_bound"}:
        return
    if "objective" not in subject.has:
        raise ContractError(f"{type(subject.problem).__name__} has a bound but no objective()")
    for node in sorted(subject.nodes, key=_depth):
        lower, upper = node.answers.lower_bound, node.answers.upper_bound
        least, greatest = totals[node].least, totals[node].greatest
        if least and lower is not None and lower > _value(least):
            _refuse_bound("lower_bound", lower, node, least)
        if greatest and upper is not None and upper < _value(greatest):
            _refuse_bound("upper_bound", upper, node, greatest)


def _refuse_bound(name: str, bound: Any, node: Node, solution: Node) -> None:
    if not alike(bound, _value(solution)):
        raise ContractError(
            f"{name}() cuts off a better solution\n  where: {node.where()}, it gives {shown(bound)}"
            f"\n  found: {solution.where()}, objective() gives {shown(_value(solution))}"
        )


def check_keys(subject: Subject, totals: dict[Node, Totals]) -> None:
    """Equal keys must lead to as many solutions, as far away. The moves may differ, as under a symmetry."""
    if "state_key" not in subject.has:
        return
    blind = not subject.root.done and not totals[subject.root].solutions
    known: dict[Any, list[Node]] = {}  # for each key, the best known subtree and the nearest solution
    for node in sorted(subject.nodes, key=_depth):
        if node.answers.is_dead_end:
            continue
        witnesses = known.setdefault(node.answers.state_key, [node, node])
        for other in witnesses:
            for a, b in ((other, node), (node, other)):
                if reason := totals[a].exceeds(totals[b]) or (blind and _wider(a, b)):
                    raise _key_error(subject, a, b, reason)
        witnesses[0] = max(witnesses[0], node, key=lambda n: totals[n].horizon)
        witnesses[1] = min(witnesses[1], node, key=lambda n: totals[n].nearest)


def _wider(a: Node, b: Node) -> str | None:
    """With no solution in reach, the shape of the tree is the only evidence."""
    more, fewer = len(a.answers.candidates), len(b.answers.candidates)
    if more > fewer and not (a.done and b.done):
        return f"the first has {many(more, 'candidate')}, the second {fewer:,}"
    return None


def _key_error(subject: Subject, first: Node, second: Node, reason: str) -> ContractError:
    with subject.at(first):
        key, state = shown(subject.problem.state_key()), subject.state()
    with subject.at(second):
        differences = state.residue()
    lines = [
        f"state_key() gives {key} for two states whose subtrees differ",
        f"first: {first.where()}",
        f"second: {second.where()}",
        f"found: {reason}",
        *(f"differs: {d.place} is {d.before} in the first, {d.after} in the second" for d in differences[:6]),
    ]
    return ContractError("\n  ".join(lines))


def many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _value(node: Node) -> Any:
    return node.answers.objective


def _depth(node: Node) -> int:
    return node.depth
