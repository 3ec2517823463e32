"""Compiling a search, and finding among the programs compiled before one that fits a new state."""

import threading
from contextlib import contextmanager
from collections.abc import Iterator
from importlib.util import find_spec
from time import perf_counter
from typing import Any, NamedTuple

from ..cursor import Cursor
from ..engine import resume
from .build import Build
from .ir import FIRST_OVERFLOW, reachable
from .layout import Layouts
from .live import Root
from .lower import lower
from .optimize.facts import Facts, survey
from .refusal import Refusal
from .runtime.loading import Image, Loader, WrongFact, WrongType
from .runtime.machine import Machine
from .runtime.unloading import Unloader
from .types import MAX_BITS

KEPT = 12
"""The most programs kept for one class, and builds for one program."""

Widths = dict[Any, int]

_lock = threading.RLock()


class Program:
    """The engine and a problem's methods as IR, for one set of types."""

    def __init__(self, problem: Any, cursor: Cursor, widths: Widths) -> None:
        if not find_spec("llvmlite"):
            raise Refusal('the native back end needs llvmlite; install the extra "fast"')
        began = perf_counter()
        self.widths = dict(widths)
        root = Root(problem, cursor, {})
        with _own_found(cursor):
            entry, session = lower(resume, root, self.widths)
        self.places = root.places
        self.overflows = list(session.overflows)
        self.functions = reachable(entry)
        self.layouts = Layouts(self.functions, session.inference.shared(Root), session.escaping)
        self.loader, self.unloader = Loader(self.layouts), Unloader(self.layouts)
        self.builds: list[Build] = []
        self.seconds = perf_counter() - began

    def load(self, problem: Any, cursor: Cursor, facts: Facts) -> tuple[Image, list[Any]]:
        root = Root(problem, cursor, self.places)
        with _own_found(cursor):
            return self.loader.load(root, facts), cursor.found

    def build(self, problem: Any, cursor: Cursor, special: bool) -> Build:
        image = self.load(problem, cursor, Facts())[0]
        facts = survey(self.layouts, image.addresses, self.places, special)
        image.release()
        self.builds = [Build(self.functions, self.layouts, facts), *self.builds[: KEPT - 1]]
        return self.builds[0]

    def wider(self, code: int) -> Widths | None:
        """The widths that avoid the failure with this code, if it was an overflow that more bits can mend."""
        if code < FIRST_OVERFLOW:
            return None
        site, bits = self.overflows[code - FIRST_OVERFLOW]
        return {**self.widths, site: 2 * bits} if bits < MAX_BITS else None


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

    def find(self, problem: Any, cursor: Cursor, widths: Widths, special: bool) -> Fit | None:
        """A build that fits, with the state loaded if its code is ready."""
        for program in self.programs:
            if any(program.widths.get(site, 0) < bits for site, bits in widths.items()):
                continue
            try:
                for build in sorted(program.builds, key=lambda build: not build.facts.special):
                    if special and not build.facts.special:
                        break
                    try:
                        image, found = program.load(problem, cursor, build.facts)
                    except WrongFact:
                        continue
                    if build.code.ready(0):
                        return Fit(program, build, Machine(build.code.entry, image, program.unloader, cursor, found))
                    image.release()
                    return Fit(program, build, None)
            except WrongType:
                continue
        return None

    def compile(self, problem: Any, cursor: Cursor, widths: Widths, special: bool) -> Build:
        """Start a build that fits."""
        with _lock:
            if found := self.find(problem, cursor, widths, special):  # another thread was first
                if found.machine:
                    found.machine.close()
                return found.build
            for program in self.programs:
                if all(program.widths.get(site, 0) >= bits for site, bits in widths.items()):
                    self.varies = True
                    try:
                        return program.build(problem, cursor, special)
                    except WrongType:
                        pass
            program = analyse(problem, cursor, widths)
            build = program.build(problem, cursor, special or not self.varies)
            self.programs = [*self.programs[1 - KEPT :], program]
            return build


def analyse(problem: Any, cursor: Cursor, widths: Widths) -> Program:
    """Everything short of LLVM. If this does not refuse, the problem compiles."""
    with _lock:
        program = Program(problem, cursor, widths)
    try:
        program.load(problem, cursor, Facts())[0].release()
    except WrongType:
        raise Refusal("the state holds a value that machine code cannot, such as NaN") from None
    return program


@contextmanager
def _own_found(cursor: Cursor) -> Iterator[None]:
    """The solutions collected so far stay in Python."""
    found, cursor.found = cursor.found, []
    try:
        yield
    finally:
        cursor.found = found
