"""The ready-made classes, with default options."""

import backtrack
from problems import Langford, Queens, Sudoku


def count_queens(n):
    return backtrack.count(Queens(n))


def list_queens(n):
    return backtrack.all_solutions(Queens(n))


def count_langford(n):
    return backtrack.count(Langford(n))


def solve_sudokus(lines):
    return [[sum(rows, ()) for rows in backtrack.all_solutions(Sudoku(line))] for line in lines]
