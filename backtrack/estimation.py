"""Knuth's estimate of a tree's size. A random path stands for as many paths as its branchings multiply to."""

from math import hypot, inf, sqrt
from time import perf_counter
from typing import Any, NamedTuple

from .chance import Dice
from .cursor import NEVER
from .errors import ContractError, NotCompilable
from .options import Options
from .run import Run
from .walk import Walk
from .wrapper import Layer

SMALL_TREE = 10_000  # nodes; up to here a tree is counted, not probed
SEEDED_NODES = 100_000  # with a seed the probing ends by work, which repeats, instead of by the clock
SEEDED_SECONDS = 3.0  # unless the nodes are so slow that this comes first
SECONDS = 0.7
TIMING_SECONDS = 0.1
WORTH_COMPILING = 0.5  # seconds in Python from which "auto" is taken to compile
BATCH = 4096  # probes in one walk


class Estimate(NamedTuple):
    """The size of the whole tree, without the savings of keys and bounds.

    Attributes:
        nodes: States in the tree.
        solutions: Solutions in it.
        seconds: The time to count them on one core, once compiled.
        nodes_error: The standard error of `nodes`.
        solutions_error: That of `solutions`.
        seconds_error: That of `seconds`.
        probes: The random paths behind the figures; 0 if the tree was small enough to count.
        backend: The back end that `seconds` is for.
    """

    nodes: float
    solutions: float
    seconds: float
    nodes_error: float
    solutions_error: float
    seconds_error: float
    probes: int
    backend: str


class Mean:
    """A running mean and spread (Welford). The squares are in units of `scale`, or they would overflow."""

    def __init__(self) -> None:
        self.mean = 0.0
        self.squares = 0.0
        self.scale = 1.0

    def add(self, value: float, count: int) -> None:
        if value == inf or self.mean == inf:
            self.mean = inf
            return
        if value > self.scale:
            self.squares *= (self.scale / value) * (self.scale / value)
            self.scale = value
        step = value - self.mean
        self.mean += step / count
        self.squares += (step / self.scale) * ((value - self.mean) / self.scale)

    def read(self, walk: Walk, count: int) -> tuple[float, float]:
        """The mean and its standard error."""
        mean, squares, scale = (walk.peek(self, name) for name in ("mean", "squares", "scale"))
        if count < 2 or mean == inf:
            return mean, inf
        return mean, scale * sqrt(squares / (count - 1) / count)


class Probing(Layer):
    """Offers `batch` random candidates at the root, repeats and all, and one everywhere else."""

    def __init__(self, problem: Any, options: Options) -> None:
        super().__init__(problem, options)
        self.dice = Dice(options.seed)
        self.batch = 0
        self.probes = 0
        self.node_mean, self.solution_mean = Mean(), Mean()
        self.depth = 0
        self.root_width = self.root_solutions = 0.0
        self.weight = self.width = self.nodes = self.solutions = 0.0  # of the probe under way

    def is_complete(self) -> bool:
        if not self.problem.is_complete():
            return False
        if self.depth == 0:
            self.root_solutions = 1.0
        self.solutions += self.weight
        return True

    def candidates(self) -> list[Any]:
        moves = self.moves()
        if not moves:
            return moves
        self.width = float(len(moves))
        if self.depth > 0:
            return [moves[self.dice.below(len(moves))]]
        self.root_width = self.width
        return [moves[self.dice.below(len(moves))] for _ in range(self.batch)]

    def apply(self, move: Any) -> None:
        self.problem.apply(move)
        if self.depth == 0:
            self.weight, self.nodes, self.solutions = self.root_width, 1.0, self.root_solutions
        else:
            self.weight *= self.width
        self.nodes += self.weight
        self.depth += 1

    def undo(self, move: Any) -> None:
        self.problem.undo(move)
        self.depth -= 1
        if self.depth == 0:
            self.probes += 1
            self.node_mean.add(self.nodes, self.probes)
            self.solution_mean.add(self.solutions, self.probes)

    def read(self, walk: Walk, pace: "Pace") -> Estimate | None:
        """What the finished probes say. Read it before the walk closes, which cuts one short."""
        probes = walk.peek(self, "probes")
        if probes == 0:
            return None
        nodes, nodes_error = self.node_mean.read(walk, probes)
        solutions, solutions_error = self.solution_mean.read(walk, probes)
        return pace.timed(Estimate(nodes, solutions, 0.0, nodes_error, solutions_error, 0.0, probes, ""))


class Pace:
    """Times a plain walk. Probes would mislead: they dwell near the root, and a search near the leaves."""

    def __init__(self, run: Run, options: Options, nodes: int, seconds: float) -> None:
        self.walk = walk = run.start("count", options=options)
        walk.switch.shuns_drafts = nodes > SMALL_TREE  # a long search would soon leave its draft behind
        self.slices: list[tuple[float, int]] = []
        cursor, spent = walk.cursor, 0.0
        while not cursor.nodes and run.advance(1):  # any compiling happens here
            pass
        while not cursor.finished and cursor.nodes <= nodes and spent < seconds:
            before, began = cursor.nodes, perf_counter()
            run.advance(nodes + 1 - before)
            if cursor.nodes > before:  # or it was compiling again
                self.slices.append((perf_counter() - began, cursor.nodes - before))
                spent += self.slices[-1][0]
        self.seconds = spent

    def timed(self, size: Estimate) -> Estimate:
        nodes = max(1, sum(visited for _, visited in self.slices))
        each = self.seconds / nodes
        # Slices of one corner of the tree are not independent, so their whole spread is the error.
        spread = sqrt(
            sum((took - each * visited) ** 2 / max(1, visited) for took, visited in self.slices) / nodes
        )
        return size._replace(
            seconds=size.nodes * each,
            seconds_error=inf
            if size.nodes_error == inf
            else hypot(size.nodes_error * each, size.nodes * spread),
            backend=self.walk.backend,
        )


def estimate(run: Run, probes: int | None) -> Estimate:
    options = run.options
    seconds = inf if probes else SECONDS if options.seed is None else SEEDED_SECONDS
    pace = Pace(run, options, SMALL_TREE, seconds / 3)
    cursor = pace.walk.cursor
    if cursor.finished and cursor.nodes <= SMALL_TREE:
        return Estimate(
            float(cursor.nodes), float(cursor.solutions), pace.seconds, 0.0, 0.0, 0.0, 0, pace.walk.backend
        )

    nodes = NEVER if probes or options.seed is None else SEEDED_NODES
    size = _probe(run, pace, probes or NEVER, nodes, seconds)
    run.partial = lambda: size
    if options.backend == "auto" and size.seconds > WORTH_COMPILING:
        options = options.but(backend="native")
    if options.backend == "native":
        try:
            pace = Pace(run, options, NEVER - 1, TIMING_SECONDS)
        except NotCompilable:
            if run.options.backend == "native":
                raise
    return pace.timed(size)


def _probe(run: Run, pace: Pace, probes: int, nodes: int, seconds: float) -> Estimate:
    """Make this many probes. Once there are two, stop early after this many nodes or seconds."""
    run.stop()
    probing = Probing(run.problem, run.options)
    size: Estimate | None = None
    run.partial = lambda: size
    began, deadline = run.stats.nodes, None
    while size is None or size.probes < probes:
        run.stop()
        probing.batch = min(BATCH, probes - probing.probes, run.options.width_limit)
        walk = run.start("count", probing)
        while run.advance(began + nodes - run.stats.nodes):
            if not walk.cursor.nodes:  # it is compiling
                continue
            size = probing.read(walk, pace)
            deadline = deadline or run.elapsed() + seconds
            spent = run.stats.nodes >= began + nodes
            if size and size.probes >= 2 and (spent or run.elapsed() >= deadline):
                return size
            if spent:
                nodes *= 2
        if size is None:
            raise ContractError("the root had moves on one walk and none on the next")
    return size
