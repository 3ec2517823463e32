"""The models that peers.py races, one module a solver. Each imports only its own solver, and has:

count_queens(n)         the number of solutions
list_queens(n)          every solution, in the solver's own form; `columns(solution, n)` decodes it if need be
count_langford(n)       the number of Langford rows, reversals included
solve_sudokus(lines)    for each puzzle, all its solutions as 81 digits
"""

UNITS = (
    [[9 * row + column for column in range(9)] for row in range(9)]
    + [list(range(column, 81, 9)) for column in range(9)]
    + [[9 * (top + i // 3) + left + i % 3 for i in range(9)] for top in (0, 3, 6) for left in (0, 3, 6)]
)
"""The cells of a sudoku's rows, columns and boxes."""


def givens(line):
    """A sudoku's digits, with 0 for an empty cell."""
    return [int(mark) if mark.isdigit() else 0 for mark in line]
