"""A simulation of n queens on a large cluster. No such cluster was run.

Recorded here: for random nodes at each depth, the sizes of their children's subtrees (counted if small,
else estimated from random paths); the compiled speed; and the cost of making and opening a piece.
Taken from the library: the queue, the batching, and the rule by which a task ends.
Assumed: the figures in capitals below, equal workers, and no failures.
"""

import heapq
import random
from itertools import count

import harness
from harness import print_head, print_row

import backtrack
from backtrack.parallel.dispatch import Piece, Queue, budget_for, is_due
from problems import Queens

LATENCY = 0.005  # seconds for an order or a report to travel
SCHEDULING = 0.001  # seconds of the scheduler's and the caller's time for each order and each report
COMPILING = 1.0  # seconds for each worker, once
SLICE = 0.02  # seconds between a task's looks at the clock

SAMPLES, PROBES, COUNTED = 8, 100, 8  # nodes a depth; paths a child; rows left from which it is counted
PIECE = bytes(400)


def record(n, dice):
    """For each depth, some lists of the sizes of one node's children."""
    families = [[] for _ in range(n)]
    for sample in range(SAMPLES):
        problem, depth = Queens(n), 0
        while moves := problem.candidates():
            sizes = []
            for move in moves:
                problem.apply(move)
                sizes.append(size_of(problem, dice) if depth or not sample else 0)
                problem.undo(move)
            sizes = sizes if any(sizes) else families[0][0]
            families[depth].append(sizes)
            problem.apply(dice.choices(moves, sizes)[0])
            depth += 1
    return families


def size_of(problem, dice):
    if problem.n - problem.row <= COUNTED:
        return harness.count_with_nodes(problem, backend="python")[1]
    total = 0
    for _ in range(PROBES):
        weight, path = 1, []
        while moves := problem.candidates():
            weight *= len(moves)
            total += weight
            path.append(dice.choice(moves))
            problem.apply(path[-1])
        for move in reversed(path):
            problem.undo(move)
    return 1 + total / PROBES


def measure(n):
    """Nodes a second, and seconds for each piece, both in CPU time."""
    from concurrent.futures import ThreadPoolExecutor

    harness.count_up_to(Queens(n), 10**7, backend="native")
    nodes, seconds = harness.timed(harness.count_up_to, Queens(n), 5 * 10**7, backend="native")
    costs = []
    with ThreadPoolExecutor(1) as executor:
        submit = executor.submit

        def noting(*arguments):
            future = submit(*arguments)
            future.add_done_callback(lambda done: done.cancelled() or costs.append(done.result().cost))
            return future

        executor.submit = noting
        try:
            backtrack.count(Queens(n + 2), executor=executor, workers=4, backend="native", timeout=2)
        except backtrack.LimitReached:
            pass
    costs = sorted(filter(None, costs))
    return nodes / seconds, costs[len(costs) // 2]


class Cluster:
    """A piece's trail holds its depth and its true size in seconds. The queue sees only its share."""

    def __init__(self, families, seconds, cost, slots, dice):
        self.families, self.cost, self.slots, self.dice = families, cost, slots, dice
        self.queue = Queue()
        self.queue.put([Piece(PIECE, 1.0, (0, seconds))])
        self.tasks = self.pieces = self.longest_queue = 0

    def cut(self, piece, done):
        """What remains of a piece after so many seconds: the untried subtrees, deepest first."""
        (depth, size), share, pieces = piece.trail, piece.share, []
        while depth < len(self.families) and self.families[depth]:
            family = self.dice.choice(self.families[depth])
            sizes = [size * part / sum(family) for part in family]
            depth, share = depth + 1, share / len(sizes)
            while done >= sizes[0] and len(sizes) > 1:
                done -= sizes.pop(0)
            size = sizes[0]
            pieces[:0] = [Piece(PIECE, share, (depth, rest)) for rest in sizes[1:]]
        return [Piece(PIECE, share, (depth, max(0.0, size - done))), *pieces]

    def task(self, batch, budget):
        """How long a task takes, and the pieces that it gives back."""
        elapsed = 0.0
        for number, piece in enumerate(batch):
            if number and is_due(elapsed, 0.0, budget):
                return elapsed, batch[number:]
            elapsed += self.cost / 2
            size = piece.trail[1]
            cutting = len(self.cut(piece, min(size / 2, budget))) * self.cost if size > SLICE else 0.0
            done = SLICE
            while done < size and not is_due(elapsed + done, cutting, budget):
                done += SLICE
            if done < size:
                pieces = self.cut(piece, done)
                self.pieces += len(pieces)
                return elapsed + done + len(pieces) * self.cost / 2, pieces + batch[number + 1 :]
            elapsed += size
        return elapsed, []

    def run(self):
        """The seconds until the last report."""
        queue, slots, now, order = self.queue, self.slots, 0.0, count()
        out, warm = [], 0
        while queue or out:
            batches = []
            while queue and (idle := slots - len(out) - len(batches)) > 0:
                batches.append(queue.take(slots, idle))
            busy = len(out) + len(batches)
            for batch in batches:
                now += SCHEDULING
                seconds, back = self.task(batch, budget_for(busy, slots, now))
                if warm:
                    warm -= 1
                else:
                    seconds += COMPILING
                heapq.heappush(out, (now + 2 * LATENCY + seconds, next(order), back))
            arrival, _, back = heapq.heappop(out)
            now, warm = max(now, arrival) + SCHEDULING, warm + 1
            queue.put(back)
            self.tasks, self.longest_queue = self.tasks + 1, max(self.longest_queue, len(queue))
        return now


def report(n, sizes):
    dice = random.Random(20)
    families = record(n, dice)
    nodes, (speed, cost) = sum(families[0][0]), measure(n)
    print(
        f"\nSIMULATION of {n} queens: about {nodes:.2g} nodes, {speed / 1e6:.0f} million a second "
        f"on one core ({nodes / speed / 3600:.1f} hours), {cost * 1000:.1f} ms for each piece."
    )
    print_head(
        "Workers",
        "Time",
        "Efficiency",
        "Tasks",
        "Tasks a second",
        "Scheduler load",
        "Most queued",
    )
    for slots in sizes:
        cluster = Cluster(families, nodes / speed, cost, slots, dice)
        seconds = cluster.run()
        print_row(
            f"{slots:,}",
            f"{seconds:.0f} s",
            f"{nodes / speed / slots / seconds:.0%}",
            f"{cluster.tasks:,}",
            f"{cluster.tasks / seconds:.0f}",
            f"{2 * SCHEDULING * cluster.tasks / seconds:.0%}",
            f"{cluster.longest_queue:,}",
        )
