"""The jobs as exact covers, in Knuth's models."""

from . import givens


def queens(n):
    """The options, one a square; the rows and columns, from the middle outwards; and the diagonals."""
    options = [(f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c + n - 1}") for r in range(n) for c in range(n)]
    lines = [f"{kind}{i}" for i in sorted(range(n), key=lambda i: abs(2 * i - n + 1)) for kind in "rc"]
    return options, lines, [f"{kind}{i}" for kind in "ab" for i in range(2 * n - 1)]


def langford(n):
    return [(f"k{k}", f"s{i}", f"s{i + k + 1}") for k in range(n, 0, -1) for i in range(2 * n - k - 1)]


def sudokus(lines, covers):
    """Options only for the digits that the givens leave open. `covers` solves such options."""
    needs = [
        [(f"p{r}{c}", f"r{r}{d}", f"c{c}{d}", f"b{r // 3}{c // 3}{d}") for d in range(10)]
        for r in range(9)
        for c in range(9)
    ]
    answers = []
    for given in map(givens, lines):
        met = {item for cell, digit in enumerate(given) if digit for item in needs[cell][digit]}
        moves = [
            (c, d) for c in range(81) if not given[c] for d in range(1, 10) if met.isdisjoint(needs[c][d])
        ]
        answers.append([])
        for solution in covers([needs[cell][digit] for cell, digit in moves]):
            filled = dict(moves[option] for option in solution)
            answers[-1].append(tuple(filled.get(cell, digit) for cell, digit in enumerate(given)))
    return answers
