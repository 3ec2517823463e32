"""Telling a result that methods record on the object from what a search leaves there harmlessly."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any, NamedTuple

from ..chance import generator
from ..engine import listed
from ..errors import ContractError
from ..state import Difference, State, frozen
from ..state.difference import is_scratch

DIVES, STEPS, SECONDS = 24, 300, 1.0

_Places = dict[tuple[Any, ...], Any]


def left_behind(start: State) -> list[Difference]:
    """What a search has left on a problem that is back where it started, and then wipe that.

    Scratch stays. What the methods do to the starting node itself is no residue: it is for the move
    that led there to undo.
    """
    touched = start.touched()
    if not touched or all(is_scratch(start.problem, name.rpartition(".")[2]) for name in touched):
        return []
    after = State(start.problem)
    found = [difference for difference in start.differences(after) if difference.kind != "scratch"]
    names = {difference.attribute for difference in found}
    start.restore(names)
    if suspects := {difference.attribute for difference in found if difference.kind == "changed"}:
        problem, asked = start.problem, None
        is_dead_end = getattr(problem, "is_dead_end", None)
        if not (is_dead_end and is_dead_end()):
            asked = State(problem)
            if not problem.is_complete():
                listed(problem.candidates(), 1 << 40)
                asked = None
        unexplained = {difference.attribute for difference in after.residue(asked)}
        start.restore(names)
        found = [d for d in found if d.attribute in unexplained or d.attribute not in suspects]
    return found


class Judge:
    """Raises `ContractError` for residue that is a result.

    Residue is harmless on its face, or if it is working storage: slots that moves overwrite whatever
    they hold, as with an `undo` that only steps back and leaves `self.columns[row]` standing.

    Attributes:
        loose: The attributes that hold harmless residue. A checkpoint cannot verify them.
    """

    def __init__(self, loss: str) -> None:
        self.loss = loss
        self.loose: set[str] = set()
        self.storage: set[str] = set()

    def is_new(self, residue: list[Difference]) -> bool:
        """Whether `hear` will need the problem."""
        return any(d.kind == "changed" and d.attribute not in self.storage for d in residue)

    def hear(self, residue: list[Difference], problem: Any) -> None:
        """`problem` must stand at the root, without residue."""
        if self.is_new(residue):
            changed = [difference for difference in residue if difference.kind == "changed"]
            self.storage |= _Trial(problem, {difference.attribute for difference in changed}).hold()
            for difference in changed:
                if difference.attribute not in self.storage:
                    name = difference.attribute.rpartition(".")[2]
                    raise ContractError(
                        f"the search records a result in {difference.attribute} ({difference}), which would "
                        f"be lost {self.loss}. Ask for it with solutions(), minimize() or maximize() "
                        f"instead. If it is only a cache or a counter, declare scratch = ({name!r},); "
                        "if undo() should have restored it, backtrack.check() shows where."
                    )
        self.loose.update(d.attribute for d in residue if d.kind in ("changed", "shuffled", "rounding"))


class _Visit(NamedTuple):
    solved: bool
    moves: dict[Any, Any]
    places: _Places


class _Trial:
    """Takes random paths, first each from a clean root, then one after the other over their residue."""

    def __init__(self, problem: Any, names: set[str]) -> None:
        self.problem, self.names = problem, names
        self.start = State(problem)
        self.clean = self.places()
        self.deadline = perf_counter() + SECONDS
        self.overwritten: set[str] = set()
        self.written: set[str] = set()
        self.guilty: set[str] = set()

    def hold(self) -> set[str]:
        """The attributes that proved to be working storage."""
        dice, dives = generator(0), list[tuple[list[Any], list[_Visit]]]()
        try:
            while len(dives) < DIVES and (len(dives) < 3 or perf_counter() < self.deadline):
                path: list[Any] = []
                visits = []
                for visit in self.dive(path):
                    visits.append(visit)
                    if visit.moves and len(path) < STEPS:
                        path.append(dice.choice([*visit.moves]))
                dives.append((path, visits))
                self.start.restore()
            for path, visits in dives + dives:
                self.compare(path, visits)
                self.start.restore(self.start.touched() - self.names)
        finally:
            self.start.restore()
        used = {f"self.{name}" for method in ("undo", "snapshot") for name in _names_in(self.problem, method)}
        return (self.overwritten | (self.written & used)) - self.guilty

    def compare(self, path: list[Any], visits: list[_Visit]) -> None:
        before = self.places()
        for was, now in zip(visits, self.dive(path), strict=False):
            if (was.solved, was.moves.keys()) != (now.solved, now.moves.keys()):
                self.guilty |= {place[0] for place in before if before[place] != self.clean.get(place)}
            for place, value in was.places.items():
                if place in self.clean and value == self.clean[place]:
                    continue
                if now.places.get(place) != value:
                    self.guilty.add(place[0])
                elif not was.solved:
                    self.written.add(place[0])
                    if place in before and before[place] not in (value, self.clean.get(place)):
                        self.overwritten.add(place[0])

    def dive(self, path: list[Any]) -> Iterator[_Visit]:
        """Follow a path of frozen moves, which may grow meanwhile, and come back."""
        problem, made = self.problem, list[Any]()
        is_dead_end = getattr(problem, "is_dead_end", None)
        try:
            while True:
                dead = bool(is_dead_end and is_dead_end())
                solved = not dead and bool(problem.is_complete())
                ends = dead or (solved and not getattr(problem, "extends_solutions", False))
                live = [] if ends else listed(problem.candidates(), 1 << 40)
                moves = {frozen(move, self.start.images): move for move in live}
                yield _Visit(solved and ends, moves, self.places())
                if len(made) == len(path) or path[len(made)] not in moves:
                    return
                problem.apply(move := moves[path[len(made)]])
                made.append(move)
        finally:
            while made:
                problem.undo(made.pop())

    def places(self) -> _Places:
        """Each single value in the attributes on trial, by where it is."""
        values, found = self.start.read(), _Places()
        waiting: list[Any] = [((name,), frozen(values[name])) for name in self.names if name in values]
        for place, value in waiting:
            if type(value) is not tuple:
                found[place] = value
            elif len(value) == 2 and value[0] is dict:
                waiting += [((*place, key), item) for key, item in value[1]]
            else:
                waiting += [((*place, index), item) for index, item in enumerate(value)]
        return found


def _names_in(problem: Any, method: str) -> tuple[str, ...]:
    code = getattr(getattr(problem, method, None), "__code__", None)
    return code.co_names if code else ()
