"""The caller's side: when workers are started, what they are given, and what becomes of their reports."""

import pickle
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from math import inf
from time import thread_time
from typing import Any

from ..checkpoint.frames import Step
from ..errors import BacktrackError
from ..long.answer import Answer
from ..long.reach import Survey
from ..long.residue import Judge
from ..long.stint import OPTIMA, Stint
from ..run import Run
from . import pools
from .dispatch import Piece, Queue, budget_for
from .kit import Kit
from .pools import HALTED, HUNGRY, NEWS, Beacon, Pool
from .task import Order, Report, cut, cutting_time, work

THREADS_AFTER, PROCESSES_AFTER = 0.03, 0.15
"""The seconds for which the caller searches alone, so that small searches start no pool."""

COMPILING = 5.0
"""The seconds for which a problem that compiles is expected to start doing so."""

POLL = 0.02


class WorkerTraceback(Exception):
    """The cause of an exception from another process; it carries that side's traceback."""


class Team:
    """The workers of one search.

    Attributes:
        problem: A copy of the caller's problem, for this process, and `parts` its own parts.
        queue: The pieces that no worker has.
        out: The pieces that workers have, and the nodes that they may visit, by task.
        holding: A report whose solutions the caller is being handed, with its task's pieces.
    """

    def __init__(self, run: Run, survey: Survey, answer: Answer, judge: Judge) -> None:
        self.run, self.survey, self.answer, self.judge = run, survey, answer, judge
        self.options = options = run.options
        self.saves = options.checkpoint is not None
        self.kit = kit = Kit.of(survey)
        began = thread_time()
        try:
            data = kit.dumps((run.problem, survey.parts))
            self.problem, self.parts = kit.loads(data)
        except Exception as error:
            raise kit.blame(run.problem, error) from error
        self.size, self.cost = len(data), min(4 * (thread_time() - began), 2e-4 + 1e-6 * len(data))
        self.has_parts = any(a is not b and a is not self.problem for a, b in zip(self.parts, survey.parts))
        self.pool: Pool | None = None
        self.compiles: bool | None = None
        self.beacon: Beacon | None = None
        self.queue = Queue(in_order=answer.question in ("first", *OPTIMA))
        self.out: dict[Future[Report], tuple[list[Piece], int]] = {}
        self.holding: tuple[Report, list[Piece]] | None = None
        self.news = 0

    def home(self, value: Any) -> Any:
        """A value from this process's copy, in terms of the caller's own objects."""
        if not self.has_parts:
            return value
        return self.kit.loads(self.kit.dumps(value, self.parts), self.survey.parts)

    # Taking over from the caller

    def wants(self, stint: Stint) -> bool:
        """Whether to take over what the caller is searching. Starts the workers when that becomes likely."""
        options = self.options
        if stint.keyed and not stint.bounding:  # the table may save far more than any number of workers
            return False
        if options.executor is not None:
            workers = options.workers if options.workers > 1 else None
            self.pool = self.pool or pools.borrowed(options.executor, self.kit, workers)
            return True
        elapsed = self.run.elapsed()
        if elapsed < THREADS_AFTER or not stint.cursor.waiting:
            return False
        if elapsed < cutting_time(stint, self.cost, self.size, self.saves):
            return False
        self.pool = self.pool or self._own_pool(stint, elapsed)
        return self.pool is not None and self.pool.is_ready()

    def _own_pool(self, stint: Stint, elapsed: float) -> Pool | None:
        native = stint.walk.backend == "native"
        if not native and (elapsed < PROCESSES_AFTER or (elapsed < COMPILING and self._compiles(stint))):
            return None
        if native or self.compiles is False:  # no worker needs to find that out again
            self.kit.backend = self.options.backend if native else "python"
        workers = self.options.workers if self.options.workers > 1 else pools.cores()
        return pools.Threads(self.kit, workers) if native else pools.Processes(self.kit, workers)

    def _compiles(self, stint: Stint) -> bool:
        from ..explanation import explain

        switch = stint.walk.switch
        if switch.backend == "python":
            self.compiles = False
        elif switch.build or switch.job:
            return True
        elif self.compiles is None:
            self.compiles = explain(self.problem).compiles
        return self.compiles

    def cut(self, stint: Stint) -> list[Piece]:
        return cut(stint, self.kit, self.parts, () if self.saves else None)

    # Running tasks

    @property
    def is_busy(self) -> bool:
        return bool(self.queue or self.out) and not self.answer.is_settled

    def unfinished(self) -> Iterator[Piece]:
        """Every piece whose solutions are not in the answer, roughly in reverse order."""
        yield from self.queue.pieces
        for pieces, _ in [*self.out.values(), *([(self.holding[1], 0)] if self.holding else [])]:
            yield from reversed(pieces)

    def trails(self) -> Iterator[tuple[tuple[Step, ...], float]]:
        return ((piece.trail, piece.share) for piece in self.unfinished())

    def share_left(self) -> float:
        return self.queue.share + sum(piece.share for pieces, _ in self.out.values() for piece in pieces)

    def dispatch(self, nodes: int) -> None:
        """Give every idle worker a task, and together at most so many nodes."""
        pool, queue, options = self.pool, self.queue, self.options
        assert pool
        beacon = self.beacon = self.beacon or Beacon()
        slots = pool.slots()
        nodes -= sum(granted for _, granted in self.out.values())
        tasks: list[tuple[list[Piece], int]] = []
        while queue and (idle := slots - len(self.out) - len(tasks)) > 0 and nodes > 0:
            granted = -(-nodes // idle) if options.max_nodes is not None else 0
            tasks.append((queue.take(slots, idle), granted))
            nodes -= granted
        busy = len(self.out) + len(tasks)
        hungry, budget = not queue and busy < slots, budget_for(busy, slots, self.run.elapsed())
        beacon.show(self.news % 1000 * NEWS + hungry * HUNGRY)
        try:
            while tasks:
                self.out[pool.submit(work, self._order(*tasks[-1], budget))] = tasks[-1]
                tasks.pop()
        except BrokenExecutor as error:
            self._revive(error)
        finally:
            for pieces, _ in tasks:
                queue.put(pieces)

    def _order(self, pieces: list[Piece], granted: int, budget: float) -> bytes:
        assert self.pool and self.beacon
        options, bound = self.options, self.answer.bound
        order = Order(
            token=self.kit.token,
            packed=self.pool.packed,
            question=self.answer.question,
            options=options.but(executor=None, progress=None, backend=self.kit.backend or options.backend),
            pieces=pieces,
            bound=None if bound is None else self.kit.dumps(bound),
            budget=budget,
            nodes=granted or 1 << 61,
            seconds=inf if options.timeout is None else options.timeout - self.run.elapsed(),
            cost=self.cost,
            saves=self.saves,
            gauges=self.saves or options.progress is not None,
            beacon=self.beacon.path,
            signal=self.beacon.value,
        )
        return pickle.dumps(order)

    def receive(self) -> Report | None:
        """Wait a moment for a report. It is then held until `commit`."""
        for future in wait(self.out, POLL, FIRST_COMPLETED).done:
            try:
                report = future.result()
            except BrokenExecutor as error:
                self.run.check(has_more=False)  # the signal that ended the worker may be meant for us too
                self._revive(error)
                return None
            except CancelledError as error:
                raise BacktrackError("the executor cancelled a task, so the search is unfinished") from error
            except Exception as error:
                if type(error).__name__ == "KilledWorker":
                    raise _died(error) from error
                raise
            self._inspect(report)
            self.holding = report, self.out.pop(future)[0]
            return report
        return None

    def _inspect(self, report: Report) -> None:
        if isinstance(report.error, BaseException):
            raise report.error
        if report.error is not None:
            data, text = report.error
            raise self.kit.loads(data) from WorkerTraceback(f"\n{text}")
        self.judge.hear([*report.residue.values()], self.problem)

    def _revive(self, error: BaseException) -> None:
        assert self.pool
        for pieces, _ in self.out.values():
            self.queue.put(pieces)
        self.out.clear()
        if not self.pool.revive():
            raise _died(error) from error

    def finds(self, report: Report) -> list[Any]:
        finds: list[Any] = []
        for data in report.finds:
            finds += self.kit.loads(data, self.survey.parts) if isinstance(data, bytes) else data
        return finds

    def commit(self, is_last: bool = False) -> None:
        """Add the held report to the answer, and its pieces to the queue."""
        assert self.holding
        (report, pieces), answer, run = self.holding, self.answer, self.run
        finds = [] if answer.question == "solutions" else self.finds(report)
        stats = report.stats.plus(report.spare._replace(solutions=0, dead_ends=0))
        if is_last and not self.saves and answer.question == "count":  # it will not be searched again
            stats = report.stats.plus(report.spare)
        self.holding, self.cost = None, report.cost or self.cost
        self.queue.put(report.pieces + pieces[report.used :])
        if answer.question != "count":  # `solutions` counts them as it hands them out
            stats = stats._replace(solutions=answer.add(finds))
        if answer.question != "solutions":
            answer.total += stats.solutions
        else:
            answer.total += report.stats.solutions
        run.earlier = run.earlier.plus(stats)
        self.news += answer.question in OPTIMA and stats.solutions > 0

    def recall(self, keeps: bool) -> None:
        """Stop the workers. If their work `keeps`, take in what they have done."""
        self.kit.halted = True
        if self.pool and self.beacon and not self.beacon.value & HALTED:
            self.beacon.show(HALTED)
            self.pool.recall([*self.out], (3.0 if self.saves else 0.3) if keeps else 0.0)
            held = self.holding
            for future in [*self.out] if keeps else []:
                if future.done() and not future.cancelled() and future.exception() is None:
                    self._inspect(report := future.result())
                    if not (report.finds and self.answer.question == "solutions"):
                        self.holding = report, self.out.pop(future)[0]
                        self.commit(is_last=True)
            self.holding = held

    def close(self) -> None:
        try:
            self.recall(keeps=False)
        finally:
            if self.beacon:
                self.beacon.close()
            if self.pool:
                self.pool.close()


def _died(error: BaseException) -> BacktrackError:
    return BacktrackError(
        "a worker died and its part of the search could not be done again, so there is no answer. "
        f"Did it run out of memory, or crash in an extension module? ({type(error).__name__})"
    )
