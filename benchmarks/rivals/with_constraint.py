"""python-constraint2, with its default solver and forward checking."""

from itertools import combinations

from constraint import AllDifferentConstraint, Problem

from . import UNITS, givens


def list_queens(n):
    problem = Problem()
    problem.addVariables(range(n), range(n))
    for upper, lower in combinations(range(n), 2):
        problem.addConstraint(lambda a, b, gap=lower - upper: a != b and abs(a - b) != gap, (upper, lower))
    return problem.getSolutions()


def columns(solution, n):
    return [solution[row] for row in range(n)]


def count_queens(n):
    return len(list_queens(n))


def count_langford(n):
    """A number's value is the mask of its two slots."""
    problem = Problem()
    for k in range(1, n + 1):
        problem.addVariable(k, [(1 | 2 << k) << slot for slot in range(2 * n - k - 1)])
    for pair in combinations(range(1, n + 1), 2):
        problem.addConstraint(lambda a, b: not a & b, pair)
    return len(problem.getSolutions())


def solve_sudokus(lines):
    answers = []
    for line in lines:
        problem = Problem()
        for cell, digit in enumerate(givens(line)):
            problem.addVariable(cell, [digit] if digit else range(1, 10))
        for unit in UNITS:
            problem.addConstraint(AllDifferentConstraint(), unit)
        answers.append([columns(solution, 81) for solution in problem.getSolutions()])
    return answers
