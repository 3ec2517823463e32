"""Deciding, before each slice, whether machine code runs it.

"auto" spends no more time on compiling a class than Python has spent on searching it, over one search or
many. The compiler works in steps, paid for from that credit, and Python searches on between them and
while LLVM runs. So a search that ends too soon takes about twice as long as it would have, at worst.
"""

from collections.abc import Callable, Iterator
from functools import cache
from time import perf_counter
from typing import TYPE_CHECKING, Any

from .cursor import Cursor
from .errors import NotCompilable
from .solution import take_snapshot

if TYPE_CHECKING:
    from .native.build import Build
    from .native.program import Catalogue, Program, Request, Widths
    from .native.runtime.machine import Machine

COMPILE_AFTER = 0.08
"""The seconds of Python at which compiling begins."""

SPECIALISE_AFTER = 0.1
"""The seconds in general code, at least, after which a build is made that relies on this instance."""

PATIENCE = 0.7
"""How long "native" waits for optimized code. If LLVM will need longer, it starts on a draft like "auto"."""

WAIT = 0.02
"""How long one slice waits for LLVM."""

NOD = 0.0005
"""The same under "auto": long enough for LLVM's thread to take the GIL between its calls."""

FIRST_SLICE = 50_000
"""The most nodes before the choice of build is first looked at again."""

BYTES_A_SECOND = 2e6
"""Changing builds takes the state through Python. This much of it is worth a second in general code."""

LONG_PATH = 100

LEVEL_SECONDS = 8e-6
"""What each level of the path adds to entering in mid-search: it is typed, surveyed and loaded."""


class Ledger:
    """What searches on one class have cost."""

    def __init__(self) -> None:
        self.catalogue: Catalogue | None = None
        self.credit = 0.0  # seconds spent in Python, less those spent compiling
        self.price = COMPILE_AFTER
        self.per_node = 0.0  # seconds in Python
        self.entry = 1e-4  # seconds to load a state and write it back
        self.loading = 0.0  # the latest load, which may have been held up
        self.last = 0.0  # what the last search took in Python, or would have
        self.pauses = False  # its snapshot() does not compile, so Python takes each solution


_ledgers: dict[tuple[Any, ...], Ledger] = {}


@cache
def _request_class() -> type["Request"]:
    """An import statement would cost a fiftieth of a small search."""
    from .native.program import Request

    return Request


class Switch:
    """The back end of one walk."""

    def __init__(self, problem: Any, owner: Any, cursor: Cursor, backend: str) -> None:
        self.problem, self.cursor, self.backend = problem, cursor, backend
        key = type(problem), type(owner), cursor.stops, cursor.take
        if key not in _ledgers and len(_ledgers) >= 200:
            _ledgers.pop(next(iter(_ledgers)), None)
        self.ledger = ledger = _ledgers.get(key) or _ledgers.setdefault(key, Ledger())
        self.owed = ledger.entry if backend == "auto" and ledger.last < ledger.entry else 0.0
        """The seconds that Python must run before machine code is tried."""

        self.job: Iterator[None] | None = None  # compiling, in steps
        self.program: Program | None = None
        self.build: Build | None = None
        self.better: Build | None = None  # one for this very instance, on its way
        self.machine: Machine | None = None
        self.widths: Widths = {}
        self.pauses = ledger.pauses
        self.started = False  # machine code has run
        self.shuns_drafts = False  # it is to wait for optimized code
        self.interrupted = False  # compiling is to pause
        self.failures = 0
        self.python_seconds = self.native_seconds = 0.0
        self.review = min(10 * ledger.entry, SPECIALISE_AFTER / 2)  # when to look for a better build
        self.gain = 0.0  # seconds saved by machine code, less what it has cost

    def run(self, nodes: int) -> bool:
        """Run a slice in machine code, or work towards that. False if Python is to run this one."""
        if self.backend == "python" or self.owed > 0:
            return False
        cursor, ledger, began = self.cursor, self.ledger, perf_counter()
        if not (self.machine and self.machine.is_current()):
            self.machine = None
            self._as_compiled(self._enter)
            if not self.machine:
                cursor.at_solution = False
                return self.backend == "native"
        if self.shuns_drafts and self.build and not self.build.optimize(WAIT):
            return True
        before = cursor.nodes
        failure = self._slice(nodes)
        self.gain += (cursor.nodes - before) * ledger.per_node - (perf_counter() - began)
        self.gain = min(self.gain, 0.2)  # what was won long ago does not excuse losing now
        if failure:
            self._recover(failure)
        elif self.backend == "auto" and ledger.per_node and self.gain < -max(0.002, 5 * ledger.loading):
            self._retreat()
        elif not cursor.at_solution and not cursor.finished:
            self._as_compiled(self._improve)
        return True

    def _slice(self, nodes: int) -> int:
        build, machine, cursor = self.build, self.machine, self.cursor
        assert build and machine
        heat, length = build.next_heat() or (None, nodes if self.started else FIRST_SLICE)
        machine.entry, self.started = (heat or build.code).entry, True
        began, before = perf_counter(), cursor.nodes
        failure = machine.run(min(nodes, length))
        seconds = perf_counter() - began
        self.native_seconds += seconds
        build.record(seconds, 0 if cursor.at_solution else cursor.nodes - before, heat)
        machine.drain()
        return failure

    # Getting there

    def _as_compiled(self, action: Callable[[], None]) -> None:
        take = self.cursor.take
        try:
            self.cursor.take = None if self.pauses else take
            action()
        except NotCompilable:
            raise
        except Exception as error:
            from .native.live import TooLarge

            if isinstance(error, TooLarge):
                self.owed = 2 * self._request().seconds
            elif self.backend == "native" and not self.started:
                raise NotCompilable(f"the compiler itself failed, with {error!r}") from error
            else:  # a fault in the compiler need not stop a search that Python can do
                self.settle()
                self.backend, self.ledger.price = "python", float("inf")
        finally:
            self.cursor.take = take

    def _request(self, passes: int = 1) -> "Request":
        """Several passes over the state share what this search, or the whole class, has earned."""
        earned = self.python_seconds + self.ledger.last
        earned = max(0.003, min(earned, max(earned, self.ledger.credit) / passes))
        limited = self.backend == "auto" and not self.started
        patience = PATIENCE if self.backend == "native" else 0.0
        seconds = earned if limited else float("inf")
        return _request_class()(self.problem, self.cursor, self.widths, seconds, patience)

    def _enter(self) -> None:
        ledger, insists = self.ledger, self.backend == "native"
        if self.build and not self.build.code.ready(WAIT if insists else NOD):
            return
        unearned = self.cursor.height * LEVEL_SECONDS - self.python_seconds - ledger.last
        if not (insists or self.started) and self.cursor.height >= LONG_PATH and unearned > 0:
            self.owed = min(unearned, self.python_seconds)
            return
        if not self.job and ledger.catalogue and self._find(ledger.catalogue):
            return
        if not (self.job or insists or self.started) and ledger.credit < ledger.price:
            self.owed = ledger.price - ledger.credit
            return
        while self._compile_step() and not insists and ledger.credit > 0 and not self.interrupted:
            pass
        self.interrupted = False
        self.owed = 0.0 if insists or not self.job else -ledger.credit

    def _find(self, catalogue: "Catalogue") -> bool:
        began = perf_counter()
        fit = catalogue.find(self._request(), special=self.started)
        if fit and not fit.machine and self.started and fit.build.facts.special:
            general = catalogue.find(self._request(), special=False)
            if general and general.build is not fit.build:
                self.better, fit = fit.build, general
        if fit:
            self.program, self.build, self.machine = fit
            ledger, seconds = self.ledger, perf_counter() - began
            ledger.entry, ledger.loading = 1.6 * min(seconds, ledger.loading or seconds), seconds
        return fit is not None

    def _compile_step(self) -> bool:
        """Whether there are more steps."""
        ledger, cursor, began = self.ledger, self.cursor, perf_counter()
        from .native.program import Catalogue
        from .native.refusal import Refusal

        ledger.catalogue = ledger.catalogue or Catalogue()
        job, self.job = self.job or ledger.catalogue.compile(self._request(passes=3)), None
        try:
            self.job = job if next(job, True) is None else None
        except Refusal as refusal:
            if cursor.take is take_snapshot:
                self.pauses = ledger.pauses = True
            elif self.backend == "native" and not self.started:
                raise NotCompilable(str(refusal)) from None
            else:
                self.backend = "python"
                ledger.price = 4 * max(ledger.price, ledger.credit)
        if self.backend != "native":
            ledger.credit -= perf_counter() - began
        return self.job is not None

    def _improve(self) -> None:
        """Move from a general build to one for this instance: soon if there is one, later by making it."""
        assert self.program and self.build and self.machine
        if self.machine.closed or self.machine.heap.kept > BYTES_A_SECOND * self.native_seconds + 10_000:
            return
        if self.better:
            if self.better.code.ready(0):
                self.better = None
                self.settle()
        elif not self.build.facts.special and self.native_seconds > self.review:
            self.settle()
            if self.review < SPECIALISE_AFTER:
                self.review = max(SPECIALISE_AFTER, self.build.cost)
            else:
                self.review = float("inf")
                self.better = self.program.build(self._request(), special=True)

    # Leaving

    def _recover(self, failure: int) -> None:
        assert self.program
        if wider := self.program.wider(failure):
            self.widths, self.better = wider, None
            self.settle()
        else:
            self._retreat()

    def _retreat(self) -> None:
        """Let Python run on, for longer each time."""
        self.settle()
        self.failures += 1
        lost = -self.gain if self.backend == "auto" else 0.0
        self.owed, self.gain = max(self.ledger.entry, 4 * lost) * 2 ** min(self.failures, 30), 0.0

    def spent(self, seconds: float, nodes: int) -> None:
        """Count a slice that Python ran."""
        ledger = self.ledger
        self.owed -= seconds
        self.python_seconds += seconds
        if self.backend == "auto":
            ledger.credit += seconds
        if nodes:
            old = ledger.per_node or seconds / nodes
            new = min(seconds / nodes, 4 * old)  # the process may have been descheduled
            ledger.per_node = old + (new - old) * nodes / (nodes + 200)

    def interrupt(self) -> None:
        self.interrupted = True
        if machine := self.machine:
            machine.interrupt()

    def show(self) -> None:
        if self.machine:
            began = perf_counter()
            self.machine.show()
            self.gain -= perf_counter() - began

    def settle(self, last: bool = False) -> None:
        if self.machine:
            self.machine.close(last)
            self.machine = None

    def close(self, unwind: bool) -> None:
        """With `unwind`, machine code undoes a long path before it hands the state back."""
        if unwind and self.machine and self.cursor.height >= LONG_PATH and not self.machine.closed:
            self.machine.unwind()
        self.settle(last=True)
        ledger = self.ledger
        ledger.last = self.cursor.nodes * ledger.per_node
        if self.job:  # the search was too short for it
            self.job = None
            ledger.price *= 2
        if not self.started and ledger.entry > 1e-4:
            ledger.entry *= 0.98  # so that one slow measurement does not rule machine code out for good

    def peek(self, holder: Any, name: str) -> Any:
        if self.machine and not self.machine.closed:
            return self.machine.peek(holder, name)
        return getattr(holder, name)

    def poke(self, holder: Any, name: str, value: Any) -> None:
        if self.machine and not self.machine.closed:
            self.machine.poke(holder, name, value)
        else:
            setattr(holder, name, value)
