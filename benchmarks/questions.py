"""Optimizing, memoizing, sampling and estimating, beside what one would use instead.

The Golomb peers need `pip install nucs ortools`, here or in the environment of --peers.
"""

import json
import resource
import subprocess
import sys
from functools import cache, partial
from importlib.util import find_spec
from itertools import combinations

import harness
from harness import HERE, best_of, duration, print_head, print_row, timed, verdict

import backtrack
from backtrack.options import Options
from backtrack.run import Run
from problems import Golomb, Queens


def edge_bits(n):
    """For each vertex of the complete graph, its neighbours, each with the bit of the edge to it."""
    bits = {pair: 1 << i for i, pair in enumerate(combinations(range(n), 2))}
    return [[(v, bits[min(u, v), max(u, v)]) for v in range(n) if v != u] for u in range(n)]


class Trails:
    """Euler trails of the complete graph from vertex 0."""

    def __init__(self, n):
        self.neighbours = edge_bits(n)
        self.left = (1 << n * (n - 1) // 2) - 1
        self.trail = [0]

    def candidates(self):
        return [(vertex, bit) for vertex, bit in self.neighbours[self.trail[-1]] if self.left & bit]

    def apply(self, move):
        self.trail.append(move[0])
        self.left ^= move[1]

    def undo(self, move):
        self.trail.pop()
        self.left ^= move[1]

    def is_complete(self):
        return self.left == 0

    def state_key(self):
        return self.trail[-1], self.left


def cached_trails(n):
    neighbours = edge_bits(n)

    @cache
    def ways(here, left):
        if not left:
            return 1
        total = 0
        for vertex, bit in neighbours[here]:
            if left & bit:
                total += ways(vertex, left ^ bit)
        return total

    return ways(0, (1 << n * (n - 1) // 2) - 1)


def cached_trails_on_sets(n):
    @cache
    def ways(here, left):
        return sum(ways(sum(edge) - here, left - {edge}) for edge in left if here in edge) if left else 1

    return ways(0, frozenset(combinations(range(n), 2)))


def keyed_trails(n):
    return backtrack.count(Trails(n), backend="native")


TRAIL_COUNTERS = {
    "backtrack": keyed_trails,
    "functools.cache on bit masks": cached_trails,
    "functools.cache on frozensets": cached_trails_on_sets,
}


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def report_memory(name, n):
    """Print the process's peak after a warm-up on 5 vertices, and after the real search."""
    count = TRAIL_COUNTERS[name]
    count(5)
    before = peak_megabytes()
    count(int(n))
    print(json.dumps([before, peak_megabytes()]))


def tilings(size):
    """Domino tilings: a state is the first empty cell, and a bit for each covered cell from there on."""

    def cover(state):
        cell, ahead = state
        across, down = (cell + 1) % size != 0 and not ahead & 2, cell + size < size * size
        for fits, other in (across, 2), (down, 1 << size):
            if fits:
                covered = ahead | 1 | other
                run = (covered ^ (covered + 1)).bit_length() - 1
                yield cell + run, covered >> run

    return backtrack.from_successors((0, 0), cover, lambda s: s[0] == size * size, key=lambda s: s)


def golomb(marks, python, repeats):
    def ours():
        return backtrack.minimize(Golomb(marks), backend="native").value

    harness.warm_up(ours)
    length, seconds = best_of(repeats, lambda: timed(ours))
    print_head(f"Golomb ruler, {marks} marks", "Time", "Beside backtrack", "Target: 4x")
    print_row("backtrack", duration(seconds), "", "")
    for peer in "nucs", "ortools":
        home = sys.executable if find_spec(peer) else python
        command = [home, HERE / "golomb_peers.py", peer, str(marks), str(repeats)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            print_row(peer, "not run", "".join(done.stderr.splitlines()[-1:]), "")
            continue
        theirs, took = json.loads(done.stdout.splitlines()[-1])
        if theirs != length:
            sys.exit(f"{peer} finds the length {theirs}, and backtrack {length}")
        print_row(peer, duration(took), f"{took / seconds:.1f}x", verdict(took >= 4 * seconds))


def trail_memory(n):
    """Each side's peaks. A child inherits its parent's peak, so call this while ours is still small."""
    code = "import sys, questions; questions.report_memory(*sys.argv[1:])"
    return [harness.in_fresh_process(code, name, n) for name in TRAIL_COUNTERS]


def trails(n, peaks, repeats):
    harness.warm_up(lambda: keyed_trails(n))
    total, *times = best_of(repeats, *(partial(timed, count, n) for count in TRAIL_COUNTERS.values()))
    grown = [after - before for before, after in peaks]
    print_head(
        f"{total:,} trails of K{n}", "Time", "Search's memory", "Whole process", "4x faster", "4x smaller"
    )
    for side, name in enumerate(TRAIL_COUNTERS):
        verdicts = [verdict(4 * figures[0] <= figures[side]) if side else "" for figures in (times, grown)]
        print_row(name, duration(times[side]), f"{grown[side]:.0f} MB", f"{peaks[side][1]:.0f} MB", *verdicts)


def plain(n, repeats):
    """A search that asks for nothing, beside a walk that goes round all of the questions' code."""

    def walked(backend):
        with Run(Queens(n), Options(backend=backend)) as run:
            walk = run.start("count")
            while run.advance():
                pass
            return walk.cursor.solutions

    print_head(f"Counting {n} queens", "count()", "A bare walk", "Ratio")
    for backend in "python", "native":
        harness.warm_up(partial(walked, backend))
        _, ours, bare = best_of(
            repeats,
            lambda backend=backend: timed(backtrack.count, Queens(n), backend=backend),
            lambda backend=backend: timed(walked, backend),
        )
        print_row(backend, duration(ours), duration(bare), f"{ours / bare:.2f}")


def chance():
    print_head("First call, default options", "Time", "Result", "Target")
    drawn, seconds = timed(backtrack.sample, tilings(10), 100, seed=1)
    print_row("100 tilings of 10x10", duration(seconds), f"{len(set(drawn))} different", verdict(seconds < 1))
    size, seconds = timed(backtrack.estimate, Queens(16))
    off = size.nodes / 1_141_190_303 - 1
    print_row("Estimating 16 queens", duration(seconds), f"nodes off by {off:+.1%}", verdict(abs(off) <= 0.1))


def main():
    parser = harness.parser(__doc__)
    parser.add_argument(
        "--peers", default=sys.executable, help="a Python with the peers that this lacks"
    )
    options = parser.parse_args()
    marks, vertices, queens = (7, 5, 8) if options.quick else (10, 7, 11)
    harness.print_machine()
    peaks = trail_memory(vertices)
    chance()
    golomb(marks, options.peers, options.repeats)
    trails(vertices, peaks, options.repeats)
    plain(queens, options.repeats)


if __name__ == "__main__":
    main()
