"""The engine beside C and beside bare recursion, and what it costs to start: python benchmarks/core.py"""

import classics
import harness
from harness import bare_count, best_of, duration, in_fresh_process, print_head, print_row, timed, verdict

import backtrack
from problems import Nikolaus

IMPORTING = """
import time
began = time.perf_counter()
import backtrack
print(time.perf_counter() - began)
"""

THE_HOUSE = """
import json, sys, backtrack, problems
backtrack.count(problems.Nikolaus())
print(json.dumps("llvmlite" in sys.modules))
"""

PEAK_MEMORY = """
import resource, sys, harness, problems, shapes
def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
make = {"queens": problems.Queens, "copies": shapes.Copies}[sys.argv[1]]
size, nodes = map(int, sys.argv[2:])
harness.count_up_to(make(size), nodes // 100, backend="native")
early = peak()
harness.count_up_to(make(size), nodes, backend="native")
print([early, peak()])
"""


def ratio_row(title, ours, theirs, goal):
    ratio = ours / max(theirs, 1e-6)
    measured = f"{ratio:.2f}x ({duration(ours)} against {duration(theirs)})"
    print_row(title, measured, f"at most {goal}x", verdict(ratio <= goal))


def time_row(title, seconds, goal):
    print_row(title, duration(seconds), f"at most {duration(goal)}", verdict(seconds <= goal))


def beside_bare(make, repeats, **options):
    """Seconds here, and under the bare driver."""
    return best_of(
        repeats, lambda: timed(backtrack.count, make(), **options), lambda: timed(bare_count, make())
    )[1:]


def main():
    options = harness.parser(__doc__).parse_args()
    quick, repeats = options.quick, options.repeats
    harness.print_machine()
    print_head("What", "Measured", "Goal", "")

    importing = min(in_fresh_process(IMPORTING) for _ in range(3 * repeats))
    time_row("`import backtrack`, by the wall clock", importing, 0.04)
    loads = in_fresh_process(THE_HOUSE)
    print_row("`count(Nikolaus())` loads LLVM", "yes" if loads else "no", "no", verdict(not loads))
    ratio_row("`count(Nikolaus())` beside bare recursion", *beside_bare(Nikolaus, 20), 2)

    for job in (classics.queens(8 if quick else 11), classics.langford(8 if quick else 10)):
        times = beside_bare(job.make, 3 * repeats, backend="python")
        ratio_row(f'{job.title}, `backend="python"` beside bare recursion', *times, 1.15)

    _, loading = timed(harness.load_compiler)
    print_row("Loading the compiler, once in a process", duration(loading), "", "")
    for job in (classics.QUICK if quick else classics.FULL)[:2]:
        _, c, ours, compiling, _ = harness.beside_c(job, repeats)
        ratio_row(f"{job.title}, warm, beside C", ours, c, 1.5)
        time_row(f"{job.title}, compiling", compiling, 0.3)

    for title, name, size, nodes in (
        ("counting 15 queens", "queens", 15, 171_129_072),
        ("over a billion nodes that each make a tuple and a list", "copies", 40, 10**9),
    ):
        early, late = in_fresh_process(PEAK_MEMORY, name, size, 10**6 if quick else nodes)
        measured = f"{early:.0f} MB after a hundredth, {late:.0f} MB at the end"
        print_row(f"Peak memory, {title}", measured, "flat", verdict(late <= early * 1.05))


if __name__ == "__main__":
    main()
