"""Long searches: workers, Dask, the cost of checkpoints and progress, kills, and a simulated cluster.

    python benchmarks/long.py [workers] [dask] [overhead] [kills] [simulation]

The speed-ups are in wall time, so they need two idle cores. Each such run has a fresh process, and its time
includes compiling and starting the workers.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness
from harness import print_head, print_row, verdict

import backtrack
from problems import Queens

QUEENS = {10: 724, 11: 2680, 12: 14200, 13: 73712, 14: 365596, 15: 2279184, 16: 14772512}  # OEIS A000170


class Lopsided(Queens):
    """The root has 100 children. One holds the whole board, and the others are dead ends."""

    def __init__(self, n):
        super().__init__(n)
        self.door = -1

    def candidates(self):
        if self.door < 0:
            return [-1 - door for door in range(100)]
        return super().candidates() if self.door == 50 else []

    def apply(self, move):
        if move < 0:
            self.door = -1 - move
        else:
            super().apply(move)

    def undo(self, move):
        if move < 0:
            self.door = -1
        else:
            super().undo(move)


CASES = {  # the class, its size, a quick size, the back end
    "compiled": (Queens, 16, 13, "auto"),
    "interpreted": (Queens, 13, 11, "python"),
    "lopsided, compiled": (Lopsided, 16, 13, "auto"),
    "lopsided, interpreted": (Lopsided, 13, 11, "python"),
}


def case(name, quick):
    kind, size, small, backend = CASES[name]
    return kind(small if quick else size), backend


def wall(problem, **options):
    began = time.perf_counter()
    count = backtrack.count(problem, **options)
    if count != QUEENS[problem.n]:
        sys.exit(f"wrong count {count} with {options}")
    return count, time.perf_counter() - began


def fresh(name, quick, workers):
    code = (
        "import json, long, sys; problem, backend = long.case(sys.argv[1], sys.argv[2] == 'True');"
        "print(json.dumps(long.wall(problem, backend=backend, workers=int(sys.argv[3]))))"
    )
    return tuple(harness.in_fresh_process(code, name, quick, workers))


def print_speedup(name, problem, one, two, goal):
    cells = f"{name}, {problem.n} queens", f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}x"
    print_row(*cells, f"{goal}x", verdict(one / two >= goal))


def workers(args):
    print_head("Search", "1 worker", "2 workers", "Speed-up", "Goal", "")
    for name in CASES:
        runs = [lambda name=name, count=count: fresh(name, args.quick, count) for count in (1, 2)]
        print_speedup(name, case(name, args.quick)[0], *harness.best_of(args.repeats, *runs)[1:], 1.8)


def dask(args):
    from distributed import Client, LocalCluster

    print_head("Search", "1 worker", "2 Dask workers", "Speed-up", "Goal", "")
    quiet = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet) as cluster:
        with Client(cluster) as client:
            for name in ("compiled", "interpreted"):
                problem, backend = case(name, args.quick)
                runs = [
                    lambda problem=problem, backend=backend, executor=executor: wall(
                        problem, backend=backend, executor=executor
                    )
                    for executor in (None, client)
                ]
                print_speedup(name, problem, *harness.best_of(args.repeats, *runs)[1:], 1.6)


def overhead(args):
    print_head("Search, in CPU time", "Plain", "Checkpoint and bar", "Slower by", "Goal", "")
    for name in ("compiled", "interpreted"):
        problem, backend = case(name, args.quick)

        def run(equipped, problem=problem, backend=backend):
            with tempfile.TemporaryDirectory() as folder, open(os.devnull, "w") as sink:
                options = {"checkpoint": Path(folder, "search.json"), "progress": True} if equipped else {}
                errors, sys.stderr = sys.stderr, sink
                try:
                    return harness.timed(backtrack.count, problem, backend=backend, **options)
                finally:
                    sys.stderr = errors

        harness.count_up_to(problem, 10**6, backend=backend)
        _, plain, both = harness.best_of(args.repeats, lambda: run(False), lambda: run(True))
        cells = f"{name}, {problem.n} queens", f"{plain:.2f} s", f"{both:.2f} s", f"{both / plain - 1:.1%}"
        print_row(*cells, "under 3%", verdict(both < 1.03 * plain))


VICTIM = """
import sys, backtrack, problems
path, n, backend, workers = sys.argv[1:]
options = dict(checkpoint=path, checkpoint_interval=0.02, backend=backend, workers=int(workers))
print(backtrack.count(problems.Queens(int(n)), **options))
"""


def kills(args):
    """Kill the search at random moments and start it again, until it gives its count."""
    print_head("Workers", "SIGKILLs", "Of them after new progress", "Searches", "Exact counts", "")
    dice, goal = random.Random(5), 5 if args.quick else 100
    environment = {**os.environ, "PYTHONPATH": str(Path(backtrack.__file__).parent.parent)}
    for count in (1, 2):
        killed = advanced = searches = exact = 0
        while killed < goal:
            n, backend = ((14, "auto"), (12, "python"))[searches % 2]
            with tempfile.TemporaryDirectory() as folder:
                path, saved = Path(folder, "search.json"), 0
                command = [sys.executable, "-c", VICTIM, *map(str, (path, n, backend, count))]
                while True:
                    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
                    process = subprocess.Popen(command, env={**environment, "TMPDIR": folder}, **pipes)
                    try:
                        out, errors = process.communicate(
                            timeout=dice.uniform(0.1, 2.0) if killed < goal else None
                        )
                        break
                    except subprocess.TimeoutExpired:
                        process.kill()
                        process.communicate()
                    before, saved = saved, json.loads(path.read_text())["solutions"] if path.exists() else 0
                    killed, advanced = killed + 1, advanced + (saved > before)
            searches += 1
            exact += out.strip() == str(QUEENS[n])
            if process.returncode:
                print(errors, file=sys.stderr)
        print_row(count, killed, advanced, searches, exact, verdict(exact == searches))


def simulation(args):
    import simulated_cluster

    simulated_cluster.report(14 if args.quick else 20, (10, 100) if args.quick else (100, 1000))


def main():
    parts = {part.__name__: part for part in (workers, dask, overhead, kills, simulation)}
    parser = harness.parser(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; by default, all")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    harness.print_machine()
    for name in args.parts or parts:
        parts[name](args)


if __name__ == "__main__":
    main()
