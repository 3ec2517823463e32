"""Dancing links in C. It numbers the options from 1."""

from miniexact import miniexacts_x

from . import covers

FOUND = 10


def solver_for(options, primary=None, secondary=()):
    solver = miniexacts_x()
    primary = primary or dict.fromkeys(item for option in options for item in option)
    numbers = {item: solver.primary(item) for item in primary}
    numbers |= {item: solver.secondary(item) for item in secondary}
    for option in options:
        solver.add([numbers[item] for item in option])
    return solver


def count_covers(*cover):
    solver, total = solver_for(*cover), 0
    while solver.solve() == FOUND:
        total += 1
    return total


def list_covers(*cover):
    solver, found = solver_for(*cover), []
    while solver.solve() == FOUND:
        found.append(solver.selected_options())
    return found


def count_queens(n):
    return count_covers(*covers.queens(n))


def list_queens(n):
    return list_covers(*covers.queens(n))


def columns(solution, n):
    return [(option - 1) % n for option in sorted(solution)]


def count_langford(n):
    return count_covers(covers.langford(n))


def solve_sudokus(lines):
    return covers.sudokus(lines, lambda options: [[o - 1 for o in found] for found in list_covers(options)])
