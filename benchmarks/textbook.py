"""Textbook classes in Python beside the same programs in C: python benchmarks/textbook.py"""

from statistics import geometric_mean

import classics
import harness
from harness import duration, print_head, print_row, verdict


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--only", metavar="TWIN", nargs="+", choices=[job.twin for job in classics.FULL])
    options = parser.parse_args()
    harness.print_machine()
    harness.load_compiler()

    print_head("Search", "Solutions", "Nodes", "C", "backtrack", "Speed against C", "Compiling", "Optimizing")
    speed = {}
    for job in classics.QUICK if options.quick else classics.FULL:
        if options.only and job.twin not in options.only:
            continue
        (solutions, nodes), c, ours, *compiling = harness.beside_c(job, options.repeats)
        speed[job.twin] = max(c, 1e-6) / ours  # C's clock counts microseconds
        times = duration(c), duration(ours), f"{speed[job.twin]:.2f}x", *map(duration, compiling)
        print_row(job.title, f"{solutions:,}", f"{nodes:,}", *times)

    if not options.only:
        print_head("Speed against C", "Measured", "Goal", "")
        for title, measured, goal in [
            ("Queens", speed["queens"], 2),
            ("Geometric mean", geometric_mean(speed.values()), 1.3),
            ("Slowest", min(speed.values()), 0.8),
        ]:
            print_row(title, f"{measured:.2f}x", f"at least {goal}x", verdict(measured >= goal))


if __name__ == "__main__":
    main()
