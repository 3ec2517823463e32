"""The problem under check: how to ask it things, and how to lead the engine through it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from types import GeneratorType
from typing import Any

from ..engine import listed
from ..errors import ContractError
from ..run import Run
from ..state import State, alike, frozen
from . import returns
from .tree import UNSEEN, Answers, Label, Node, match, shown

FOREVER = float("inf")


class Mistake(Exception):
    """One answer is wrong in itself. The catcher adds where."""


class Subject:
    """A problem at its root, and the tree recorded so far.

    Args:
        run: The run that holds the problem.
        start: The problem's whole state at the root.
        sealed: The ids of objects that are taken on trust and never recorded.
    """

    def __init__(self, run: Run, start: State, sealed: Collection[int] = ()) -> None:
        self.run = run
        self.problem = problem = run.problem
        self.sealed = sealed
        self.start = self.state() if sealed else start
        self.has = {name for name in Answers._fields if getattr(problem, name, None) is not None}
        self.extends = bool(getattr(problem, "extends_solutions", False))
        self.landmarks = landmarks(start)
        self.moving_sets: set[str] = set()  # the attributes in which apply has changed a set
        self.said_something = False  # is_complete() has returned more than None
        self.forget()

    def forget(self) -> None:
        self.root = Node()
        self.nodes: list[Node] = []  # those that were asked, parents before children

    def drop(self, top: Node) -> None:
        """Take a subtree off the record."""
        gone = {top}
        for node in self.nodes:
            if node.parent in gone:
                gone.add(node)
        self.nodes = [node for node in self.nodes if node not in gone]
        if top.parent:
            del top.parent.children[top.index]
        for node in (self.root, *top.line()):
            node.done = False

    def state(self) -> State:
        return State(self.problem, sealed=self.sealed)

    def refill_sets(self, state: State) -> None:
        """Rebuild the sets that moves change, so that their order hangs on the path and on nothing else."""
        if self.moving_sets:
            for image in state.containers("set"):
                if image.attribute in self.moving_sets and (image.items_hold() or image.is_reordered()):
                    image.write_items()

    def candidates(self) -> tuple[list[Any], tuple[Any, ...]]:
        """The open moves, as themselves and frozen."""
        moves = listed(self.problem.candidates(), self.run.options.width_limit)
        return moves, tuple([frozen(move, self.landmarks) for move in moves])

    def ask(self) -> tuple[Answers, list[Any]]:
        """Call each method that some search would call here. Also gives the live moves."""
        if "is_dead_end" in self.has and self._says_yes("is_dead_end"):
            return Answers(is_dead_end=True), []
        given: dict[str, Any] = {"is_complete": self._says_yes("is_complete")}
        moves: list[Any] = []
        for name in self.questions(given["is_complete"]):
            if name == "candidates":
                moves, given[name] = self.candidates()
            elif (value := getattr(self.problem, name)()) is None:
                raise Mistake(f"{name}() returned None; is a return missing?")
            else:
                given[name] = self._keep(name, value)
        return Answers(**given), moves

    def questions(self, solved: bool) -> list[str]:
        """The methods to call after `is_complete`."""
        names = ["state_key", "snapshot", "objective"] if solved else ["state_key"]
        if self.extends or not solved:
            names += "lower_bound", "upper_bound", "candidates"
        return [name for name in names if name in self.has]

    def _keep(self, name: str, value: Any) -> Any:
        if name == "snapshot":
            own = id(value) in self.landmarks and value is not self.problem
            return frozen(value, () if own else self.landmarks)
        if name != "state_key":
            if value != value:
                raise Mistake(f"{name}() returned {shown(value)}, which is not a number")
            return frozen(value)
        try:
            hash(value)
        except TypeError as error:
            raise Mistake(f"state_key() returned {shown(value)}, which is no key ({error})") from None
        return frozen(value, self.landmarks)

    def _says_yes(self, name: str) -> bool:
        method = getattr(self.problem, name)
        answer = method()
        if answer is None:
            if name == "is_complete" and returns.cannot_say_yes(method):
                raise Mistake(f"{name}() returned None and can never return True; is a return missing?")
            return False
        if callable(answer) or isinstance(answer, GeneratorType):
            raise Mistake(f"{name}() returned a {type(answer).__name__}, which always counts as True")
        self.said_something |= name == "is_complete"
        return bool(answer)

    @contextmanager
    def at(self, node: Node) -> Iterator[list[Any]]:
        """Stand at a recorded node with no residue, and give its live moves in the recorded order."""
        made = []
        try:
            here = self.root
            self.refill_sets(self.start)
            moves = self._moves_at(here)
            for here in node.line():
                if self.moving_sets:
                    self.refill_sets(self.state())
                self.problem.apply(moves[here.index])
                made.append(moves[here.index])
                moves = self._moves_at(here)
            yield moves
        finally:
            try:
                while made:
                    self.problem.undo(made.pop())
            except Exception:  # undo is the suspect; the restore below does its work
                pass
            self.start.restore()

    def _moves_at(self, node: Node) -> list[Any]:
        answers, moves = self.ask()
        numbers = match(node.answers.candidates, answers.candidates)
        if numbers is None:
            raise ContractError(f"candidates() changes between calls, {node.where()}")
        return [move for _, move in sorted(zip(numbers, moves), key=lambda pair: pair[0])]


def landmarks(start: State) -> set[int]:
    """The ids of the objects that exist at the root and are equal only to themselves."""
    objects = (image.thing for image in start.containers("object"))
    plain: Any = object.__eq__
    return {id(start.problem), *(id(thing) for thing in objects if type(thing).__eq__ is plain)}


def disagreement(recorded: Answers, now: Answers) -> str | None:
    """The first method whose answers differ, order of moves and float rounding aside."""
    if recorded != now:
        for name in Answers._fields:
            was, value = getattr(recorded, name), getattr(now, name)
            if not (match(was, value) is not None if name == "candidates" else alike(was, value)):
                return name
    return None


class Tour:
    """A problem that wraps the subject and leads the engine through a chosen part of its tree.

    Subclasses say what happens at a node and which children follow (`visit`), and what happens around
    the subject's own `apply` and `undo` (`enter`, `leave`).
    """

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.problem = subject.problem
        self.here = subject.root
        self.plans: list[Iterator[int]] = []  # for each depth, the numbers of the children still to come
        self.states: list[State] = []  # for each depth, the state before any child, if the tour keeps it
        self.deadline = FOREVER
        self.over = False
        self.skipped = 0

    def go(self, deadline: float) -> bool:
        """Walk from the root and come back to it with no residue. False if the tour was cut short."""
        run, start = self.subject.run, self.subject.start
        self.here, self.deadline, self.over = self.subject.root, deadline, False
        self.subject.refill_sets(start)
        try:
            run.start("count", self)
            while not self.over and run.advance():
                pass
            run.stop()
            self.finish()
        except BaseException as error:
            self.over = True
            run.stop(error)
            raise
        finally:
            start.restore()
        return not self.over

    def stop(self) -> None:
        self.over = True
        self.subject.run.interrupt()

    def visit(self, node: Node) -> Sequence[tuple[int, Any]]:
        """Deal with the node, and give the number and the live move of each child to go to."""
        raise NotImplementedError

    def enter(self, move: Any) -> None:
        self.problem.apply(move)

    def leave(self, move: Any) -> None:
        self.problem.undo(move)

    def finish(self) -> None:
        """Called back at the root, before the residue is wiped."""

    def keep_state(self) -> State:
        self.states[self.here.depth :] = [self.subject.state()]
        return self.states[-1]

    def is_complete(self) -> bool:
        return False

    def candidates(self) -> list[Any]:
        if self.here.parent and perf_counter() > self.deadline:
            self.stop()
        plan = () if self.over else self.visit(self.here)
        self.plans[self.here.depth :] = [iter([number for number, _ in plan])]
        return [move for _, move in plan]

    def apply(self, move: Any) -> None:
        if self.over:
            self.skipped += 1
            return
        parent = self.here
        number = next(self.plans[parent.depth])
        if number not in parent.children:
            label = move if move is frozen(move, self.subject.landmarks) else Label(shown(move))
            parent.children[number] = Node(parent, number, label)
        self.here = parent.children[number]
        try:
            self.enter(move)
        except BaseException:
            self.here = parent
            raise

    def undo(self, move: Any) -> None:
        if self.skipped:
            self.skipped -= 1
            return
        try:
            self.leave(move)
        finally:
            self.here = self.here.parent or self.here

    def seen_children(self, node: Node, answers: Answers, moves: list[Any]) -> list[tuple[int, Any]]:
        """The plan that goes to each child that is on record."""
        pairs = zip(match(node.answers.candidates, answers.candidates) or (), moves)
        return [
            (n, move) for n, move in pairs if n in node.children and node.children[n].answers is not UNSEEN
        ]
