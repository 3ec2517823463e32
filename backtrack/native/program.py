"""Compiling a search, and finding among the programs compiled before one that fits a new state."""

import threading
import time
from collections.abc import Generator, Iterator
from importlib.util import find_spec
from typing import Any, NamedTuple

from ..cursor import Cursor
from ..engine import resume
from .build import Build
from .errand import Errand
from .ir import FIRST_OVERFLOW, Function, reachable
from .layout import Layouts
from .live import Place, Root
from .lower import lowered
from .lower.builder import Session
from .optimize.facts import Facts, survey
from .refusal import Refusal
from .runtime.encoders import WrongType
from .runtime.loading import Image, Loader, WrongFact
from .runtime.machine import Machine
from .runtime.unloading import Unloader
from .types import MAX_BITS
from .uncollected import uncollected

KEPT = 12
"""The most programs kept for one class, and special builds for one program."""

STEP = 0.02
"""The seconds of lowering between two turns of the search, its limits and Ctrl-C."""

Widths = dict[Any, int]

_lock = threading.RLock()


class Request(NamedTuple):
    """A search that wants machine code."""

    problem: Any
    cursor: Cursor
    widths: Widths
    seconds: float = float("inf")  # that one pass over its state may take; past that, `TooLarge` is raised
    patience: float = 0.0  # see `Build`

    def root(self, places: dict[str, Place]) -> Root:
        return Root(self.problem, self.cursor, places, self.seconds)


class Program:
    """The engine and a problem's methods as IR, for one set of types."""

    def __init__(self, entry: Function, session: Session) -> None:
        self.widths = session.widths
        self.places = session.root.places
        self.overflows = list(session.overflows)
        self.functions = reachable(entry)
        self.layouts = Layouts(self.functions, session.inference.shared(Root), session.escaping)
        self.loader, self.unloader = Loader(self.layouts, self.places), Unloader(self.layouts)
        self.builds: list[Build] = []

    def load(self, request: Request, facts: Facts) -> tuple[Image, list[Any]]:
        with _OwnFound(request.cursor):
            return self.loader.load(request.root(self.places), facts), request.cursor.found

    def build(self, request: Request, special: bool) -> Build | None:
        """Start another build, unless the state has other types. A draft would not beat a general one."""
        facts = self.survey(request, special)
        return self.build_on(facts, float("inf") if special else request.patience) if facts else None

    def survey(self, request: Request, special: bool) -> Facts | None:
        try:
            image = self.load(request, Facts())[0]
        except WrongType:
            return None
        facts = survey(self.layouts, image.addresses, self.places, special)
        image.release()
        return facts

    def build_on(self, facts: Facts, patience: float) -> Build:
        with _lock:
            build = Build(self.functions, self.layouts, facts, patience)
            general = [old for old in self.builds if not old.facts.special]
            self.builds = [build, *general[:KEPT], *[old for old in self.builds if old.facts.special][:KEPT]]
        return build

    def covers(self, widths: Widths) -> bool:
        return all(self.widths.get(site, 0) >= bits for site, bits in widths.items())

    def wider(self, code: int) -> Widths | None:
        """The widths that avoid the failure with this code, if it was an overflow that more bits can mend."""
        if code < FIRST_OVERFLOW:
            return None
        site, bits = self.overflows[code - FIRST_OVERFLOW]
        return {**self.widths, site: 2 * bits} if bits < MAX_BITS else None


def analyse(request: Request, special: bool = False) -> Generator[None, None, tuple[Program, Facts]]:
    """All that can refuse a problem, in steps between which the search may go on."""
    if not find_spec("llvmlite"):
        raise Refusal('the native back end needs llvmlite; install the extra "fast"')
    for pauses in True, False:  # if the state has outgrown its types meanwhile, once more in one go
        session = Session(request.root({}), dict(request.widths))
        if pauses:
            entry = yield from _lower_in_steps(session, request.cursor)
        else:
            with _lock, _OwnFound(request.cursor):
                entry = lowered(resume, session)
        program = Program(entry, session)
        if facts := program.survey(request, special):
            return program, facts
    raise Refusal("the state holds a value that machine code cannot, such as NaN")


def _lower_in_steps(session: Session, cursor: Cursor) -> Generator[None, None, Function]:
    errand = Errand(lambda: lowered(resume, session))
    session.breathe = errand.breathe
    try:
        done = False
        while not done:
            with _lock, _OwnFound(cursor):
                done = errand.run(STEP)
            yield
    finally:
        errand.drop()
    entry: Function = errand.result
    return entry


class Fit(NamedTuple):
    program: Program
    build: Build
    machine: Machine | None  # with the state loaded, unless the code is not ready yet


class Catalogue:
    """The programs of one class.

    The first build relies on everything about its instance, which is fastest for one long search. Once
    another instance comes, builds are general, and only a search that runs long gets one of its own.
    """

    def __init__(self) -> None:
        self.programs: list[Program] = []
        self.varies = False
        self.busy = 0, -1.0  # the thread that is compiling, and when it last did

    def find(self, request: Request, special: bool) -> Fit | None:
        """A build that fits. The general ones come first, as they rarely waste a try; unless `special`."""
        for program in self.programs:
            builds = sorted(program.builds, key=lambda build: build.facts.special != special)
            try:
                for build in builds if program.covers(request.widths) else ():
                    try:
                        image, found = program.load(request, build.facts)
                    except WrongFact:
                        continue
                    if build.code.ready(0):
                        machine = Machine(build.code.entry, image, program.unloader, request.cursor, found)
                        return Fit(program, build, machine)
                    image.release()
                    return Fit(program, build, None)
            except WrongType:
                continue
        return None

    def compile(self, request: Request) -> Iterator[None]:
        """Start a build that fits, in steps. While another thread is at it, only wait a moment."""
        me = threading.get_ident()
        if self.busy[0] != me and time.monotonic() < self.busy[1] + 1:
            time.sleep(0.005)
            return
        try:
            self.busy = me, time.monotonic()
            for program in self.programs:
                if program.covers(request.widths):
                    self.varies = True
                    if program.build(request, special=False):
                        return
            steps = analyse(request, special=not self.varies)
            try:
                while True:
                    yield next(steps)
                    self.busy = me, time.monotonic()
            except StopIteration as end:
                program, facts = end.value
            program.build_on(facts, request.patience)
            self.programs = [*self.programs[1 - KEPT :], program]
        finally:
            self.busy = 0, -1.0


class _OwnFound(uncollected):
    """Around a pass over the state. The solutions collected so far stay in Python."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor, self.found = cursor, cursor.found

    def __enter__(self) -> None:
        super().__enter__()
        self.cursor.found = []

    def __exit__(self, *error: object) -> None:
        self.cursor.found = self.found
        super().__exit__()
