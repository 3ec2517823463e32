"""Dancing cells, compiled by Numba."""

import xcover

from . import covers


def count_queens(n):
    return sum(1 for _ in xcover.covers(*covers.queens(n)))


def list_queens(n):
    return list(xcover.covers(*covers.queens(n)))


def columns(solution, n):
    return [int(option) % n for option in sorted(solution)]


def count_langford(n):
    return sum(1 for _ in xcover.covers(covers.langford(n)))


def solve_sudokus(lines):
    return covers.sudokus(lines, xcover.covers)
