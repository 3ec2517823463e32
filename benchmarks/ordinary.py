"""Classes in ordinary Python beside bare recursion: python benchmarks/ordinary.py [FOLDER_OR_FILE ...]

A case is a file with make() and small(), which return problems, and their counts in COUNT and SMALL_COUNT.
Every case is measured in a process of its own.
"""

import importlib.util
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

import harness
from harness import apart, bare_count, best_of, duration, print_head, print_row, timed, verdict

import backtrack

LENGTHS = (0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
"""The seconds that the cold searches take in Python."""


def load(path):
    spec = importlib.util.spec_from_file_location(f"case_{Path(path).stem}", path)
    sys.modules[spec.name] = case = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(case)
    return case


def warm(path, quick, repeats):
    """Seconds under bare recursion, here, compiling (or None) and optimizing; and whether all was right."""
    case = load(path)
    make, count = (case.small, case.SMALL_COUNT) if quick else (case.make, case.COUNT)
    harness.load_compiler()
    try:
        backend, compiling = "native", harness.compile_seconds(make)
    except backtrack.NotCompilable:
        backend, compiling = "auto", None
    optimizing = 0 if quick else harness.warm_up(lambda: backtrack.count(make(), backend=backend))
    answer, bare, ours = best_of(
        repeats, lambda: timed(bare_count, make()), lambda: timed(backtrack.count, make(), backend=backend)
    )
    return bare, ours, compiling, optimizing, answer == count


def cold(make, nodes, backend):
    """The seconds that a search of so many nodes takes in a process that has searched nothing yet."""
    return timed(harness.count_up_to, make(), nodes, backend=backend)[1]


def cold_case(path, nodes, backend):
    return cold(load(path).make, nodes, backend)


def cold_queens(nodes, backend):
    from problems import Queens

    return cold(lambda: Queens(15), nodes, backend)


def cold_row(title, repeats, *call):
    """Print how "auto" fares against the better fixed back end, and return that ratio."""
    python, native, auto = (
        min(apart(*call, backend) for _ in range(repeats)) for backend in ("python", "native", "auto")
    )
    ratio = auto / min(python, native)
    print_row(title, duration(python), duration(native), duration(auto), f"{ratio:.2f}x")
    return ratio


def warm_table(place, options):
    """Print the cases of one folder or file. Returns those that compile, and whether all were right."""
    paths = sorted(place.glob("*.py")) if place.is_dir() else [place]
    print_head(f"In {place.name}", "Count", "Bare recursion", "backtrack", "Speed", "Compiling", "Optimizing")
    speeds, compilings, right = {}, {}, 0
    for path in paths:
        try:
            bare, ours, compiling, later, is_right = apart(warm, str(path), options.quick, options.repeats)
        except subprocess.CalledProcessError:
            print_row(path.stem, "**failed**", *[""] * 5)
            continue
        speeds[path] = bare / ours
        right += is_right
        if compiling is not None:
            compilings[path] = compiling
        times = duration(bare), duration(ours), f"{speeds[path]:.2f}x"
        compiled = "stays in Python" if compiling is None else duration(compiling)
        print_row(path.stem, "right" if is_right else "**wrong**", *times, compiled, duration(later))

    print(f"\n{right} of {len(paths)} are right and {len(compilings)} compile.")
    if compilings:
        mean = geometric_mean(speeds[path] for path in compilings)
        print(f"The geometric mean of those is {mean:.1f}x; the slowest case is {min(speeds.values()):.2f}x.")
        longest = max(compilings.values())
        print(f"Compiling takes {duration(longest)} at most (goal 1.5 s: {verdict(longest <= 1.5)}).")
    return list(compilings), right == len(paths)


def cold_table(paths, options):
    print_head("Cold search, loading and compiling included", "python", "native", "auto", "auto / better")
    per_second = 200_000 / apart(cold_queens, 200_000, "python")
    ratios = []
    for seconds in LENGTHS[:4] if options.quick else LENGTHS:
        nodes = int(seconds * per_second)
        repeats = options.repeats if seconds < 1 else 1
        ratios.append(cold_row(f"15 queens, first {nodes:,} nodes", repeats, cold_queens, nodes))
    for path in paths:
        ratios.append(cold_row(path.stem, 1, cold_case, str(path), 2000 if options.quick else None))
    print(f'\nAt worst "auto" takes {max(ratios):.2f}x (goal at most 2.5x: {verdict(max(ratios) <= 2.5)}).')


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("places", metavar="FOLDER_OR_FILE", nargs="*", type=Path)
    parser.add_argument("--no-cold", action="store_true", help="leave out the table of cold searches")
    options = parser.parse_args()
    for place in options.places:
        if not place.exists():
            parser.error(f"{place} does not exist")
    harness.print_machine()
    tables = [warm_table(place.resolve(), options) for place in options.places or [harness.HERE / "styles"]]
    if not options.no_cold:
        cold_table([path for compiled, _ in tables for path in compiled], options)
    if not all(right for _, right in tables):
        sys.exit("some counts were not right")


if __name__ == "__main__":
    main()
