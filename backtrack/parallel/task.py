"""The worker's side: search some pieces, cut up the one that is unfinished, and report."""

import os
import pickle
import traceback
from contextlib import ExitStack, suppress
from time import perf_counter, thread_time
from typing import Any, NamedTuple

from ..checkpoint.frames import VERIFIED, Step, marks
from ..checkpoint.values import Speller
from ..errors import BacktrackError, NotCompilable
from ..long.reach import Outside
from ..long.residue import left_behind
from ..long.stint import LISTINGS, OPTIMA, Question, Stint
from ..options import Options
from ..progress import GLANCE
from ..run import runaway
from ..state import Difference
from ..stats import Stats
from ..switch import COMPILE_AFTER
from .dispatch import BUDGET, Piece, is_due
from .kit import Kit, receive
from .pools import HALTED, HUNGRY, NEWS

BATCH = 20_000
"""The solutions after which a task reports as soon as that pays."""

ROOM = 250_000_000
"""The most bytes into which one piece is cut."""


class Order(NamedTuple):
    """A task.

    Attributes:
        bound: The value to beat.
        budget: The seconds after which to report, if the beacon cannot be seen.
        nodes: The most nodes to visit, and `seconds` the most time to take.
        cost: The seconds that it takes to make and to open one piece.
        saves: There is a checkpoint.
        gauges: The shares are shown or saved.
        beacon: The beacon's file, and `signal` what it showed when the task was made.
    """

    token: str
    packed: bytes | None
    question: Question
    options: Options
    pieces: list[Piece]
    bound: Any
    budget: float
    nodes: int
    seconds: float
    cost: float
    saves: bool
    gauges: bool
    beacon: str | None
    signal: int


class Report:
    """What came of a task.

    Attributes:
        used: How many of its pieces are finished or cut up. The others are as they were.
        pieces: What remains of the last of them.
        stats: The work done on them, and `spare` on a piece that was begun and dropped.
        finds: For each of them that had any, its solutions or improvements; as bytes unless they are bare.
        error: What was raised: itself, or from another process its bytes and its traceback.
    """

    def __init__(self) -> None:
        self.used = 0
        self.pieces: list[Piece] = []
        self.stats, self.spare = Stats(), Stats()
        self.finds: list[bytes | list[Any]] = []
        self.residue: dict[tuple[str, str], Difference] = {}
        self.cost: float | None = None
        self.error: BaseException | tuple[bytes, str] | None = None


def work(data: bytes) -> Report:
    order: Order = pickle.loads(data)
    kit = receive(order.token, order.packed)
    task = Task(order, kit)
    try:
        with ExitStack() as stack:
            with suppress(OSError, TypeError):
                task.beacon = stack.enter_context(open(order.beacon, "rb", 0)).fileno()  # type: ignore[arg-type]
            task.run()
    except BaseException as error:
        task.report.error = error if kit.home == os.getpid() else _sealed(error, kit)
    return task.report


class Task:
    def __init__(self, order: Order, kit: Kit) -> None:
        self.order, self.kit, self.report = order, kit, Report()
        self.began = perf_counter()
        self.beacon: int | None = None
        self.bound = None if order.bound is None else kit.loads(order.bound)
        self.found = 0
        self.openings: list[float] = []
        self.cutting = 0.0  # seconds for each piece that was made

    def run(self) -> None:
        order, report = self.order, self.report
        for number, piece in enumerate(order.pieces):
            if self.must_end(0) or (number and (report.pieces or self.wants_to_end(0.0))):
                break
            self.compile(piece)
            began = perf_counter()
            kept = self.search(piece)
            self.kit.searched += perf_counter() - began
            if not kept:
                break
            report.used += 1
        if self.kit.outside:
            self.kit.outside.verify()
        if report.pieces:
            report.cost = sorted(self.openings)[(len(self.openings) - 1) // 2] + self.cutting

    def open(self, piece: Piece, options: Options) -> tuple[Stint, list[Any]]:
        """A stint on the piece, and the parts of its copy."""
        problem, prefix, keys, parts = self.kit.loads(piece.data)
        self.kit.outside = self.kit.outside or Outside(problem, self.kit.classes)
        question = "all_solutions" if self.order.question in LISTINGS else self.order.question
        return Stint(problem, question, options, self.bound, piece.share, prefix, keys), parts

    def compile(self, piece: Piece) -> None:
        """Once it pays, compile in one go. `"auto"` works in steps, and would begin anew with each piece."""
        kit, options = self.kit, self.order.options
        if kit.backend or options.backend != "auto" or kit.searched < COMPILE_AFTER:
            return
        with kit.compiling:
            if not kit.backend:
                walk, began = self.open(piece, options.but(backend="native"))[0].walk, perf_counter()
                try:
                    while not walk.switch.build and walk.switch.backend == "native":
                        walk.advance(0)
                    kit.backend = "auto"
                except NotCompilable:
                    kit.backend = "python"
                walk.close()
                self.began += perf_counter() - began

    def search(self, piece: Piece) -> bool:
        """Finish the piece or cut it up. False if it had to be dropped."""
        order, kit, report, began = self.order, self.kit, self.report, thread_time()
        stint, parts = self.open(piece, order.options.but(backend=kit.backend or order.options.backend))
        question = stint.question
        self.openings.append(3 * (thread_time() - began))  # machine code and the residue take the rest
        finds: list[Any] = []
        try:
            kept = self.advance(stint, finds, len(piece.data))
            stats, trail = stint.stats(), piece.trail if order.saves else None
            finds = finds[-1:] if question in OPTIMA else finds
            data = finds if kit.is_bare(finds) else kit.dumps(finds, parts)
            if kept and not stint.cursor.finished and not (question == "first" and finds):
                began = thread_time()
                report.pieces = cut(stint, kit, parts, trail)
                self.cutting = (thread_time() - began) / max(1, len(report.pieces))
        except BaseException as error:
            stint.walk.close(error)
            raise
        stint.walk.close()
        report.residue.update({(left.attribute, left.kind): left for left in left_behind(stint.start)})
        if data and (kept or question in OPTIMA):
            report.finds.append(data)
        if kept:
            report.stats = report.stats.plus(stats)
        else:
            report.spare = stats
        return kept

    def advance(self, stint: Stint, finds: list[Any], size: int) -> bool:
        """Search until it is time to report. False if the rest is not worth cutting up."""
        order, cursor = self.order, stint.cursor
        while not cursor.finished:
            nodes = order.nodes - self.report.stats.nodes - cursor.nodes
            if order.gauges and not cursor.nodes:
                nodes = min(nodes, GLANCE)
            stint.walk.advance(min(nodes, 5 * BATCH) if order.question in LISTINGS else nodes)
            if cursor.runs_away() or cursor.height + len(stint.prefix) > order.options.depth_limit:
                raise runaway(cursor.height + len(stint.prefix), order.options)
            if new := stint.finds():
                finds += new
                self.found += len(new)
                if order.question == "first":
                    break
                if order.question in OPTIMA:
                    self.bound = new[-1].value
            if cursor.finished:
                break
            if order.gauges:
                stint.gauge.glance()
            cutting = cutting_time(stint, order.cost, size, order.saves)
            if self.must_end(cursor.nodes):
                spent = self.report.stats.nodes + cursor.nodes >= order.nodes
                return cutting < (5.0 if spent else 1.0 if order.saves else 0.0)
            if cursor.nodes and self.wants_to_end(cutting):
                break
        return True

    def signal(self) -> int:
        return self.order.signal if self.beacon is None else os.fstat(self.beacon).st_size

    def must_end(self, nodes: int) -> bool:
        order = self.order
        return bool(
            self.kit.halted
            or self.signal() & HALTED
            or self.report.stats.nodes + nodes >= order.nodes
            or perf_counter() - self.began >= order.seconds
            or (order.question == "first" and self.found)
        )

    def wants_to_end(self, cutting: float) -> bool:
        order, signal = self.order, self.signal()
        budget = order.budget
        if self.beacon is not None:
            budget = BUDGET / 100 if signal & HUNGRY else max(budget, BUDGET)
        if signal // NEWS != order.signal // NEWS or self.found >= BATCH:
            budget = min(budget, BUDGET / 10)
        elif self.found:  # the caller is waiting for solutions, or the others for the bound
            budget = min(budget, BUDGET / 5)
        return is_due(perf_counter() - self.began, cutting, budget)


def cutting_time(stint: Stint, cost: float, size: int, saves: bool) -> float:
    """About the time to cut up a stint and to open its pieces; infinite if they would not fit."""
    cursor = stint.cursor
    if cursor.waiting * (size + 8 * cursor.height) > ROOM:
        return float("inf")
    return (cursor.waiting + 1 + saves * min(cursor.height, VERIFIED) / 4) * cost + cursor.height * 2e-6


def cut(stint: Stint, kit: Kit, parts: list[Any], trail: tuple[Step, ...] | None) -> list[Piece]:
    """Back up to the stint's root as the search would, but copy each subtree and do not search it.

    Args:
        trail: The steps to the stint's root, or None if there is no checkpoint.
    """
    if not stint.halt():
        return []
    assert kit.outside
    kit.outside.verify()
    path, shares = stint.cursor.path, stint.gauge.shares
    saves, speller = trail is not None, Speller(parts if trail is not None else [])
    steps: list[Step] = [dict(step) for step in trail[-1:]] if trail else []  # the rest is filled in below
    above, own = (trail or ())[:-1], len(steps)
    steps += [{} for _ in path] if saves else []

    def piece(last: list[Step]) -> Piece:
        contents = stint.problem, (*stint.prefix, *path), stint.keys_above(), parts
        try:
            data = kit.dumps(contents)
        except Exception as error:
            raise kit.blame(stint.problem, error, contents[1:3]) from error
        share = shares[len(path) - 1] if path else stint.gauge.share
        return Piece(data, share, (*above, *steps[: own + len(path) - len(last)], *last) if saves else ())

    stride, went_down = 1 + len(path) // VERIFIED, bool(path)
    if saves and path:
        steps[-1]["state"] = marks(stint)
    pieces = [piece([])]
    for taken, untried in stint.unwind():
        if saves:
            steps[own + len(path)]["move"] = speller.spell(taken)
            if path and len(path) % stride == 0:
                steps[own + len(path) - 1]["state"] = marks(stint)
        for move in untried:
            last = [{"move": speller.spell(move)}] if saves else []
            stint.make(move)
            if saves:
                last[0]["state"] = marks(stint)
            pieces.append(piece(last))
            stint.unmake()
    if own and went_down:  # its methods have been asked since, and may have changed it
        steps[0]["state"] = marks(stint, steps[0].get("state", ()))
    return pieces


def _sealed(error: BaseException, kit: Kit) -> tuple[bytes, str]:
    """An exception for the way home. What cannot be copied of it goes as text."""
    text = "".join(traceback.format_exception(error))

    def portable(value: Any) -> Any:
        try:
            kit.loads(kit.dumps(value))
        except Exception:
            return repr(value)
        return value

    object.__setattr__(error, "args", tuple(map(portable, error.args)))
    vars(error).update({name: portable(value) for name, value in vars(error).items()})
    if portable(error) is not error:
        error = BacktrackError(f"a worker raised {error!r}, which cannot be copied to this process")
    return kit.dumps(error), text
