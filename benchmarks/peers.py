"""backtrack beside other solvers, cold and warm: python benchmarks/peers.py [--chart FILE]

The peers come with the extra `peers`, and their models are in rivals/. NuCS pins an older llvmlite than
ours, so install it in an environment of its own and name that one's Python with --peers.
"""

import json
import subprocess
import sys
import time
from math import inf
from pathlib import Path

import chart
import harness
from harness import duration, print_head, print_row
from plugins import minimal_sudokus, queens_placed, sudokus_solved
from rivals.c_compiler import COMPILER

SOLVERS = {
    "backtrack": ("ours", "backtrack-engine"),
    "miniexact": ("with_miniexact", "miniexact"),
    "xcover": ("with_xcover", "xcover"),
    "OR-Tools": ("with_ortools", "ortools"),
    "NuCS": ("with_nucs", "nucs"),
    "python-constraint2": ("with_constraint", "python-constraint2"),
    "Numba, bit masks": ("with_numba", "numba"),
    "C, bit masks": ("with_c", None),
    "C, textbook": ("with_twins", None),
}
"""Each one's module in rivals/ and its distribution."""

LIBRARIES = "miniexact", "xcover", "OR-Tools", "NuCS", "python-constraint2"

QUEENS = {6: 4, 8: 92, 9: 352, 12: 14_200, 14: 365_596}  # OEIS A000170
LANGFORD = {4: 2, 8: 300, 11: 35_584}  # twice OEIS A014552

CHECKS = {
    "count_queens": lambda n, total: total == QUEENS[n],
    "list_queens": lambda n, boards: (
        len(boards) == len(set(map(tuple, boards))) == QUEENS[n] and all(queens_placed(n, b) for b in boards)
    ),
    "count_langford": lambda n, total: total == LANGFORD[n],
    "solve_sudokus": sudokus_solved,
}

METHOD = """
Each cell is warm / cold, and bold where it beats backtrack, which runs with default options. Every answer
is checked. Cold is from the start of a fresh process to the answer, importing and compiling included; warm
is the best later run in that process. Both include building the model. A small run comes first, so that
every solver finds its bytecode cached (in PYTHONPYCACHEPREFIX), as after an ordinary install, and xcover and
NuCS their machine code too."""


def jobs(options):
    """Each job's title, its function in the models, its input, and a small input."""
    counted, listed, pairs, puzzles = (9, 8, 8, 3) if options.quick else (14, 12, 11, 95)
    lines = options.sudokus.read_text().split() if options.sudokus else minimal_sudokus(puzzles)
    sudokus = f"Sudokus of {options.sudokus.name}" if options.sudokus else f"{puzzles} minimal sudokus"
    return [
        (f"Count {counted} queens", "count_queens", counted, 6),
        (f"List {listed} queens", "list_queens", listed, 6),
        (f"Count Langford {pairs}", "count_langford", pairs, 4),
        (sudokus, "solve_sudokus", lines, minimal_sudokus(1)),
    ]


def locate(distribution, pythons):
    """The first of these Pythons that has the solver, and the solver's version; None if none has."""
    if distribution is None:
        try:
            banner = subprocess.check_output([COMPILER, "--version"], text=True)
        except OSError:
            return None
        name = "GCC" if "Free Software" in banner else "Clang" if "clang" in banner else COMPILER
        return pythons[0], f"{name} {subprocess.check_output([COMPILER, '-dumpversion'], text=True).strip()}"
    code = "import sys, importlib.metadata as m; print(m.version(sys.argv[1]))"
    for python in pythons:
        done = subprocess.run([python, "-c", code, distribution], capture_output=True, text=True)
        if not done.returncode:
            return python, done.stdout.strip()
    return None


def race(python, module, job, given, limit, repeats=0, warm_up=0):
    """The warm and the cold seconds of one model, infinite past the limit."""
    orders, environment = json.dumps([module, job, given, limit, repeats, warm_up]), harness.environment()
    began = time.time()
    done = subprocess.run(
        [python, "-m", "rivals"], input=orders, env=environment, capture_output=True, text=True
    )
    if done.returncode and "Timeout (" not in done.stderr:
        sys.exit(f"{module}.{job} failed:\n{done.stderr}")
    runs = [json.loads(line) for line in done.stdout.splitlines()]
    if not all(CHECKS[job](given, json.loads(run["answer"])) for run in runs if "answer" in run):
        sys.exit(f"{module}.{job} gave a wrong answer")
    return min((run["seconds"] for run in runs), default=inf), runs[0]["ended"] - began if runs else inf


def cell(times, ours, limit):
    if times[0] == inf:
        return f"over {limit:g} s"
    return " / ".join(f"**{duration(t)}**" if t < mine else duration(t) for t, mine in zip(times, ours))


def lead(times):
    """How many times faster backtrack is than the fastest library, warm and cold."""
    theirs = [min(column) for column in zip(*(times[name] for name in LIBRARIES if name in times))]
    pairs = zip(theirs, times["backtrack"])
    return " / ".join(f"{best / ours:.2f}x" if max(best, ours) < inf else "unknown" for best, ours in pairs)


def main():
    parser = harness.parser(__doc__)
    parser.add_argument(
        "--peers", metavar="PYTHON", help="a second Python, for the peers that this one lacks"
    )
    parser.add_argument("--sudokus", type=Path, help="9x9 puzzles, one a line, such as Norvig's top95.txt")
    parser.add_argument(
        "--limit", type=float, default=10, help="the seconds that a run may take (default 10)"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the table, as SVG")
    options = parser.parse_args()
    pythons, limit = [sys.executable, *filter(None, [options.peers])], options.limit
    todo = jobs(options)
    results = {title: {} for title, *_ in todo}
    harness.print_machine("Wall clock.")
    print_head("Solver", "Version", *results)
    for solver, (module, distribution) in SOLVERS.items():
        if not (found := locate(distribution, pythons)):
            print_row(solver, "not installed", *[""] * len(todo))
            continue
        (python, version), cells = found, []
        for title, job, given, small in todo:
            if module == "with_twins" and not job.startswith("count"):
                cells.append("")
                continue
            race(python, module, job, small, 600)
            times = race(python, module, job, given, limit, options.repeats, 0 if options.quick else 1.5)
            results[title][solver] = times
            cells.append(cell(times, results[title]["backtrack"], limit))
        print_row(solver, version, *cells)
    print_row("Fastest library ÷ backtrack", "", *map(lead, results.values()))
    print(METHOD)
    if options.chart:
        options.chart.write_text(chart.svg(results, limit, duration), encoding="utf-8")


if __name__ == "__main__":
    main()
