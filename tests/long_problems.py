"""Problems for the tests of workers and checkpoints. Other processes import this module."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

QUEENS = {6: 4, 7: 40, 8: 92, 9: 352, 10: 724, 11: 2680, 12: 14200, 13: 73712, 14: 365596, 15: 2279184}
"""OEIS A000170."""


class Words:
    """All words of `length` letters: `letters ** length` solutions."""

    def __init__(self, letters, length):
        self.letters, self.length, self.word = letters, length, []

    def candidates(self):
        return range(self.letters)

    def apply(self, letter):
        self.word.append(letter)

    def undo(self, letter):
        self.word.pop()

    def is_complete(self):
        return len(self.word) == self.length


class Slow(Words):
    """Each solution takes a while, and is signed by the process that found it."""

    pause = 0.002

    def is_complete(self):
        if len(self.word) < self.length:
            return False
        time.sleep(self.pause)
        return True

    def snapshot(self):
        return tuple(self.word), os.getpid()


class Lopsided(Slow):
    """All of the tree lies under the last child of the last child of the root."""

    def candidates(self):
        return range(self.letters) if self.word[:2] == [self.letters - 1] * len(self.word[:2]) else []


class Mortal(Slow):
    """Kills the worker that meets its last solution: once, or with no `grave` every time."""

    def __init__(self, letters, length, grave=None):
        super().__init__(letters, length)
        self.caller, self.grave = os.getpid(), grave

    def is_complete(self):
        if self.word == [self.letters - 1] * self.length and os.getpid() != self.caller:
            if self.grave is None or not Path(self.grave).exists():
                if self.grave:
                    Path(self.grave).touch()
                os._exit(1)
        return super().is_complete()


class Complaint(Exception):
    def __init__(self, word, *, loudly):
        super().__init__(f"no {word}")
        self.word, self.loudly = word, loudly


class Failing(Slow):
    def is_complete(self):
        if self.word == [self.letters - 1] * self.length:
            raise Complaint(tuple(self.word), loudly=True)
        return super().is_complete()


class Seating:
    """Set partitions. A move is a table, which an earlier `apply` made and later ones change."""

    def __init__(self, guests):
        self.waiting, self.tables = list(guests), []

    def candidates(self):
        return [*self.tables, None]

    def apply(self, table):
        if table is None:
            self.tables.append([self.waiting.pop()])
        else:
            table.append(self.waiting.pop())

    def undo(self, table):
        self.waiting.append((self.tables.pop() if table is None else table).pop())

    def is_complete(self):
        return not self.waiting

    def snapshot(self):
        return tuple(map(tuple, self.tables))


class Orders:
    """Permutations of some names, offered in the order of a set."""

    def __init__(self, names):
        self.left = set(names)

    def candidates(self):
        return self.left

    def apply(self, name):
        self.left.remove(name)

    def undo(self, name):
        self.left.add(name)

    def is_complete(self):
        return not self.left


class Labels:
    """Gives names distinct numbers. A move is only the number: whose it is hangs on a set's order."""

    def __init__(self, names):
        self.names, self.given, self.turns = set(names), {}, []

    def candidates(self):
        return [number for number in range(len(self.names)) if number not in self.given.values()]

    def apply(self, number):
        self.turns.append(next(name for name in self.names if name not in self.given))
        self.given[self.turns[-1]] = number

    def undo(self, number):
        del self.given[self.turns.pop()]

    def is_complete(self):
        return len(self.given) == len(self.names)

    def snapshot(self):
        return tuple(sorted(self.given.items()))


class StaleQueens:
    """`undo` leaves the column in its slot, and `candidates` keeps a note on the object."""

    def __init__(self, n):
        self.n, self.row, self.columns, self.last = n, 0, [-1] * n, 0

    def candidates(self):
        self.last = row = self.row
        return [
            c for c in range(self.n) if all(abs(c - self.columns[r]) not in (0, row - r) for r in range(row))
        ]

    def apply(self, column):
        self.columns[self.row] = column
        self.row += 1

    def undo(self, column):
        self.row -= 1

    def is_complete(self):
        return self.row == self.n


class Untidy(Words):
    """Leaves float rounding, zero entries and a declared counter behind."""

    scratch = ("calls",)

    def __init__(self, letters, length):
        super().__init__(letters, length)
        self.weight, self.uses, self.calls = 0.1, {}, 0

    def apply(self, letter):
        self.word.append(letter)
        self.weight += 0.1 * letter + 0.7
        self.uses[letter] = self.uses.get(letter, 0) + 1
        self.calls += 1

    def undo(self, letter):
        self.word.pop()
        self.weight -= 0.1 * letter + 0.7
        self.uses[letter] -= 1


class Recording(Words):
    """Keeps a result in `self.result`, in one of the ways in which people do."""

    def __init__(self, way):
        super().__init__(3, 5)
        self.way = way
        self.result = {"list": [], "flags": [False] * 11}.get(way, 0)

    def apply(self, letter):
        self.word.append(letter)
        if self.way == "counter":
            self.result += 1
        elif self.way == "deepest":
            self.result = max(self.result, sum(self.word))
        elif self.way == "flags":
            self.result[sum(self.word)] = True

    def is_complete(self):
        if len(self.word) < self.length:
            return False
        if self.way == "best":
            self.result = max(self.result, sum(self.word))
        elif self.way == "list":
            self.result.append(tuple(self.word))
        elif self.way == "last":
            self.result = tuple(self.word)
        elif self.way == "rare" and self.word == [1, 2, 0, 1, 2]:
            self.result = 1
        return True


WAYS = ["best", "list", "last", "rare", "counter", "deepest", "flags"]


class Town:
    """Equal only to itself."""

    def __init__(self, name):
        self.name, self.roads = name, []


class Tours:
    def __init__(self, count):
        self.towns = [Town(f"town {number}") for number in range(count)]
        for town in self.towns:
            town.roads = [other for other in self.towns if other is not town]
        self.route = [self.towns[0]]

    def candidates(self):
        return [town for town in self.route[-1].roads if town not in self.route]

    def apply(self, town):
        self.route.append(town)

    def undo(self, town):
        self.route.pop()

    def is_complete(self):
        return len(self.route) == len(self.towns)


@dataclass(frozen=True)
class Purchase:
    letters: tuple
    price: int


class Shopping(Words):
    def objective(self):
        return sum((7 * place + 3 * letter) % 11 for place, letter in enumerate(self.word))

    def lower_bound(self):
        return self.objective()

    def snapshot(self):
        return Purchase(tuple(self.word), self.objective())


class Lattice:
    """Paths across a square grid: a central binomial coefficient, in reach only by the key."""

    def __init__(self, side):
        self.side, self.x, self.y = side, 0, 0

    def candidates(self):
        return [step for step, at in enumerate((self.x, self.y)) if at < self.side]

    def apply(self, step):
        self.x, self.y = self.x + 1 - step, self.y + step

    def undo(self, step):
        self.x, self.y = self.x - 1 + step, self.y - step

    def is_complete(self):
        return self.x == self.y == self.side

    def state_key(self):
        return self.x * 1000 + self.y


class Ring(Lattice):
    """Steps round a ring for ever, unless the key cuts the cycles."""

    def candidates(self):
        return [1, 2, self.side - 1]

    def apply(self, step):
        self.x, self.y = (self.x + step) % self.side, self.y + 1

    def undo(self, step):
        self.x, self.y = (self.x - step) % self.side, self.y - 1

    def is_complete(self):
        return self.x == self.side // 2

    def objective(self):
        return self.y

    def state_key(self):
        return self.x


BLANK = object()
TARGET = 1


class Global(Slow):
    """Relies on a sentinel and on a setting of its module."""

    def __init__(self, letters, length):
        super().__init__(letters, length)
        self.blank = BLANK

    def candidates(self):
        return range(self.letters) if self.blank is BLANK and self.word[:1] in ([], [TARGET]) else []


class Shared(Words):
    word = []

    def __init__(self):
        self.letters, self.length = 3, 9
