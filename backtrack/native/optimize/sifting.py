"""Loops in which most turns do nothing are made to visit only the others.

    for c in range(n):                          for each stretch of 16 values of c:
        if not used[c] and fits(c):                 hits = ~used[c : c + 16] & fits(c, c + 1, ...)
            moves.append(c)                         for each set bit of hits: moves.append(...)

Which turns do nothing is worked out for a whole stretch without branches, by `lanes`. That spares the
processor the guesses that it gets wrong, which is where a search in C spends most of its time.
"""

from typing import Any

from ..ir import Atom, Block, Function, Op
from ..layout import Layouts
from .facts import Facts
from .lanes import Edge, Lanes, Ramp, TooWide, Unsuited
from .loops import Graph, phi_argument, written
from .shadows import Shadows
from .unrolling import MAX_TURNS

MAX_WIDTH, USUAL_WIDTH = 32, 8
MAX_BLOCKS = 200
"""A loop with more blocks than this does too much in each turn to gain."""

_IDLE = {"add", "add nsw", "sub", "sub nsw", "icmp", "xor", "select", "zext", "root"}


def sift(functions: list[Function], layouts: Layouts, facts: Facts) -> bool:
    """Whether any loop was changed."""
    shadows, changed = Shadows(functions, layouts, facts), False
    for function in functions:
        graph = Graph(function)
        for header in list(graph.loops):
            loop = _Counted.at(graph, header)
            if loop and (lanes := loop.best_lanes(shadows)):
                loop.rewrite(lanes)
                shadows.kept |= lanes.used
                graph, changed = Graph(function), True
    shadows.install()
    return changed


class _Counted:
    """A loop `while index < stop: ...; index += 1`."""

    def __init__(self, graph: Graph, header: Block, test: Op, index: Op, entry: Block) -> None:
        self.graph, self.header, self.test, self.index, self.entry = graph, header, test, index, entry
        self.body = graph.loops[header]
        self.first, self.exit = header.targets
        self.chunk = Block()  # the head of the new outer loop
        self.start = Op("phi", "i64", [phi_argument(index, entry)], [entry])
        self.turns = graph.turns(header)
        self.region: list[Block] = []  # the blocks that are evaluated in lanes
        self.count: Atom = 0
        self.all: Atom = 0

    @staticmethod
    def at(graph: Graph, header: Block) -> "_Counted | None":
        if not (counter := graph.counter(header)) or len(body := graph.loops[header]) > MAX_BLOCKS:
            return None
        test, index, entry = counter
        loop = _Counted(graph, header, test, index, entry)
        after = loop.reach([loop.exit])
        leaks = any(index in atoms or test in atoms for block, atoms in _uses(graph) if block in after)
        leaks |= any(index in op.args for op in header.ops if op is not test)
        plain = all(op.name in _IDLE or op.name == "load" for block in body for op in block.ops)
        has_exits = any(target not in body for block in body - {header} for target in block.targets)
        return None if leaks or plain and not has_exits else loop  # LLVM does well with plain sums

    def reach(self, starts: list[Block], avoiding: Block | None = None) -> set[Block]:
        """The blocks that these lead to before the next turn."""
        found, waiting = set(), list(starts)
        while waiting:
            block = waiting.pop()
            if block not in found and block is not self.header and block is not avoiding:
                found.add(block)
                waiting += block.targets
        return found

    def is_idle(self, edge: Edge) -> bool:
        """Whether this edge leads to the next turn with nothing done."""
        values: dict[Any, Any] = {}
        source, block = edge
        for _ in self.body:
            arriving = [phi_argument(phi, source) for phi in block.phis]
            arriving = [values.get(atom, atom) if isinstance(atom, Op) else atom for atom in arriving]
            if block is self.header:
                return all(new is phi or phi is self.index for phi, new in zip(block.phis, arriving))
            if (
                block not in self.body
                or len(block.targets) != 1
                or any(op.name not in _IDLE for op in block.ops)
            ):
                return False
            values.update(zip(block.phis, arriving))
            source, block = block, block.targets[0]
        return False

    def skips(self, block: Block) -> bool:
        """Whether the block ends in a test that can end the turn."""
        return block.condition is not None and any(self.is_idle((block, target)) for target in block.targets)

    # Finding what can be done in lanes

    def best_lanes(self, shadows: Shadows) -> Lanes | None:
        places = written(op for block in self.body for op in block.ops)
        turns = self.turns
        if places is None or self.header.hint or turns is not None and turns < 3:
            return None
        barred: set[Block] = set()
        width, fitted = 4, False
        while True:
            try:
                lanes = self.try_lanes(shadows, places, barred, width)
            except Unsuited as unsuited:
                if not unsuited.args or unsuited.args[0] is self.first:
                    return None
                barred.add(unsuited.args[0])
                continue
            except TooWide:
                width //= 2
                continue
            if not lanes.varies or not any(map(self.is_idle, lanes.edges)):
                return None
            if 0 < (turns or 0) <= MAX_TURNS and any(
                self.skips(block) and not any(op.name == "store" for op in block.ops) for block in barred
            ):
                return None  # half a filter is slower than an unrolled one
            if fitted:
                return lanes
            of_words = any(op.leaf.endswith("i64>") for block in self.reach([self.chunk]) for op in block.ops)
            usual = USUAL_WIDTH if of_words else MAX_WIDTH
            most = turns or min(lanes.lengths, default=usual)
            fitting = (w for w in (4, 8, 16, 24, MAX_WIDTH) if w >= most)
            width, fitted = next(fitting, min(2 * usual, MAX_WIDTH)), True

    def try_lanes(self, shadows: Shadows, places: set[Any], barred: set[Block], width: int) -> Lanes:
        graph = self.graph
        inside = {self.header}
        for block in graph.sorted(self.body - barred - inside):
            entered = [s for s in graph.sources[block] if s not in graph.loops.get(block, ())]
            if not all(self.is_idle((s, block)) for s in entered if s in inside):
                inside |= graph.loops.get(block, {block})
        self.region = graph.sorted(inside - {self.header})
        lanes = Lanes(graph, shadows, self.body, places, width)
        lanes.block = self.chunk = Block()
        for op in self.header.ops:
            if op is not self.test:
                lanes.values[op] = lanes.operation(op, [lanes.value(arg) for arg in op.args])
        stop = lanes.value(self.test.args[1])
        if lanes.block is not self.chunk:
            raise Unsuited
        self.count = lanes.op("sub", "i64", stop, self.start)
        self.empty = Block()
        lanes.fork(lanes.test("slt", self.start, stop), self.empty)
        used = lanes.intrinsic("umin", self.count, width)
        lanes.last = lanes.op("sub", "i64", used, 1)
        self.all = lanes.certain = lanes.op("sub", "i64", lanes.op("shl", "i64", 1, used), 1)
        lanes.values[self.index] = Ramp(self.start, 1)
        lanes.edges[self.header, self.first] = self.all
        lanes.run(self.region)
        return lanes

    # Changing the loop

    def rewrite(self, lanes: Lanes) -> None:
        header, chunk, index = self.header, self.chunk, self.index
        busy = {edge: bits for edge, bits in lanes.edges.items() if not self.is_idle(edge)}
        collecting = self.collecting(list(busy))
        shortcut = None if collecting else self.shortcut(list(busy))
        hits: Atom = 0
        for bits in busy.values():
            hits = lanes.word("or", hits, bits)
        if collecting:
            collector, _, _, code = collecting.args
            lanes.op("collect", "", collector, hits, self.start, code, detail=collecting.detail)
            hits = 0
        for layout in lanes.buffers:
            layout.overread = True
        found, onward, again = Block(), Block(), Block()
        latches = [source for source in self.graph.sources[header] if source in self.body]
        ways = [lanes.block, lanes.bail, self.empty]
        if not any(lanes.bail in block.targets for block in self.reach([chunk])):
            ways.remove(lanes.bail)
        for block in ways:
            block.targets = [header]

        self.entry.targets = [chunk if target is header else target for target in self.entry.targets]
        header.phis.remove(index)
        chunk.phis = [self.start]
        for phi in header.phis:
            outer = Op("phi", phi.leaf, [phi_argument(phi, self.entry), phi], [self.entry, again])
            chunk.phis.append(outer)
            phi.args = [phi_argument(phi, latch) for latch in latches] + [outer] * len(ways)
            phi.detail = latches + ways
        left, exact = Op("phi", "i64", [], latches + ways), Op("phi", "i1", [], latches + ways)
        header.phis += [left, exact]

        lanes.block = header
        header.ops.remove(self.test)
        header.condition, header.targets = lanes.test("ne", left, 0), [found, onward]

        lanes.block = found
        lane = lanes.intrinsic("cttz", left, 1, leaves=["i64", "i1"])
        index.name, index.args, index.detail = "add nsw", [self.start, lane], None
        found.ops.append(index)
        rest = lanes.op("and", "i64", left, lanes.op("sub", "i64", left, 1))
        firsts = {lanes.bail: self.all, self.empty: 0}
        left.args = [*[rest] * len(latches), *(firsts.get(block, hits) for block in ways)]
        exact.args = [*[exact] * len(latches), *(int(block is not lanes.bail) for block in ways)]
        found.targets = [self.first]
        if shortcut:
            found.condition = lanes.intrinsic("expect", exact, 1, leaves=["i1", "i1"])
            found.targets = [shortcut, self.first]

        lanes.block = onward
        more = lanes.op(
            "and",
            "i1",
            lanes.test("sgt", self.count, lanes.width),
            lanes.test("slt", self.start, self.test.args[1]),
        )
        onward.condition, onward.targets = more, [again, self.exit]
        lanes.block, again.targets = again, [chunk]
        self.start.args.append(lanes.op("add nsw", "i64", self.start, lanes.width))
        self.start.detail.append(again)
        for old, new in (self.first, found), (self.exit, onward):
            for phi in old.phis:
                phi.detail = [new if source is header else source for source in phi.detail]

    def collecting(self, busy: list[Edge]) -> Op | None:
        """The operation, if all that the loop does is to collect its counter."""
        targets = {target for _, target in busy}
        if len(targets) != 1 or (hit := targets.pop()).phis or len(hit.targets) != 1:
            return None
        work = [op for op in hit.ops if op.name not in _IDLE]
        if [op.name for op in work] != ["collect"] or work[0].args[1:3] != [1, self.index]:
            return None
        is_outside = all(work[0].args[0] not in block.phis + block.ops for block in self.body)
        return work[0] if is_outside and self.is_idle((hit, hit.targets[0])) else None

    def shortcut(self, busy: list[Edge]) -> Block | None:
        """A way to the loop's work that leaves out the tests, for lanes that are known to pass them."""
        targets = {target for _, target in busy}
        if len(targets) != 1 or (hit := targets.pop()).phis or hit in self.graph.loops or hit is self.first:
            return None
        region, home = set(self.region), self.graph.home
        others = self.reach([self.first], avoiding=hit) - region
        beyond = self.reach([hit])
        if beyond & region:
            return None
        needed: dict[Op, Op] = {}
        uses = [(block, atoms) for block, atoms in _uses(self.graph) if block in beyond]
        for block, atoms in uses:
            for atom in atoms:
                if isinstance(atom, Op) and home.get(atom) in region:
                    if block in others or atom.name == "row":  # a shadow must know the row of each store
                        return None
                    needed[atom] = Op("phi", atom.leaf, [], [])
        fast = Block()
        copies: dict[Op, Op] = {}

        def copy(atom: Atom) -> Atom:
            if not isinstance(atom, Op) or home.get(atom) not in region:
                return atom
            if atom.name == "phi":
                raise Unsuited
            if atom.name == "position":  # the lanes have shown that it is not negative
                return copy(atom.args[0])
            if atom not in copies:
                copies[atom] = Op(atom.name, atom.leaf, [copy(arg) for arg in atom.args], atom.detail)
                fast.ops.append(copies[atom])
            return copies[atom]

        sources = self.graph.sources[hit]
        try:
            for atom, phi in needed.items():
                phi.args, phi.detail = [copy(atom), *[atom] * len(sources)], [fast, *sources]
        except Unsuited:
            return None
        _replace(self.graph, beyond, needed)
        fast.targets, hit.phis = [hit], list(needed.values())
        return fast


def _uses(graph: Graph) -> list[tuple[Block, list[Any]]]:
    """The atoms used in each block. A phi uses its argument in the block that it comes from."""
    uses = [
        (b, [b.condition, *(b.returns or ()), *(a for op in b.ops for a in op.args)]) for b in graph.order
    ]
    return uses + [
        (s, [a]) for block in graph.order for phi in block.phis for a, s in zip(phi.args, phi.detail)
    ]


def _replace(graph: Graph, blocks: set[Block], new: dict[Op, Op]) -> None:
    def swap(atom: Any) -> Any:
        return new.get(atom, atom) if isinstance(atom, Op) else atom

    for block in graph.order:
        for phi in block.phis:
            phi.args = [
                swap(atom) if source in blocks else atom for atom, source in zip(phi.args, phi.detail)
            ]
        if block in blocks:
            for op in block.ops:
                op.args = list(map(swap, op.args))
            block.condition = swap(block.condition)
            block.returns = block.returns and list(map(swap, block.returns))
