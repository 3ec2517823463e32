"""Completions of a small sudoku, with pencil marks kept as strings and a fresh dict for every guess.

Counts: OEIS A107739 for 4x4; for 6x6, the published 28,200,960 grids over the 720 orders of the first row.
"""


def cross(rows, cols):
    return [r + c for r in rows for c in cols]


def chunks(text, size):
    return [text[i : i + size] for i in range(0, len(text), size)]


class Sudoku:
    def __init__(self, box_height, box_width, clues):
        size = box_height * box_width
        rows, digits = "ABCDEFGHI"[:size], "123456789"[:size]
        self.squares = cross(rows, digits)
        units = (
            [cross(r, digits) for r in rows]
            + [cross(rows, c) for c in digits]
            + [cross(rs, cs) for rs in chunks(rows, box_height) for cs in chunks(digits, box_width)]
        )
        self.peers = {s: sorted({p for u in units if s in u for p in u} - {s}) for s in self.squares}
        values = dict.fromkeys(self.squares, digits)
        for s, d in zip(self.squares, clues):
            if d in digits:
                values = self.assign(values, s, d)
        self.history = [values]

    def assign(self, values, s, d):
        """Return values with d in square s, or False on a contradiction."""
        if all(self.eliminate(values, s, other) for other in values[s].replace(d, "")):
            return values
        return False

    def eliminate(self, values, s, d):
        if d not in values[s]:
            return True
        values[s] = values[s].replace(d, "")
        if len(values[s]) == 1:
            return all(self.eliminate(values, p, values[s]) for p in self.peers[s])
        return values[s] != ""

    def is_dead_end(self):
        return self.history[-1] is False

    def is_complete(self):
        return all(len(marks) == 1 for marks in self.history[-1].values())

    def candidates(self):
        values = self.history[-1]
        _, s = min((len(marks), s) for s, marks in values.items() if len(marks) > 1)
        return [(s, d) for d in values[s]]

    def apply(self, guess):
        self.history.append(self.assign(self.history[-1].copy(), *guess))

    def undo(self, guess):
        del self.history[-1]

    def snapshot(self):
        return "".join(self.history[-1][s] for s in self.squares)


def make():
    return Sudoku(2, 3, "123456")


def small():
    return Sudoku(2, 2, "")


COUNT = 39168
SMALL_COUNT = 288
