"""The classic constraint solver, which enumerates much faster than CP-SAT. Smallest domain first."""

from ortools.constraint_solver import pywrapcp

from . import UNITS, givens


def smallest_first(solver, variables):
    return solver.Phase(variables, solver.CHOOSE_MIN_SIZE_LOWEST_MIN, solver.ASSIGN_CENTER_VALUE)


def count(solver, variables):
    counter = solver.AllSolutionCollector()  # it keeps no variable, and the search never leaves C++
    solver.Solve(smallest_first(solver, variables), [counter])
    return counter.SolutionCount()


def solutions(solver, variables):
    solver.NewSearch(smallest_first(solver, variables))
    while solver.NextSolution():
        yield [variable.Value() for variable in variables]
    solver.EndSearch()


def queens(n):
    solver = pywrapcp.Solver("queens")
    columns = [solver.IntVar(0, n - 1) for _ in range(n)]
    for slope in (0, 1, -1):
        solver.Add(solver.AllDifferent([column + slope * row for row, column in enumerate(columns)], False))
    return solver, columns


def first_queens(n):
    return next(solutions(*queens(n)))


def count_queens(n):
    return count(*queens(n))


def list_queens(n):
    return list(solutions(*queens(n)))


def count_langford(n):
    """The slot of each number and the number in each slot, each the other's inverse."""
    solver = pywrapcp.Solver("langford")
    slots, numbers = ([solver.IntVar(0, 2 * n - 1) for _ in range(2 * n)] for _ in range(2))
    for k in range(1, n + 1):
        slots[n + k - 1] = (slots[k - 1] + (k + 1)).Var()
    solver.Add(solver.InversePermutationConstraint(slots, numbers))
    return count(solver, slots[:n] + numbers)


def solve_sudokus(lines):
    answers = []
    for line in lines:
        solver = pywrapcp.Solver("sudoku")
        cells = [solver.IntVar(digit or 1, digit or 9) for digit in givens(line)]
        for unit in UNITS:
            solver.Add(solver.AllDifferent([cells[cell] for cell in unit], True))
        answers.append(list(solutions(solver, cells)))
    return answers
