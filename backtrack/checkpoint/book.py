"""One search's checkpoint: whose it is, what it holds, and when it is next saved."""

from collections import Counter
from time import perf_counter
from typing import Any, NamedTuple

from ..errors import CheckpointError
from ..long.answer import Answer
from ..long.reach import Reach, Survey
from ..long.residue import Judge
from ..long.stint import Stint
from ..optimize import Best
from ..options import Options
from ..state import State
from ..state.difference import is_scratch
from .code import Code
from .file import File
from .frames import Descent, Frames, digests
from .values import Speller, digest

TRIAL = 0.1
"""Seconds until the first save, which shows early whether the moves can be stored."""


class Job(NamedTuple):
    """A part of the tree that is yet to be searched, and its estimated share of the whole."""

    frames: Frames
    share: float


class Book:
    """Opening it locks the file, and fills in the answer and the judge from what an earlier call saved.

    Attributes:
        jobs: What was left to do then. The first in the tree's order is last.
        given: Digests of solutions that lie in the jobs, but have been handed out.
    """

    def __init__(self, problem: Any, options: Options, survey: Survey, answer: Answer, judge: Judge) -> None:
        assert options.checkpoint is not None
        self.answer, self.judge, self.interval = answer, judge, options.checkpoint_interval
        state, code = State(problem), Code(problem, survey)
        self.speller = Speller(survey.parts, [*code.classes, *map(type, survey.things)])
        names = [name for name in state.values if not name.endswith((".scratch", ".checkpoint_version"))]
        self.identity: dict[str, Any] = {
            "class": type(problem).__qualname__,
            "question": {"call": answer.question, "max_depth": options.max_depth},
            "code": code.digests,
            "instance": digests(state, names + ["self"] * (state.shape.form != "object"), exact=True),
        }
        for name, values in code.settings().items():
            if name not in state.values and not is_scratch(problem, name.rpartition(".")[2]):
                marks = {digest(Reach(True, {id(problem): 0}).words(value)) for value in _distinct(values)}
                self.identity["instance"][name] = digest(sorted(marks))
        self.jobs = [Job([], 1.0)]
        self.given: Counter[str] = Counter()
        self.stored: list[Any] = []  # answer.found, spelled
        self.opened = perf_counter()
        self.due = self.opened + min(TRIAL, self.interval)
        self.file = File(options.checkpoint)
        try:
            if content := self.file.read():
                self._load(content)
        except BaseException as error:
            self.file.close()
            if isinstance(error, LookupError | TypeError | ValueError | AttributeError):
                raise self.file.error(f"is damaged: {error!r}") from None
            raise

    def _load(self, content: dict[str, Any]) -> None:
        if cause := self._mismatch(content):
            raise self.file.error(f"{cause}. Delete it, or name another file, to start afresh")
        answer, read = self.answer, self.speller.read
        answer.total = read(content["solutions"])
        self.stored = content["found"]
        answer.found = [*map(read, self.stored)]
        if content["best"] is not None:
            answer.best = Best(read(content["best"]["solution"]), read(content["best"]["value"]), False)
        self.jobs = [Job(job["frames"], float(job["share"])) for job in reversed(content["jobs"])]
        self.given = Counter(content["given"])
        self.judge.loose.update(content["loose"])

    def _mismatch(self, saved: dict[str, Any]) -> str | None:
        now = self.identity
        if saved["class"] != now["class"]:
            return f"is from another problem: a {saved['class']}, not a {now['class']}"
        if saved["question"] != now["question"]:
            return f"is from another question: {_call(saved['question'])}, not {_call(now['question'])}"
        if names := _differing(saved["code"], now["code"]):
            return f"is from other code: {names} has changed"
        if names := _differing(saved["instance"], now["instance"]):
            return f"is from another instance: {names} differs"
        return None

    def enter(self, stint: Stint, frames: Frames, problem: Any, speller: Speller) -> None:
        """Lead the stint's problem, or its wrapper, to where a job stands."""
        try:
            Descent(stint, problem, speller, self.judge.loose).follow(frames)
        except CheckpointError as error:
            raise self.file.error(str(error)) if str(error).startswith("cannot") else error from None
        except Exception as error:
            raise self.file.error(f"cannot be rebuilt: making its moves again raised {error!r}") from error

    def save(self, jobs: list[Job], pending: int, given: Counter[str]) -> None:
        """`pending` solutions have been counted by a walk that is still open, and `given` handed out."""
        answer, best = self.answer, self.answer.best
        self.stored += [self._keep(solution, "solution") for solution in answer.found[len(self.stored) :]]
        self.file.write(
            {
                **self.identity,
                "finished": not jobs,
                "solutions": self.speller.spell(answer.total + pending),
                "best": best
                and {
                    "solution": self._keep(best.solution, "solution"),
                    "value": self._keep(best.value, "value"),
                },
                "found": self.stored,
                "given": dict(given) if jobs else {},
                "loose": sorted(self.judge.loose),
                "jobs": [{"share": job.share, "frames": job.frames} for job in reversed(jobs)],
            }
        )

    def _keep(self, value: Any, role: str) -> Any:
        """Spell a value that will have to be read back, and make sure that it can be."""
        spelled = self.speller.spell(value, role)
        self.speller.read(spelled)
        return spelled

    def saved(self, began: float) -> None:
        """Plan the next save. Early in a search they come sooner, if they are cheap."""
        now = perf_counter()
        cost = now - began
        wanted = min(self.interval, max(2 * (now - self.opened), 200 * cost))
        self.due = now + max(wanted, cost * (40 if self.interval >= 1 else 4))

    def is_repeat(self, solution: Any) -> bool:
        """Whether an earlier call has handed this solution out. Each answers yes once."""
        if not self.given:
            return False
        mark = self.speller.digest(solution)
        if mark not in self.given:
            return False
        self.given[mark] -= 1
        if not self.given[mark]:
            del self.given[mark]
        return True


def _distinct(values: list[Any]) -> list[Any]:
    return [*{id(value): value for value in values}.values()]


def _call(question: dict[str, Any]) -> str:
    depth = "" if question["max_depth"] is None else f"max_depth={question['max_depth']}"
    return f"{question['call']}({depth})"


def _differing(saved: dict[str, str], now: dict[str, str]) -> str:
    names = [name for name in {**saved, **now} if saved.get(name) != now.get(name)]
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
