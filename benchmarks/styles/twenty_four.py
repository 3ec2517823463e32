"""The 24 game: combine two cards at a time until one is left. Counts: the same game in exact fractions."""

import itertools
import math
import operator

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class TwentyFour:
    TARGET = 24

    def __init__(self, *cards):
        self.hand = list(cards)
        self.earlier_hands = []

    def candidates(self):
        moves = []
        for (i, a), (j, b) in itertools.permutations(enumerate(self.hand), 2):
            for symbol, operation in OPERATIONS.items():
                try:
                    result = operation(a, b)
                except ZeroDivisionError:
                    continue
                moves.append((symbol, i, j, result))
        return moves

    def apply(self, move):
        _, *used, result = move
        self.earlier_hands.append(self.hand)
        self.hand = [card for k, card in enumerate(self.hand) if k not in used] + [result]

    def undo(self, move):
        self.hand = self.earlier_hands.pop()

    def is_complete(self):
        return len(self.hand) == 1 and math.isclose(self.hand[0], self.TARGET, abs_tol=1e-9)


def make():
    return TwentyFour(2, 3, 3, 7, 8)


def small():
    return TwentyFour(1, 3, 4, 8)


COUNT = 2854
SMALL_COUNT = 33
