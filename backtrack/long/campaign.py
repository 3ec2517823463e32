"""One call of a long search.

The caller's thread always begins, on the problem or under workers on a copy, and takes the jobs one by one.
If there are workers and the search lasts, it cuts what is left into pieces and only directs from then on.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from time import perf_counter
from typing import TYPE_CHECKING, Any

from .. import listing
from ..checkpoint.book import Book, Job
from ..checkpoint.frames import Frames, record
from ..checkpoint.values import Speller
from ..cursor import NEVER
from ..errors import LimitReached
from ..interrupts import Termination
from ..optimize import optimum
from ..progress import GLANCE
from ..run import Run
from ..state import State
from .answer import Answer
from .reach import Survey
from .residue import Judge, left_behind
from .stint import OPTIMA, Question, Stint

if TYPE_CHECKING:
    from ..parallel.team import Team


class Campaign:
    """The state of one call.

    Attributes:
        jobs: What is left to do, apart from the current stint and the team's pieces. The next is last.
        steady: Those three and the answer add up to the whole search, so it can be saved.
        handed: How many solutions of the team's held report have been dealt with.
    """

    def __init__(self, run: Run, question: Question, watch: Any = None) -> None:
        self.run, self.options = run, run.options
        self.answer = Answer(question, watch)
        self.judge = Judge("in a worker's copy" if run.options.spreads else "across a checkpoint")
        self.book: Book | None = None
        self.team: Team | None = None
        self.jobs = [Job([], 1.0)]
        self.stint: Stint | None = None
        self.steady = True
        self.handed = 0
        self.is_over = False  # the checkpoint had the whole answer

    def conduct(self) -> Generator[Any, None, None]:
        """Search to the end. For `solutions`, give each; for other questions, fill in the answer."""
        run, options, answer = self.run, self.options, self.answer
        in_rounds = options.strategy != "dfs" and answer.question != "count"
        if in_rounds and options.checkpoint is not None:
            raise ValueError(f"strategy={options.strategy!r} cannot be saved to a checkpoint; leave one out")
        with ExitStack() as stack:
            self._prepare(stack)
            if in_rounds:
                yield from self._in_rounds()
                return
            run.partial = self._partial
            try:
                yield from self._alone()
                if self.team and self.team.pool:
                    yield from self._together(self.team)
            except (LimitReached, KeyboardInterrupt, SystemExit, GeneratorExit) as error:
                if self.steady and not run.in_slice:
                    self._stop(error)
                raise
            self._save()

    def _prepare(self, stack: ExitStack) -> None:
        run, options = self.run, self.options
        survey = Survey(run.problem)
        self.parts = survey.parts
        if options.checkpoint is not None:
            run.termination = Termination(run.interrupt)
            stack.callback(run.termination.release)
            run.termination.hold()
            self.book = Book(run.problem, options, survey, self.answer, self.judge)
            stack.callback(self.book.file.close)
            self.jobs = self.book.jobs
            self.is_over = not self.jobs
        if options.spreads:
            from ..parallel.team import Team

            self.team = Team(run, survey, self.answer, self.judge)
            stack.callback(self.team.close)
            run.problem, self.parts = self.team.problem, self.team.parts
        self.speller = Speller(self.parts, self.book.speller.classes.values() if self.book else ())
        if run.meter:
            run.meter.carried, run.meter.best = self.answer.total, self.answer.bound
            run.meter.elsewhere = sum(job.share for job in self.jobs)
            run.meter.began = run.meter.share()

    def _partial(self) -> Any:
        answer = self.answer
        if answer.question == "count":
            return answer.total + self._pending()
        if answer.question == "solutions":
            return self.run.stats.solutions
        return answer.found if answer.question == "all_solutions" else answer.best

    def _pending(self) -> int:
        """The solutions of the open stint."""
        return self.stint.stats().solutions if self.stint else 0

    def _home(self, finds: list[Any]) -> list[Any]:
        return self.team.home(finds) if self.team and finds else finds

    # The caller's own walks

    def _alone(self) -> Iterator[Any]:
        run, answer, book, team = self.run, self.answer, self.book, self.team
        self._rehearse()
        while self.jobs and not answer.is_settled:
            stint = self._open()
            while not answer.is_settled and not (team and team.wants(stint)):
                if book:
                    stint.gauge.glance()
                if not run.advance(NEVER if stint.cursor.nodes else GLANCE):
                    break
                if stint.keyed and answer.question == "count":
                    run.restate(*listing.tally(stint.walk))
                self.steady = False
                finds = self._home(stint.finds())
                self.steady = True
                if answer.question != "solutions":
                    self._add(finds)
                elif finds and book and book.is_repeat(finds[0]):
                    run.earlier = run.earlier._replace(solutions=run.earlier.solutions - 1)
                else:
                    yield from finds
                if book and perf_counter() >= book.due:
                    self._save()
            if team and team.pool and not stint.cursor.finished and not answer.is_settled:
                self._hand_over(team)
            else:
                self._close()

    def _add(self, finds: list[Any]) -> None:
        if finds:
            self.answer.add(finds)
            if self.run.meter:
                self.run.meter.best = self.answer.bound

    def _rehearse(self) -> None:
        """Rebuild every job but the first, so that a file is refused before anything is written to it."""
        for job in self.jobs[:-1]:
            self.run.ctrl_c.check()
            stint = self._enter(job)
            stint.walk.close()
            stint.start.restore()

    def _enter(self, job: Job) -> Stint:
        question = self.answer.question
        stint = Stint(self.run.problem, question, self.options, self.answer.bound, job.share)
        if job.frames:
            try:
                self._descend(stint, job.frames, stint.keyed or stint.problem)
            except BaseException as error:
                stint.walk.close(error)
                stint.start.restore()
                raise
            stint.forget_descent()
            stint.gauge.read()
        return stint

    def _descend(self, stint: Stint, frames: Frames, problem: Any) -> None:
        assert self.book
        self.book.enter(stint, frames, problem, self.speller)

    def _open(self) -> Stint:
        stint = self._enter(self.jobs[-1])
        self.steady = False
        self.run.adopt(stint.gauge)
        self.stint, job = stint, self.jobs.pop()
        self.steady = True
        if meter := self.run.meter:
            meter.elsewhere -= job.share
        return stint

    def _close(self, error: BaseException | None = None) -> None:
        assert self.stint
        self.steady = False
        self.answer.total += self._pending()
        stint, self.stint = self.stint, None
        self.run.stop(error)
        self.judge.hear(left_behind(stint.start), stint.problem)
        self.steady = True

    def _in_rounds(self) -> Iterator[Any]:
        """A strategy's rounds build on one another, so the caller runs them all, on its copy."""
        run, answer, start = self.run, self.answer, State(self.run.problem)
        if answer.question in OPTIMA:
            best = optimum(run, answer.question == "maximize", lambda best: self._add(self._home([best])))
            answer.is_proved = best is None or best.optimal
        elif answer.question == "first":
            answer.add(self._home([found] if (found := listing.first(run)) is not None else []))
        else:
            run.partial = self._partial
            for walk in listing.pauses(run):
                if answer.question == "solutions":
                    yield from self._home([walk.solution()])
                else:
                    answer.add(self._home([walk.solution()]))
        run.stop()
        self.judge.hear(left_behind(start), run.problem)

    # Workers

    def _hand_over(self, team: "Team") -> None:
        while self.stint or self.jobs:
            stint = self.stint or self._open()
            self.steady = False
            team.queue.put(team.cut(stint), first=False)
            self._close()
        if self.run.meter:
            self.run.meter.gauge = None

    def _together(self, team: "Team") -> Iterator[Any]:
        run, book, meter = self.run, self.book, self.run.meter
        while team.is_busy:
            nodes = run.check(has_more=not team.out)
            self.steady = False
            team.dispatch(nodes)
            self.steady = True
            report = team.receive()
            if report and report.finds and self.answer.question == "solutions":
                for solution in team.finds(report):
                    run.check(has_more=False)
                    self.handed += 1
                    if book and book.is_repeat(solution):
                        continue
                    run.earlier = run.earlier._replace(solutions=run.earlier.solutions + 1)
                    yield solution
                    self._keep_up(team, slack=1.0)  # saving is cheaper between two reports
            if report:
                self.steady, self.handed = False, 0
                team.commit()
            self.steady = True
            if meter:
                meter.best = self.answer.bound
            self._keep_up(team)

    def _keep_up(self, team: "Team", slack: float = 0.0) -> None:
        run = self.run
        if run.meter and run.elapsed() >= run.meter.due:
            run.meter.elsewhere = team.share_left()
            run.report()
        if self.book and perf_counter() >= self.book.due + slack:
            self._save()

    # Saving and stopping

    def _stop(self, error: BaseException) -> None:
        """Keep what has been done when a limit, a signal or the caller ends the search."""
        if self.team:
            self.team.recall(keeps=True)
        self._save()
        if self.stint:
            self._close(error)

    def _save(self) -> None:
        book, stint, team = self.book, self.stint, self.team
        if not book or self.is_over:
            return
        began, jobs, given = perf_counter(), [*self.jobs], Counter(book.given)
        self.steady = False
        if team:
            jobs += [Job([[step] for step in trail], share) for trail, share in team.trails()]
            if team.holding:
                given.update(map(book.speller.digest, team.finds(team.holding[0])[: self.handed]))
        if stint and stint.halt():
            frames = record(stint, self.speller)
            self.judge.hear(left_behind(stint.start), stint.problem)
            self._descend(stint, frames, stint.problem)
            jobs.append(Job(frames, stint.gauge.left))
        book.save([] if self.answer.is_settled else jobs, self._pending(), given)
        book.saved(began)
        self.steady = True
