"""The plug-ins beside the fastest special-purpose solvers that Python can call.

The peers come with the extra `peers`. Every time is warm and includes building the problem, with default
options here and one thread there. Every answer is checked after the clock has stopped.
"""

import random
import sys
import warnings
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import combinations
from pathlib import Path

import harness
from harness import duration, print_head, print_row, timed, verdict
from rivals import UNITS
from rivals.ours import solve_sudokus

import backtrack
from problems import (
    Coloring,
    ConstrainedQueens,
    EulerTrail,
    ExactCover,
    KnightsTour,
    Langford,
    Maze,
    Polyominoes,
    Sudoku,
)

SAT_SECONDS = 120


def rival(module, function):
    """A model in rivals/. Its solver may be missing, so it is imported when called."""
    return lambda given: getattr(import_module(f"rivals.{module}"), function)(given)


def our_covers(options):
    return backtrack.count(ExactCover(options))


def named(cover):
    """The options with items as strings, which every solver takes."""
    return [[str(item) for item in option] for option in cover.options]


def sudokus_solved(lines, answers):
    return len(answers) == len(lines) and all(
        len(grids) == 1
        and all(mark in ".0" or int(mark) == digit for mark, digit in zip(line, grids[0]))
        and all(sorted(grids[0][cell] for cell in unit) == list(range(1, 10)) for unit in UNITS)
        for line, grids in zip(lines, answers)
    )


def minimal_sudokus(how_many):
    """Seeded puzzles from which no given can be taken."""
    dice, lines = random.Random(1), []
    for seed in range(how_many):
        marks = [str(digit) for row in backtrack.first(Sudoku("." * 81), seed=seed) for digit in row]
        for cell in dice.sample(range(81), 81):
            given, marks[cell] = marks[cell], "."
            if backtrack.count(Sudoku("".join(marks))) > 1:
                marks[cell] = given
        lines.append("".join(marks))
    return lines


def our_queens(n):
    return backtrack.first(ConstrainedQueens(n))


def queens_placed(n, columns):
    diagonals = ({column + slope * row for row, column in enumerate(columns)} for slope in (1, -1))
    return sorted(columns) == list(range(n)) and all(len(lines) == n for lines in diagonals)


def queen_graph(n):
    return [
        (a, b)
        for a, b in combinations(range(n * n), 2)
        if a // n == b // n or a % n == b % n or abs(a // n - b // n) == abs(a % n - b % n)
    ]


def mycielski_graph(k):
    """The graph known as myciel<k>, which needs k + 1 colors."""
    edges, n = [(0, 1)], 2
    for _ in range(k - 1):
        edges += [pair for a, b in edges for pair in ((a, n + b), (b, n + a))]
        edges += [(n + vertex, 2 * n) for vertex in range(n)]
        n = 2 * n + 1
    return edges


def our_coloring(edges):
    best = backtrack.minimize(Coloring(edges))
    return best.solution if best.optimal else None


def sat_coloring(edges, booleans):
    """One constraint a maximal clique, the largest clique fixed, and a greedy coloring as the ceiling."""
    import networkx
    from ortools.sat.python import cp_model

    graph = networkx.Graph(edges)
    cliques = list(networkx.find_cliques(graph))
    k = max(networkx.greedy_color(graph, "DSATUR").values()) + 1
    model = cp_model.CpModel()
    if booleans:
        has = {vertex: [model.new_bool_var("") for _ in range(k)] for vertex in graph}
        used = [model.new_bool_var("") for _ in range(k)]
        for vertex in graph:
            model.add_exactly_one(has[vertex])
        for c in range(k):
            model.add_implication(used[c], used[max(c - 1, 0)])
            for clique in cliques:
                model.add_at_most_one([~used[c], *(has[vertex][c] for vertex in clique)])
        for c, vertex in enumerate(max(cliques, key=len)):
            model.add(has[vertex][c] == 1)
        model.minimize(sum(used))
        color = {vertex: sum(c * flag for c, flag in enumerate(has[vertex])) for vertex in graph}
    else:
        color = {vertex: model.new_int_var(0, k - 1, "") for vertex in graph}
        highest = model.new_int_var(0, k - 1, "")
        for clique in cliques:
            model.add_all_different(color[vertex] for vertex in clique)
        for c, vertex in enumerate(max(cliques, key=len)):
            model.add(color[vertex] == c)
        model.add_max_equality(highest, list(color.values()))
        model.minimize(highest)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0  # the linear relaxation of a coloring is too weak to pay
    solver.parameters.max_time_in_seconds = SAT_SECONDS
    if solver.solve(model) != cp_model.OPTIMAL:
        raise TimeoutError
    return {vertex: solver.value(color[vertex]) for vertex in graph}


def colored(edges, colors, coloring):
    return (
        coloring
        and len(set(coloring.values())) == colors
        and all(coloring[a] != coloring[b] for a, b in edges)
    )


def seconds_of(solve, is_right, repeats, warm_up=0.0):
    """The least time of some checked runs, after a first one and any that fit into the warm-up."""
    times = []
    while len(times) < 1 + repeats or sum(times[:-repeats]) < warm_up:
        answer, seconds = timed(solve)
        if not is_right(answer):
            sys.exit(f"a wrong answer: {str(answer)[:200]}")
        times.append(seconds)
        if seconds > 5 and len(times) > 1:  # the first may have been compiling
            break
    return min(times[-repeats:])


def races(args):
    """Each job's title, its target, its input, the check, our solver, and the peer's name and models."""
    rows, columns, tilings = (3, 20, 8) if args.quick else (6, 10, 9356)
    n, pairings = (8, 300) if args.quick else (11, 35584)
    models = [rival("with_miniexact", "count_covers")]
    for title, target, cover, total in (
        (f"{rows}x{columns} pentominoes", 4, Polyominoes((rows, columns)), tilings),
        (f"Langford {n}", 2, Langford(n), pairings),
    ):
        yield title, target, named(cover), total.__eq__, our_covers, "miniexact", models

    lines = args.sudokus.read_text().split() if args.sudokus else minimal_sudokus(5 if args.quick else 95)
    title = args.sudokus.name if args.sudokus else f"{len(lines)} minimal sudokus"
    yield (
        title,
        4,
        lines,
        lambda answers: sudokus_solved(lines, answers),
        solve_sudokus,
        "xcover",
        [rival("with_xcover", "solve_sudokus")],
    )

    size = 100 if args.quick else 1000
    title = f"First of {size} queens"
    yield (
        title,
        2,
        size,
        lambda found: queens_placed(size, found),
        our_queens,
        "OR-Tools classic",
        [rival("with_ortools", "first_queens")],
    )

    models = [lambda edges: sat_coloring(edges, True), lambda edges: sat_coloring(edges, False)]
    k = 4 if args.quick else 5
    for name, edges, colors in (("queen6_6", queen_graph(6), 7), (f"myciel{k}", mycielski_graph(k), k + 1)):
        check = partial(colored, edges, colors)
        yield f"Chromatic number of {name}", 2, edges, check, our_coloring, "OR-Tools CP-SAT", models


def large_jobs(quick):
    """Each job's title, a function that builds the problem, and the length of its first solution."""
    side, vertices, knight, board = (101, 45, 20, 20) if quick else (1001, 447, 100, 224)
    edges = list(combinations(range(vertices), 2))
    room = "\n".join(["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "E"])
    dominoes = named(Polyominoes((board, board), {"D": "##"}, reuse=True))
    yield f"Euler trail through {len(edges):,} edges", lambda: EulerTrail(edges), len(edges) + 1
    yield f"Path through a {side}x{side} room", lambda: Maze(room), 2 * side - 1
    yield f"Knight's tour of {knight}x{knight}", lambda: KnightsTour(knight, knight), knight**2
    yield f"Exact cover with {len(dominoes):,} options", lambda: ExactCover(dominoes), board**2 // 2


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--sudokus", type=Path, help="9x9 puzzles, one a line, such as Norvig's top95.txt")
    args = parser.parse_args()
    warnings.simplefilter("ignore")  # Numba warns while it compiles xcover
    harness.print_machine()
    harness.load_compiler()
    print_head("Job", "backtrack", "Peer", "Its time", "Faster by", "Target", "")
    for title, target, given, is_right, ours, peer, models in races(args):
        here = seconds_of(partial(ours, given), is_right, args.repeats, 0 if args.quick else 3.0)
        times = []
        try:
            for model in models:
                with suppress(TimeoutError):
                    times.append(seconds_of(partial(model, given), is_right, args.repeats))
        except ModuleNotFoundError:
            print_row(title, duration(here), peer, "not installed", "", f"{target}x", "")
            continue
        there, over = min(times, default=SAT_SECONDS), "" if times else "over "
        ratio = there / here
        cells = over + duration(there), f"{over}{ratio:.1f}x", f"{target}x", verdict(ratio >= target)
        print_row(title, duration(here), peer, *cells)
    print_head("First solution", "Time")
    for title, build, length in large_jobs(args.quick):
        seconds = seconds_of(lambda b=build: len(backtrack.first(b())), length.__eq__, args.repeats)
        print_row(title, duration(seconds))


if __name__ == "__main__":
    main()
