"""A program as machine code that relies on some facts.

Sifting wins where the processor guesses a loop's branches badly, and loses where it guesses them well.
Nothing in the source tells which, so a build that runs long enough gets a rival without sifting, and the
two take turns on the real search until one has won. Both give the same results.
"""

from . import llvm
from .ir import Function, reachable
from .jit import Code
from .layout import Layouts
from .optimize.facts import Facts
from .optimize.folding import specialised
from .optimize.sifting import sift
from .optimize.unrolling import unroll

RACE_AFTER = 10
"""A build gets a rival when it has run this many times as long as LLVM took to make it."""

HEAT, HEATS = 0.003, 6
"""The seconds of one turn, and the turns of each rival."""


class Build:
    def __init__(self, functions: list[Function], layouts: Layouts, facts: Facts) -> None:
        self.functions, self.layouts, self.facts = functions, layouts, facts
        self.code, self.contested = self._compile(sifting=True)
        self.rivals = [self.code]
        self.paces: list[float] = []  # seconds a node, of the rivals in turn
        self.seconds, self.nodes = 0.0, 0

    def _compile(self, sifting: bool) -> tuple[Code, bool]:
        functions = reachable(specialised(self.functions, self.layouts, self.facts))
        sifted = sifting and sift(functions, self.layouts, self.facts)
        for function in functions:
            unroll(function)
        return Code(llvm.text(functions, self.layouts, self.facts)), sifted

    def next_heat(self) -> tuple[Code, int] | None:
        """While the race is on: whose turn it is, and for how many nodes."""
        if not self.contested or self.seconds < RACE_AFTER * self.code.seconds:
            return None
        if len(self.rivals) == 1:
            self.rivals.append(self._compile(sifting=False)[0])
        if not self.rivals[1].ready(0):
            return None
        return self.rivals[len(self.paces) % 2], 1 + int(HEAT * self.nodes / self.seconds)

    def record(self, seconds: float, nodes: int, heat: Code | None) -> None:
        self.seconds += seconds
        self.nodes += nodes
        if self.contested and nodes and heat is self.rivals[len(self.paces) % len(self.rivals)]:
            self.paces.append(seconds / nodes)
            if len(self.paces) >= 2 * HEATS:
                ratios = sorted(plain / sifted for sifted, plain in zip(self.paces[::2], self.paces[1::2]))
                self.code, self.contested = self.rivals[ratios[HEATS // 2] < 1], False
