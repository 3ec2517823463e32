"""Costas arrays on a generic constraint solver made of closures. Counts: OEIS A008404 (n=9, n=5)."""

from operator import ne, sub


def all_different(values):
    seen = set()
    return not any(value in seen or seen.add(value) for value in values)


def distinct_steps(gap):
    def check(xs):
        return all_different(map(sub, xs[gap:], xs))

    return check


def tally():
    calls = 0

    def tick():
        nonlocal calls
        calls += 1
        return calls

    return tick


class Solver:
    def __init__(self, size, domain, constraints):
        self.xs = []
        self.domain = domain
        self.consistent = lambda xs: all(holds(xs) for holds in constraints)
        self.is_full = lambda: len(self.xs) == size
        self.tick = tally()

    def candidates(self):
        def fits(value):
            self.tick()
            return self.consistent(self.xs + [value])

        return filter(fits, self.domain(self.xs))

    def apply(self, value):
        self.xs += [value]

    def undo(self, value):
        self.xs[-1:] = []

    def is_complete(self):
        return self.is_full()


def costas(n):
    def unused(xs):
        return (value for value in range(n) if all(ne(value, x) for x in xs))

    return Solver(n, unused, [distinct_steps(gap) for gap in range(1, n - 1)])


def make():
    return costas(9)


def small():
    return costas(5)


COUNT = 760
SMALL_COUNT = 40
