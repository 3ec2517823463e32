"""NuCS's own example models, each with the order of variables that was fastest for it."""

from nucs.examples.langford.langford_problem import LangfordProblem
from nucs.examples.queens.queens_problem import QueensProblem
from nucs.examples.sudoku.sudoku_problem import SudokuProblem
from nucs.heuristics.heuristics import VAR_HEURISTIC_SMALLEST_DOMAIN, VAR_HEURISTIC_SMALLEST_MINIMAL_VALUE
from nucs.solvers.backtrack_solver import BacktrackSolver

from . import givens


def solutions(problem, order=VAR_HEURISTIC_SMALLEST_MINIMAL_VALUE):
    return BacktrackSolver(problem, var_heuristic=order, log_level="ERROR").solve()


def count_queens(n):
    return sum(1 for _ in solutions(QueensProblem(n)))


def list_queens(n):
    return list(solutions(QueensProblem(n)))


def count_langford(n):
    return sum(1 for _ in solutions(LangfordProblem(2, n)))


def solve_sudokus(lines):
    grids = ([givens(line[start : start + 9]) for start in range(0, 81, 9)] for line in lines)
    return [list(solutions(SudokuProblem(g), VAR_HEURISTIC_SMALLEST_DOMAIN)) for g in grids]
