"""Models of a CNF formula by DPLL on frozensets. The formula seats n pigeons in n holes: n! models."""

from collections import Counter
from itertools import chain, combinations


def condition(clauses, literal):
    return frozenset(clause - {-literal} for clause in clauses if literal not in clause)


class Dpll:
    def __init__(self, clauses):
        formula = frozenset(map(frozenset, clauses))
        self.frames = [(formula, {abs(literal) for clause in formula for literal in clause})]

    @property
    def formula(self):
        return self.frames[-1][0]

    @property
    def unassigned(self):
        return self.frames[-1][1]

    def is_dead_end(self):
        return frozenset() in self.formula

    def is_complete(self):
        return not self.unassigned

    def candidates(self):
        if (unit := next((clause for clause in self.formula if len(clause) == 1), None)) is not None:
            return unit
        occurrences = Counter(map(abs, chain.from_iterable(self.formula)))
        variable = occurrences.most_common(1)[0][0] if occurrences else min(self.unassigned)
        return variable, -variable

    def apply(self, literal):
        self.frames.append((condition(self.formula, literal), self.unassigned.difference([abs(literal)])))

    def undo(self, literal):
        self.frames.pop()


def pigeons(n):
    seats = [[pigeon * n + hole + 1 for hole in range(n)] for pigeon in range(n)]
    return Dpll(seats + [(-a, -b) for hole in zip(*seats) for a, b in combinations(hole, 2)])


def make():
    return pigeons(7)


def small():
    return pigeons(4)


COUNT = 5040
SMALL_COUNT = 24
