"""Random problem classes. A class follows from a few seeds, one for each statement, so it can be shrunk."""

import linecache
import re
import sys
from importlib.util import find_spec
from itertools import count
from random import Random
from types import ModuleType

from grammar import FORMS, fill, statement

GENERAL = """
import bisect, copy, heapq, math, operator
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache, partial, reduce
from itertools import accumulate, chain, combinations, groupby, islice, pairwise, permutations, product
from itertools import takewhile, tee
from typing import NamedTuple

LIMIT, PRIMES, WORDS = 5, [2, 3, 5, 7], ("b", "ab", "", "7")
Way = IntEnum("Way", "UP LEFT DOWN", start=0)

class Point(NamedTuple):
    x: int
    y: int = 0
    def size(self): return abs(self.x) + abs(self.y)

class Link(NamedTuple):
    value: int
    rest: "Link | None"

def length(link): return link.value + length(link.rest) if link else 0

@dataclass
class Node:
    value: int
    items: list
    parent: "Node | None" = None
    @property
    def total(self): return self.value + len(self.items)
    def depth(self): return 1 + self.parent.depth() if self.parent else 0

def triangle(n): return n and n + triangle(n - 1)
def kind(x): return 0 if isinstance(x, bool) else 1 if isinstance(x, int) else 2

@cache
def cached_fib(n): return n if n < 2 else cached_fib(n - 1) + cached_fib(n - 2)

def shape(row):
    match row:
        case (): return 0
        case (0, x) | (x,): return x
        case (x, *rest) if x > 1: return len(rest)
    return -1

def differences(items):
    items = iter(items)
    last = next(items, 0)
    for item in items:
        yield item - last
        last = item

class Puzzle:
    def __init__(self, n, rng):
        def some(least=0): return [rng.randint(-3, 12) for _ in range(rng.randint(least, 5))]
        Puzzle.shared = 1
        self.n, self.path, self.way, self.link = n, [], Way.LEFT, None
        self.a, self.b, self.mask, self.x = rng.randint(-5, 5), 2, rng.choice([5, 2**70]), rng.random()
        self.flag, self.maybe, self.mixed, self.text = False, None, 1, rng.choice(["", "abc", "né"])
        self.xs, self.ys, self.grid, self.row = some(2), some(), [some(2), some(2)], tuple(some())
        self.alias = rng.choice([self.xs, self.grid[0], some()])
        self.node, self.at, self.pairs = Node(1, some(), Node(2, [])), (1, 2), list(zip(some(), some()))
        self.seen, self.other, self.frozen = set(some()), set(some()), frozenset(some())
        self.cells, self.table, self.names = set(self.pairs), dict(zip(some(2), some(2))), {"a": 1}
        self.groups, self.tally, self.queue = defaultdict(list), Counter(some()), deque(some(2))
        self.data, self.scale = bytearray(b"xyz"), lambda v: v * n
        self.cached = lru_cache(rng.choice([None, 3]))(self.bump)
        NOTES
    def bump(self, v):
        self.b = (self.b + v) % 11
        return self.b
    def walk(self, n):
        if n > 0:
            yield from self.walk(n - 1)
            yield self.bump(n)
            yield from (v + 1 for v in self.walk(n - 2))
    def steps(self, v):
        for step in (1, -2, 3):
            if (v + step) % 4 == 0: return
            yield v + step
    def trim(self):
        for items in self.xs, self.ys, self.alias, self.node.items, *self.grid: del items[8:]
        del self.pairs[5:]
        if length(self.link) % 7 == 6: self.link = None
    def candidates(self):
        k = len(self.path)
        if k >= 4: return []
        STATEMENTS
        return CANDIDATES
    def apply(self, move):
        k = NUMBER % 17
        self.path.append(k)
        STATEMENTS
    def undo(self, move):
        k = self.path.pop()
        STATEMENTS
        self.trim()
    def is_complete(self):
        k = sum(self.path)
        STATEMENTS
        return len(self.path) >= 3 and k % 3 != 1
    def objective(self): return sum(self.path) - self.a
    SNAPSHOT
"""

MOVES = {
    "[*islice($each, 3), 1]": "move",
    "range(1 + $int % 3)": "move",
    "(v for v in (0, 1, 2, 5) if v < 2 or $bool@v)": "move",
    "$pairs[:2] + [(k, 2)]": "(move[0] - move[1])",
    "[None, $int, (k, 1)]": "(move[0] if isinstance(move, tuple) else move or 0)",
    "$str[:2] + 'q'": "ord(move)",
    "[[k], $list[:3]]": "sum(move)",
    "[Node(v, []) for v in range(3)]": "move.value",
    "{k, 9, $int % 20}": "move",
}
SNAPSHOTS = ["self.path", "self.grid, self.a", "self.text, self.table", "self.seen", "tuple(self.xs), self.x"]

TEXTBOOK = """
IMPORT
class Puzzle:
    def __init__(self, n, rng):
        def flags(size, share): return ROW([CELL(rng.random() < share) for _ in range(size)])
        self.n, self.row, self.last, self.total, self.path = n, 0, 0, 0, []
        self.used, self.up, self.down = flags(n, 0.1), flags(2 * n - SHORT, 0.1), flags(2 * n - 1, 0.1)
        self.edge = [flags(n, 0.7) for _ in range(n)]
        self.taken = [flags(n, 0.2) for _ in range(n)]
        self.near = [rng.sample(range(n), rng.randint(0, min(n, 9))) for _ in range(n)]
        self.weight, self.color = [rng.randint(-2, 9) for _ in range(n)], [-1] * n
        self.mask = rng.getrandbits(n) & rng.getrandbits(n)
    def allowed(self, r, c):
        for v in range(INNER):
            if CLASH: return False
        return True
    def candidates(self):
        r, n = self.row, self.n
        if r >= n: return []
        LOOP
    def apply(self, c):
        r, n = self.row, self.n
        self.path.append(self.last)
        APPLY
        self.row, self.last = r + 1, c
    def undo(self, c):
        self.row -= 1
        r, n, self.last = self.row, self.n, self.path.pop()
        UNDO
    def is_complete(self): return self.row == min(self.n, DEPTH)
    def objective(self): return self.total + self.last
"""

TESTS = """
not self.used[c] ¦ not self.used[c] ¦ not self.up[r + c] ¦ not self.down[r - c + n - 1] ¦ not self.down[r - c]
not self.down[c - r + self.n - 1] ¦ not (self.used[c] or self.up[c + r]) ¦ self.used[c] == 0
not self.up[2 * c]
self.edge[self.last][c] ¦ self.edge[c][r] ¦ not self.taken[r][c] ¦ not self.taken[c // 3][c % 3]
c != self.last
(r == 0 or self.edge[self.last][c]) ¦ (c == 0 or not self.used[c - 1]) ¦ (c + 1 < n and self.edge[r][c + 1])
not self.used[c - 1] ¦ (self.used[c] or not self.used[c + 1]) ¦ not self.used[n - 1 - c]
abs(c - self.last) > 1
self.total + self.weight[c] <= 14 ¦ self.weight[c] % 3 ¦ 12 // self.weight[c] ¦ self.color[c] < 0
c not in self.path
not self.mask >> c & 1 ¦ not self.mask & (1 << c) ¦ self.allowed(r, c) ¦ self.allowed(r, c)
not self.up[self.weight[c]]
all(self.color[v] != c for v in self.near[r]) ¦ not any(self.edge[c][v] and self.used[v] for v in range(r))
sum(self.taken[c]) < n // 3 + 1 ¦ sum(1 for v in range(n) if self.edge[c][v] and not self.used[v]) > 1
not all(self.taken[v][c] for v in range(n)) ¦ self.used[c] is not True ¦ self.weight[c] * 2**61 < 2**63
"""
ROWS = ["list"] * 8 + ["bytearray", "numpy.array" if find_spec("numpy") else "list"]
CLASHES = ["self.color[v] == c", "self.edge[r][v] and self.color[v] == c", "abs(self.color[v] - c) == r - v"]
RANGES = ["range(n)"] * 5 + ["range(self.n)", "range(1, n)", "range(self.last, n)", "range(n - 1, -1, -1)"]
RANGES += [
    "range(0, n, 2)",
    "range(-1, n - 1)",
    "self.near[self.last]",
    "range(len(self.used))",
    "range(min(n, 9))",
]
LOOPS = [
    "return [c for c in RANGE if TEST]",
    "return [c for c in RANGE if TEST]",
    "return (c for c in RANGE if TEST)",
    "return [c for c, used in enumerate(self.used) if not used and TEST]",
    "moves = []\nfor c in RANGE:\n    if TEST:\n        moves.append(c)\nreturn moves",
    "moves = []\nfor c in RANGE:\n    if not (TEST):\n        continue\n    moves.append(c)\nreturn moves",
    "moves = []\nfor c in RANGE:\n    if TEST: moves.append(c)\n    elif c > r + 9: break\nreturn moves",
    "for c in RANGE:\n    if TEST:\n        yield c",
]
CHANGES = [
    ("self.used[c] = CELL(True)", "self.used[c] = CELL(False)"),
    (
        "self.up[r + c] = self.down[r - c + n - 1] = CELL(1)",
        "self.up[r + c] = self.down[r - c + n - 1] = CELL(0)",
    ),
    ("self.taken[c // 3][r] = CELL(True)", "self.taken[c // 3][r] = CELL(False)"),
    ("self.total += self.weight[c]", "self.total -= self.weight[c]"),
    ("self.color[r] = c", "self.color[r] = -1"),
    ("self.mask ^= 1 << c % n", "self.mask ^= 1 << c % n"),
]


def _put(text, name, lines):
    """Replace the first line that holds only this name, keeping its indentation."""
    return re.sub(
        rf"^( *){name}$",
        lambda m: "\n".join(m[1] + line for line in lines or ["pass"]),
        text,
        count=1,
        flags=re.M,
    )


def general(seed, pieces):
    """A class whose four methods hold one random statement for each piece."""
    rng = Random(seed)
    methods = [[], [], [], []]
    for piece in pieces:
        own = Random(f"{seed} {piece}")
        own.choice(methods).extend(statement(own))
    text = GENERAL
    for lines in methods:
        text = _put(text, "STATEMENTS", lines)
    moves = rng.choice(list(MOVES))
    text = text.replace("CANDIDATES", fill(moves, rng, 1)).replace("NUMBER", MOVES[moves])
    text = _put(text, "SNAPSHOT", [f"def snapshot(self): return {rng.choice(SNAPSHOTS)}"] * rng.randint(0, 1))
    return _put(text, "NOTES", [f"self.notes_{kind} = []" for kind in FORMS])


def textbook(seed, pieces):
    """A class that filters a range by flags in lists and matrices, with one test for each piece."""
    rng = Random(seed)
    tests = [Random(f"{seed} {piece}").choice(re.split(r" ¦ |\n", TESTS.strip())) for piece in pieces[:4]]
    loop = (
        rng.choice(LOOPS).replace("RANGE", rng.choice(RANGES)).replace("TEST", " and ".join(tests) or "True")
    )
    changes = [change for change in CHANGES if rng.random() < 0.7]
    text = _put(TEXTBOOK, "LOOP", loop.split("\n"))
    text = _put(_put(text, "APPLY", [do for do, _ in changes]), "UNDO", [undo for _, undo in changes])
    cell, row = rng.choice([bool, bool, int]), rng.choice(ROWS)
    text = text.replace("IMPORT", "import numpy" * ("numpy" in row)).replace("ROW", row)
    text = re.sub(r"CELL\((True|False|0|1)\)", lambda m: str(cell(m[1] in ("True", "1"))), text)
    words = {
        "CELL": [cell.__name__],
        "SHORT": "11112",
        "DEPTH": "3469",
        "CLASH": CLASHES,
        "INNER": ["r", "self.n"],
    }
    return re.sub("|".join(words), lambda m: rng.choice(words[m[0]]), text)


def guarded(text, number):
    """The source with this line's errors caught, if it is a simple statement."""
    lines = text.split("\n")
    indent, line = re.fullmatch(r"( *)(.*)", lines[number - 1]).groups()
    if line.endswith(":") or line.startswith(("return", "def", "if", "for")):
        return text
    caught = "except (LookupError, ValueError, ArithmeticError, AssertionError): self.a = (self.a + 1) % 9"
    lines[number - 1 : number] = [f"{indent}try: {line}", indent + caught]
    return "\n".join(lines)


_numbers = count()


def load(text):
    """The source as a fresh module."""
    module = sys.modules["random_class"] = ModuleType("random_class")
    module.__file__ = f"<random class {next(_numbers)}>"
    linecache.cache[module.__file__] = len(text), None, text.splitlines(keepends=True), module.__file__
    exec(compile(text, module.__file__, "exec"), vars(module))
    return module
