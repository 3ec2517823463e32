"""Deciding, before each slice, whether machine code runs it.

"auto" rents before it buys: it compiles a class once Python has spent about as long on it as compiling
would take, over one search or many. Python goes on searching while LLVM works.
"""

from time import perf_counter
from typing import TYPE_CHECKING, Any

from .cursor import Cursor
from .errors import NotCompilable

if TYPE_CHECKING:
    from .native.build import Build
    from .native.program import Catalogue, Widths
    from .native.runtime.machine import Machine

COMPILE_AFTER = 0.1
"""The seconds of Python that pay for compiling."""

SPECIALISE_AFTER = 0.5
"""The seconds in general code that pay for a build that relies on this instance's sizes."""

WAIT = 0.02


class Ledger:
    """What searches on one class have cost."""

    def __init__(self) -> None:
        self.catalogue: Catalogue | None = None
        self.credit = 0.0  # seconds spent in Python since the last compile
        self.price = COMPILE_AFTER
        self.per_node = 0.0  # seconds in Python
        self.entry = 1e-4  # seconds to load a state and write it back
        self.last = 0.0  # what the last search took in Python, or would have
        self.pauses = False  # its snapshot() does not compile


_ledgers: dict[tuple[Any, ...], Ledger] = {}


class Switch:
    def __init__(self, problem: Any, owner: Any, cursor: Cursor, backend: str) -> None:
        self.problem, self.cursor, self.backend = problem, cursor, backend
        self.machine: Machine | None = None
        self.build: Build | None = None
        self.widths: Widths = {}
        self.special = False  # insist on a build for this instance
        self.started = False  # machine code has run
        self.failures = 0
        self.native_seconds = 0.0
        self.gain = 0.0  # seconds saved by machine code, less what it has cost
        if backend == "python":
            return
        key = type(problem), type(owner), cursor.stops, cursor.take
        if key not in _ledgers and len(_ledgers) >= 200:
            _ledgers.pop(next(iter(_ledgers)), None)
        self.ledger = ledger = _ledgers.setdefault(key, Ledger())
        self.owed = ledger.entry if backend == "auto" and ledger.last < 2 * ledger.entry else 0.0
        """The seconds that Python must run before machine code is tried."""

    def run(self, nodes: int) -> bool:
        """Run a slice in machine code, or wait a moment for it. False if Python is to run this one."""
        if self.backend == "python" or self.owed > 0:
            return False
        began, before = perf_counter(), self.cursor.nodes
        if not (self.machine and self.machine.is_current()):
            self.machine = self._enter()
            if not self.machine:
                self.cursor.at_solution = False
                return self.backend == "native" and self.owed <= 0
            began = perf_counter() - self.ledger.entry
        machine, self.started = self.machine, True
        failure = self._slice(machine, nodes)
        machine.drain()
        seconds = perf_counter() - began
        self.native_seconds += seconds
        self.gain += (self.cursor.nodes - before) * self.ledger.per_node - seconds
        if failure:
            self._recover(failure)
        elif self.backend == "auto" and self.gain < -0.01 and self.ledger.per_node:
            self._retreat()
        elif self.native_seconds > SPECIALISE_AFTER and not self.special and not self.cursor.at_solution:
            self.special = True
            if self.build and not self.build.facts.special:
                self.settle()
        return True

    def _slice(self, machine: "Machine", nodes: int) -> int:
        assert self.build
        heat, length = self.build.next_heat() or (None, nodes)
        machine.entry = (heat or self.build.code).entry
        began, before = perf_counter(), self.cursor.nodes
        failure = machine.run(min(nodes, length))
        if not self.cursor.at_solution:
            self.build.record(perf_counter() - began, self.cursor.nodes - before, heat)
        return failure

    def _enter(self) -> "Machine | None":
        ledger, cursor = self.ledger, self.cursor
        patient = self.backend == "native" or self.started
        if self.build and not self.build.code.ready(WAIT if patient else 0):
            return None
        affordable = patient or ledger.credit >= ledger.price
        if ledger.catalogue is None:
            if not affordable:
                return None
            from .native.program import Catalogue

            ledger.catalogue = Catalogue()
        take, began = cursor.take, perf_counter()
        try:
            if ledger.pauses:
                cursor.take = None
            if found := ledger.catalogue.find(self.problem, cursor, self.widths, self.special):
                self.program, self.build, machine = found
                ledger.entry = 2 * (perf_counter() - began)
                return machine
            if affordable:
                self._compile(ledger.catalogue)
            else:
                self.owed = ledger.price - ledger.credit
            return None
        finally:
            cursor.take = take

    def _compile(self, catalogue: "Catalogue") -> None:
        from .native.refusal import Refusal
        from .solution import take_snapshot

        ledger, cursor = self.ledger, self.cursor
        ledger.credit = 0.0
        try:
            self.build = catalogue.compile(self.problem, cursor, self.widths, self.special)
        except Refusal as refusal:
            if cursor.take is take_snapshot:  # then Python takes each solution
                cursor.take = None
                self._compile(catalogue)
                ledger.pauses = ledger.pauses or self.backend != "python"
            elif self.backend == "native" and not self.started:
                raise NotCompilable(str(refusal)) from None
            else:
                self.backend = "python"
                ledger.price *= 4

    def _recover(self, failure: int) -> None:
        if wider := self.program.wider(failure):
            self.widths = wider
            self.settle()
        else:
            self._retreat()

    def _retreat(self) -> None:
        """Let Python run on, for longer each time."""
        self.settle()
        self.failures += 1
        self.owed = max(self.ledger.entry, -self.gain if self.backend == "auto" else 0) * 2 ** min(self.failures, 30)
        self.gain = 0.0

    def spent(self, seconds: float, nodes: int) -> None:
        """Count a slice that Python ran."""
        if self.backend != "python":
            ledger = self.ledger
            self.owed -= seconds
            ledger.credit += seconds
            if nodes:
                ledger.per_node += (seconds / nodes - ledger.per_node) * (nodes / (nodes + 200) if ledger.per_node else 1)

    def interrupt(self) -> None:
        if machine := self.machine:
            machine.interrupt()

    def show(self) -> None:
        if self.machine:
            began = perf_counter()
            self.machine.show()
            self.gain -= perf_counter() - began

    def settle(self) -> None:
        if self.machine:
            self.machine.close()
            self.machine = None

    def close(self) -> None:
        if self.machine:
            self.machine.close(last=True)
            self.machine = None
        if self.backend != "python":
            self.ledger.last = self.cursor.nodes * self.ledger.per_node

    def peek(self, holder: Any, name: str) -> Any:
        if self.machine and not self.machine.closed:
            return self.machine.peek(holder, name)
        return getattr(holder, name)

    def poke(self, holder: Any, name: str, value: Any) -> None:
        if self.machine and not self.machine.closed:
            self.machine.poke(holder, name, value)
        else:
            setattr(holder, name, value)
