"""A program as machine code that relies on some facts.

It starts as a *draft*, which LLVM makes about seven times faster and which runs about three times slower.
Once that has run for a while, LLVM optimizes the same IR in the background, and the search changes over.

Sifting wins where the processor guesses a loop's branches badly, and loses where it guesses them well.
Nothing in the source tells which, so a build that runs long enough gets a rival without sifting, and the
two take turns on the real search until one has won. All of these give the same results.
"""

import threading

from . import llvm
from .ir import Function, reachable
from .jit import Code
from .layout import Layouts
from .optimize.facts import Facts
from .optimize.folding import specialised
from .optimize.sifting import sift
from .optimize.unrolling import unroll
from .uncollected import uncollected

SECONDS_AN_OP = 2e-4
"""Roughly what LLVM takes to optimize one operation of the IR."""

OPTIMIZE_AFTER = 2.0
"""A draft is optimized when it has run this many times as long as LLVM took to make it."""

RACE_AFTER = 10
"""Likewise, when optimized code gets a rival."""

HEAT, HEATS = 0.003, 6
"""The seconds of one turn, and the turns of each rival."""

_lock = threading.Lock()


class Build:
    """`code` is the best that there is so far.

    Args:
        patience: The seconds that the caller would rather wait for optimized code than get a draft.
    """

    def __init__(self, functions: list[Function], layouts: Layouts, facts: Facts, patience: float) -> None:
        self.functions, self.layouts, self.facts = functions, layouts, facts
        self.rivals: list[Code] = []  # the optimized ones
        self.paces: list[float] = []  # seconds a node, of the rivals in turn
        self.seconds, self.nodes = 0.0, 0  # in optimized code
        self.in_draft = 0.0
        self.sifted, self.contested = self._prepare(sifting=True)
        self.cost = SECONDS_AN_OP * sum(len(block.ops) for part in self.sifted for block in part.blocks())
        self.code = self.first = self._compile(self.sifted, draft=self.cost > patience)
        """The first is kept, since freeing code means waiting until LLVM is idle."""

    def _prepare(self, sifting: bool) -> tuple[list[Function], bool]:
        with uncollected():
            functions = reachable(specialised(self.functions, self.layouts, self.facts))
            sifted = sifting and sift(functions, self.layouts, self.facts)
            for function in functions:
                unroll(function)
        return functions, sifted

    def _compile(self, functions: list[Function], draft: bool = False) -> Code:
        code = Code(llvm.text(functions, self.layouts, self.facts, draft), draft)
        if not draft:
            self.rivals.append(code)
        return code

    def optimize(self, wait: float | None = 0.0) -> bool:
        """Work towards optimized code, and say whether `code` is that."""
        if self.code.is_draft:
            with _lock:
                better = self.rivals[0] if self.rivals else self._compile(self.sifted)
            if better.ready(wait):
                self.code = better
        return not self.code.is_draft

    def next_heat(self) -> tuple[Code, int] | None:
        """Called before each slice. While the race is on: whose turn it is, and for how many nodes."""
        if self.code.is_draft:
            if self.in_draft >= OPTIMIZE_AFTER * self.code.seconds:
                self.optimize()
            return None
        if not self.contested or self.seconds < RACE_AFTER * self.code.seconds:
            return None
        with _lock:
            if len(self.rivals) == 1:
                self._compile(self._prepare(sifting=False)[0])
        if not self.rivals[1].ready(0):
            return None
        return self.rivals[len(self.paces) % 2], 1 + int(HEAT * self.nodes / self.seconds)

    def record(self, seconds: float, nodes: int, heat: Code | None) -> None:
        """Count a slice. One that a solution cut short says nothing of the pace, and comes with no nodes."""
        if self.code.is_draft:
            self.in_draft += seconds
        elif nodes:
            self.seconds += seconds
            self.nodes += nodes
            if self.contested and heat is self.rivals[len(self.paces) % len(self.rivals)]:
                self._judge(seconds / nodes)

    def _judge(self, pace: float) -> None:
        self.paces.append(pace)
        if len(self.paces) >= 2 * HEATS:
            ratios = sorted(plain / sifted for sifted, plain in zip(self.paces[::2], self.paces[1::2]))
            self.code, self.contested = self.rivals[ratios[HEATS // 2] < 1], False
