"""Ways to cut a phrase into palindromes, with cached helpers. Counts: dynamic programming over prefixes."""

import functools


@functools.cache
def is_palindrome(text):
    return len(text) < 2 or (text[0] == text[-1] and is_palindrome(text[1:-1]))


@functools.lru_cache(maxsize=256)
def palindromic_prefixes(text):
    return tuple(filter(is_palindrome, (text[: n + 1] for n in range(len(text)))))


class Cutter:
    def __init__(self, phrase):
        self.phrase = "".join(phrase.lower().split())
        self.pieces = ()

    def _rest(self):
        return self.phrase.removeprefix("".join(self.pieces))

    def candidates(self):
        return reversed(palindromic_prefixes(self._rest()))

    def apply(self, piece):
        self.pieces = (*self.pieces, piece)

    def undo(self, piece):
        self.pieces = self.pieces[:-1]

    def is_complete(self):
        return sum(map(len, self.pieces)) == len(self.phrase)

    def snapshot(self):
        return "|".join(self.pieces)


def make():
    return Cutter("Ällä ääliö öli ällää sees sääs ässä innostunut sonni")


def small():
    return Cutter("Ällä ässä")


COUNT = 149270
SMALL_COUNT = 13
