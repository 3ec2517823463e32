"""The order of a search. A strategy is a series of rounds, each one walk over a wrapped problem."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from .chance import Dice
from .cursor import NEVER
from .options import Options
from .run import Run
from .walk import Mode, Walk
from .wrapper import Layer, Sieve

RESTART_NODES = 256
"""The length of the shortest round of "restarts"."""


class Shuffled(Layer):
    """Tries the candidates in random order, but for the first `kept` of them."""

    def __init__(self, problem: Any, options: Options, dice: Dice, kept: int) -> None:
        super().__init__(problem, options)
        self.dice = dice
        self.kept = kept

    def candidates(self) -> list[Any]:
        moves = self.moves()
        self.dice.shuffle(moves, self.kept)
        return moves


class Limited(Sieve):
    """One round, over the paths that cost at most `limit`. `cut` says whether there are any others."""

    def __init__(self, problem: Any, options: Options, limit: int) -> None:
        super().__init__(problem, options)
        self.limit = limit
        self.cost = 0
        self.cut = False


class Deepening(Limited):
    """Each move costs 1. Shorter solutions belong to earlier rounds."""

    def wants(self) -> bool:
        return self.cost == self.limit

    def candidates(self) -> list[Any]:
        if not self.ended:
            if self.cost < self.limit:
                return self.moves()
            if not self.cut:
                self.cut = len(self.moves()) > 0
        return []

    def apply(self, move: Any) -> None:
        self.problem.apply(move)
        self.cost += 1

    def undo(self, move: Any) -> None:
        self.problem.undo(move)
        self.cost -= 1


class Discrepancy(Limited):
    """A node's first candidate is free and any other costs 1. Earlier rounds' solutions come again."""

    def __init__(self, problem: Any, options: Options, limit: int) -> None:
        super().__init__(problem, options, limit)
        self.price = 0  # of the next move: 0 on arriving at a node, 1 on coming back to it
        self.paid: list[int] = []

    def wants(self) -> bool:
        return True

    def candidates(self) -> list[Any]:
        moves = self.moves()
        if self.cost == self.limit and len(moves) > 1:
            self.cut = True
            return moves[:1]
        return moves

    def apply(self, move: Any) -> None:
        self.problem.apply(move)
        self.paid.append(self.price)
        self.cost += self.price
        self.price = 0

    def undo(self, move: Any) -> None:
        self.problem.undo(move)
        self.cost -= self.paid.pop()
        self.price = 1


def luby(index: int) -> int:
    """Term `index`, from 1, of 1 1 2 1 1 2 4 1 1 2 1 1 2 4 8 ..."""
    while index & (index + 1):
        index -= (1 << (index.bit_length() - 1)) - 1
    return (index + 1) // 2


def shuffled(problem: Any, options: Options, dice: Dice | None = None) -> Any:
    """The problem in the order that `seed` asks for; itself if there is no seed."""
    if dice is None and options.seed is None:
        return problem
    return Shuffled(problem, options, dice or Dice(options.seed), int(options.strategy == "discrepancy"))


def slices(run: Run, mode: Mode, wrap: Callable[[], Any]) -> Iterator[Walk]:
    """Search in the order of the strategy and give the walk after each slice, until nothing is left out.

    Args:
        wrap: Called before each round, with the problem at its root, for what that round is to search.
    """
    options = run.options
    restarts = options.strategy == "restarts"
    dice = Dice(options.seed or 0) if restarts or options.seed is not None else None
    limited = {"deepening": Deepening, "discrepancy": Discrepancy}.get(options.strategy)
    for number in count():
        run.stop()
        problem = shuffled(wrap(), options, dice)
        if limited:
            problem = limited(problem, options, number)
        budget = RESTART_NODES * luby(number + 1) if restarts else NEVER
        walk = run.start(mode, problem)
        cursor = walk.cursor
        while cursor.nodes < budget and run.advance(budget - cursor.nodes):
            yield walk
        if cursor.nodes < budget and not (limited and walk.peek(problem, "cut")):
            return


class Repeats:
    """Tells which solutions of a "discrepancy" round were handed out in an earlier one.

    The cost of a path would tell, but candidates that come from a set change their order between rounds.
    So paths are compared by value wherever their moves have one.
    """

    def __init__(self) -> None:
        self.given: Counter[Any] = Counter()
        self.met: Counter[Any] = Counter()  # in this round; equal candidates make equal paths
        self.walk: Walk | None = None

    def is_new(self, walk: Walk) -> bool:
        if walk is not self.walk:
            self.walk, self.met = walk, Counter()
        walk.settle()
        path = tuple(walk.cursor.path)
        if not _is_value(path):
            return bool(walk.problem.cost == walk.problem.limit)
        self.met[path] += 1
        if self.met[path] <= self.given[path]:
            return False
        self.given[path] += 1
        return True


def _is_value(move: Any) -> bool:
    """Whether an equal move made later will be found in a dict that holds this one."""
    if isinstance(move, tuple | frozenset):
        return all(map(_is_value, move))
    hasher: object = type(move).__hash__
    if hasher is None or hasher is object.__hash__:
        return move is None
    fields = getattr(move, "__dataclass_fields__", ())
    return all(_is_value(getattr(move, name)) for name in fields) and bool(move == move)
