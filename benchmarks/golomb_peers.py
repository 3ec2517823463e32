"""The shortest Golomb ruler in NuCS or OR-Tools: golomb_peers.py nucs|ortools MARKS REPEATS.

It needs only the peer, so it can run in an environment of its own. It prints [length, seconds] as JSON.
"""

import json
import sys
import time
from itertools import combinations

SHORTEST = [0, 1, 3, 6, 11, 17, 25, 34, 44, 55, 72]  # by the number of gaps; OEIS A003022


def nucs():
    """NuCS's own example, with its custom consistency algorithm and its built-in table of shorter rulers."""
    from nucs.examples.golomb.golomb_problem import GolombProblem, golomb_consistency_algorithm
    from nucs.solvers.backtrack_solver import BacktrackSolver
    from nucs.solvers.consistency_algorithms import register_consistency_algorithm

    algorithm = register_consistency_algorithm(golomb_consistency_algorithm)

    def solve(marks):
        problem = GolombProblem(marks)
        solver = BacktrackSolver(problem, consistency_algorithm=algorithm, log_level="ERROR")
        return int(solver.minimize(problem.length_idx)[problem.length_idx])

    return solve


def ortools():
    """All distances differ, on the classic CP solver, with no mirror images and the table that NuCS has."""
    from ortools.constraint_solver import pywrapcp

    def solve(marks):
        solver = pywrapcp.Solver("golomb")
        spots = [solver.IntVar(0, marks * marks) for _ in range(marks)]
        solver.Add(spots[0] == 0)
        distances = []
        for i, j in combinations(range(marks), 2):
            distances.append((spots[j] - spots[i]).Var())
            if j - i < marks - 1:
                outside = marks - 1 - (j - i)
                solver.Add(distances[-1] >= SHORTEST[j - i])
                solver.Add(distances[-1] + outside * (outside + 1) // 2 <= spots[-1])
        solver.Add(solver.AllDifferent(distances))
        solver.Add(spots[-1] - spots[-2] > spots[1] - spots[0])
        phase = solver.Phase(spots, solver.CHOOSE_FIRST_UNBOUND, solver.ASSIGN_MIN_VALUE)
        last = solver.LastSolutionCollector()
        last.Add(spots[-1])
        solver.Solve(phase, [solver.Minimize(spots[-1], 1), last])
        return last.Value(0, spots[-1])

    return solve


if __name__ == "__main__":
    solve = {"nucs": nucs, "ortools": ortools}[sys.argv[1]]()
    solve(5)
    seconds = []
    for _ in range(int(sys.argv[3])):
        began = time.process_time()
        length = solve(int(sys.argv[2]))
        seconds.append(time.process_time() - began)
    print(json.dumps([length, min(seconds)]))
