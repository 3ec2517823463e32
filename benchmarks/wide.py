"""Every call and every subcommand, at three sizes, cold and warm: python benchmarks/wide.py [TABLE ...]

Each cell has a process of its own, with its bytecode cached. Cold is the first call there, loading and
compiling included, and warm is the best of the next few. The answers of a row must agree.
"""

import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import harness
from harness import apart, bare_count, duration, print_head, print_row, verdict
from shapes import Board, Full, LateSeating, Seating, Walks

import backtrack
from problems import Queens

SETTINGS = {
    "python": {"backend": "python"},
    "native": {"backend": "native"},
    "auto": {},
    "auto, 2 workers": {"workers": 2},
}


def drained(solutions):
    return sum(1 for _ in solutions)


CALLS = {
    "solutions": lambda n, **options: drained(backtrack.solutions(Seating(n), **options)),
    "all_solutions": lambda n, **options: len(backtrack.all_solutions(Seating(n), **options)),
    "first": lambda n, **options: backtrack.first(LateSeating(n), **options)[0],
    "count": lambda n, **options: backtrack.count(Seating(n), **options),
    "minimize": lambda n, **options: backtrack.minimize(Seating(n), **options).value,
    "maximize": lambda n, **options: backtrack.maximize(Seating(n), **options).value,
    "sample": lambda n, **options: len(backtrack.sample(Seating(n), 100, seed=1, **options)),
}
"""Each takes the number of guests. One more guest makes about ten times the work."""

PROBES = {
    "estimate": lambda k, **options: backtrack.estimate(Seating(12), k, seed=1, **options).nodes > 0,
    "check": lambda k: bool(backtrack.check(Seating(12), timeout=None, max_nodes=k)),
    "trace": lambda k: bool(backtrack.trace(Seating(12), k)),
}
"""Each takes a number of paths or nodes."""

SHAPES = {
    "levels deep": lambda k, **options: len(backtrack.first(Full(1, k), **options)),
    "levels deep, a move waiting at each": lambda k, **options: len(backtrack.first(Full(2, k), **options)),
    "moves wide": lambda k, **options: backtrack.count(Full(k, 1), **options),
    "moves wide, listed": lambda k, **options: len(backtrack.all_solutions(Full(k, 1), **options)),
    "solutions, listed": lambda k, **options: len(backtrack.all_solutions(Full(10, digits(k)), **options)),
    "solutions, one by one": lambda k, **options: drained(
        backtrack.solutions(Full(10, digits(k)), **options)
    ),
    "boards, listed": lambda k, **options: len(backtrack.all_solutions(Board(10, digits(k)), **options)),
    "read-only lists": lambda k, **options: backtrack.count(Walks(k, 12), **options),
    "small searches": lambda k, **options: sum(backtrack.count(Seating(5), **options) for _ in range(k)),
}

LARGEST = {
    "solutions, one by one": 100_000,
    "boards, listed": 100_000,
    "read-only lists": 200_000,
    "small searches": 2000,
}


def digits(power_of_ten):
    return len(str(power_of_ten)) - 1


def clocked(call, *arguments, **keywords):
    began = time.perf_counter()
    return call(*arguments, **keywords), time.perf_counter() - began


def cold_and_warm(name, size, setting):
    job, answers, times = (CALLS | PROBES | SHAPES)[name], [], []
    while len(times) < 2 or (len(times) < 4 and sum(times) < 1):
        answer, seconds = clocked(job, size, **SETTINGS[setting])
        answers.append(answer)
        times.append(seconds)
    return answers, times[0], min(times[1:])


def row(title, name, size, settings=SETTINGS):
    """Print one job's times, and return the warm ones."""
    results = {setting: apart(cold_and_warm, name, size, setting) for setting in settings}
    if len({answer for answers, _, _ in results.values() for answer in answers}) != 1:
        sys.exit(f"the answers to {title} differ: {results}")
    cells = {setting: f"{duration(cold)} / {duration(warm)}" for setting, (_, cold, warm) in results.items()}
    print_row(title, *(cells.get(setting, "") for setting in SETTINGS))
    return [warm for _, _, warm in results.values()]


def calls(options):
    print_head("Call, cold / warm", *SETTINGS)
    for name in CALLS:
        for n in (5, 6) if options.quick else (5, 8, 9):
            row(f"`{name}`, {n} guests", name, n)
    for name in PROBES:
        settings, unit = (SETTINGS, "paths") if name == "estimate" else (["auto"], "nodes")
        for k in (10, 100) if options.quick else (10, 1000, 10_000):
            row(f"`{name}`, {k:,} {unit}", name, k, settings)


def shapes(options):
    print_head("Shape, cold / warm", *SETTINGS)
    for name in SHAPES:
        size = 100 if options.quick else LARGEST.get(name, 1_000_000)
        small, large = (row(f"{k:,} {name}", name, k) for k in (size // 10, size))
        print_row("Ten times the job, warm, takes", *(f"{b / a:.1f}x" for a, b in zip(small, large)))


def command_lines(folder):
    """For each subcommand, the arguments for a tiny, a usual and a ten times larger job."""
    from plugins import minimal_sudokus, queen_graph
    from rivals.covers import langford

    def files(command, texts, *flags):
        for size, text in texts:
            Path(folder, name := f"{command}-{size}.txt").write_text(text + "\n")
            yield f"{command} {name} {' '.join(flags)}".strip()

    def lines(rows):
        return "\n".join(" ".join(map(str, row)) for row in rows)

    def room(side):
        return "\n".join(["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "E"])

    def cover(options):
        return lines([dict.fromkeys(item for option in options for item in option), *options])

    puzzles = minimal_sudokus(20) * 50
    Path(folder, "seating.py").write_text((harness.HERE / "shapes.py").read_text())
    yield "nikolaus"
    yield from (f"queens {n}" for n in ("4", "11", "12", "10 --all"))
    yield from (f"knight {n}" for n in (5, 30, 95))
    yield from (f"golomb {n}" for n in (4, 8, 9))
    yield from files("trail", ((n, lines(combinations(range(n), 2))) for n in (5, 101, 321)))
    yield from files("maze", ((side, room(side)) for side in (5, 100, 316)))
    yield from files("sudoku", ((k, "\n".join(puzzles[:k])) for k in (1, 100, 1000)))
    yield from files("cover", ((n, cover(langford(n))) for n in (3, 9, 11)), "--count")
    yield from files("color", ((n, lines(queen_graph(n))) for n in (3, 6, 7)))
    yield from (f"run seating.py:Seating {n} --count" for n in (5, 8, 9))


def whole_process(line, folder=None):
    command, environment = [sys.executable, "-m", "backtrack", *line.split()], harness.environment()
    done, seconds = clocked(subprocess.run, command, cwd=folder, env=environment, capture_output=True)
    if done.returncode > 1:
        sys.exit(f"backtrack {line} failed:\n{done.stderr.decode()}")
    return seconds


def commands(options):
    print_head("Command, as a whole process", *SETTINGS)
    flags = [" ".join(f"--{name} {value}" for name, value in given.items()) for given in SETTINGS.values()]
    seen = set()
    with tempfile.TemporaryDirectory() as folder:
        for line in command_lines(folder):
            if not (options.quick and line.split()[0] in seen):
                seen.add(line.split()[0])
                print_row(f"`{line}`", *(duration(whole_process(f"{line} {f}", folder)) for f in flags))


def sevens(bare, times):
    count = bare_count if bare else backtrack.count
    total, seconds = clocked(lambda: sum(count(Queens(7)) for _ in range(times)))
    assert total == 40 * times
    return seconds


def goals(options):
    from peers import locate, race

    def goal(title, ours, limit, whose=""):
        print_row(title, duration(ours), f"under {duration(limit)}{whose}", verdict(ours < limit))

    print_head("What", "Measured", "Goal", "")
    goal("`backtrack queens 8`", min(whole_process("queens 8") for _ in range(3 * options.repeats)), 0.15)
    times, n = (30, 8) if options.quick else (3000, 12)
    ours, bare = (min(apart(sevens, bare, times) for _ in range(options.repeats)) for bare in (False, True))
    goal(f"{times:,} counts of 7 queens, cold", ours, bare, ", a bare driver's")
    if locate("miniexact", [sys.executable]):
        orders = "list_queens", n, 10, options.repeats, 0 if options.quick else 1.5
        ours, theirs = (race(sys.executable, model, *orders)[0] for model in ("ours", "with_miniexact"))
        goal(f"`all_solutions(Queens({n}))`, warm", ours, theirs, ", miniexact's")


def main():
    tables = {table.__name__: table for table in (goals, calls, shapes, commands)}
    parser = harness.parser(__doc__)
    parser.add_argument("tables", metavar="TABLE", nargs="*", help=f"{', '.join(tables)} (default: all)")
    options = parser.parse_args()
    if unknown := set(options.tables) - tables.keys():
        parser.error(f"there is no table {min(unknown)!r}")
    harness.print_machine("Wall clock.")
    for name in options.tables or tables:
        tables[name](options)


if __name__ == "__main__":
    main()
