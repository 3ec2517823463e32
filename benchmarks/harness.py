"""What the benchmarks share: the baselines, the clocks and the table."""

import argparse
import json
import os
import platform
import subprocess
import sys
import threading
import time
from functools import cache
from pathlib import Path

from rivals import with_twins

import backtrack

HERE = Path(__file__).resolve().parent

WARM_UP = 0.02 if "--quick" in sys.argv else 0.7

CACHE_BYTECODE = """
import compileall, backtrack.checking, backtrack.cli, backtrack.long, backtrack.view, problems, harness
for package in backtrack, problems:
    compileall.compile_dir(package.__path__[0], quiet=1)
harness.load_compiler()
"""


def bare_count(problem):
    """Count solutions with the recursive driver that one would write by hand."""

    def plain():
        if problem.is_complete():
            return 1
        total = 0
        for move in list(problem.candidates()):
            problem.apply(move)
            total += plain()
            problem.undo(move)
        return total

    def with_hooks():
        if prunes and problem.is_dead_end():
            return 0
        total = 0
        if problem.is_complete():
            if not extends:
                return 1
            total = 1
        for move in list(problem.candidates()):
            problem.apply(move)
            total += with_hooks()
            problem.undo(move)
        return total

    prunes, extends = hasattr(problem, "is_dead_end"), getattr(problem, "extends_solutions", False)
    return with_hooks() if prunes or extends else plain()


def timed(call, *arguments, **keywords):
    """The call's result and the CPU seconds that it took."""
    began = time.process_time()
    result = call(*arguments, **keywords)
    return result, time.process_time() - began


def best_of(repeats, *contenders):
    """The least seconds of each contender. They take turns, and each returns (answer, seconds).

    All must give the same answer, which is returned first.
    """
    rounds = [[contender() for contender in contenders] for _ in range(repeats)]
    answers = {answer for results in rounds for answer, _ in results}
    if len(answers) != 1:
        sys.exit(f"the answers differ: {rounds}")
    return answers.pop(), *(min(seconds for _, seconds in results) for results in zip(*rounds))


def count_with_nodes(problem, **options):
    search = backtrack.Search(problem, **options)
    return search.count(), search.stats.nodes


def count_up_to(problem, nodes, **options):
    """Search at most so many nodes, and return how many it was."""
    search = backtrack.Search(problem, max_nodes=nodes, **options)
    try:
        search.count()
    except backtrack.LimitReached:
        pass
    return search.stats.nodes


def compile_seconds(make):
    """The wait for machine code: a first native run less a second, on a few nodes of a new class."""
    _, first = timed(count_up_to, make(), 2000, backend="native")
    _, warm = timed(count_up_to, make(), 2000, backend="native")
    return first - warm


def warm_up(call):
    """Repeat a search until LLVM has optimized it. Returns the CPU seconds of that, in the background."""
    before = time.process_time() - time.thread_time()
    for _ in range(2):
        end = time.perf_counter() + WARM_UP
        while call() is not None and time.perf_counter() < end:
            pass
        for thread in threading.enumerate():
            if thread.name == "backtrack-compiler":
                thread.join()
    return time.process_time() - time.thread_time() - before


def load_compiler():
    """Import the compiler and start LLVM, so that no class's compile time includes that."""

    class Countdown:
        def __init__(self):
            self.left = 3

        def candidates(self):
            return [1]

        def apply(self, move):
            self.left -= move

        def undo(self, move):
            self.left += move

        def is_complete(self):
            return self.left == 0

    backtrack.count(Countdown(), backend="native")


def beside_c(job, repeats):
    """Race a job against its C twin: (solutions, nodes), then the seconds of C, of a warm run here,
    of compiling, and of optimizing.
    """

    def twin():
        solutions, nodes, seconds = with_twins.run(job.twin, *job.numbers)
        return (solutions, nodes), seconds

    compiling = compile_seconds(job.make)
    optimizing = warm_up(lambda: backtrack.count(job.make(), backend="native"))
    results = best_of(repeats, twin, lambda: timed(count_with_nodes, job.make(), backend="native"))
    return *results, compiling, optimizing


@cache
def environment():
    """That of a fresh process. It finds its bytecode cached, as after an install."""
    folders = [str(HERE), str(Path(backtrack.__file__).parent.parent)]
    result = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    result |= {"PYTHONPATH": os.pathsep.join(folders), "PYTHONPYCACHEPREFIX": str(HERE / "__pycache__")}
    subprocess.run([sys.executable, "-c", CACHE_BYTECODE], env=result, check=True)
    return result


def in_fresh_process(code, *arguments):
    """Run Python code in a new interpreter that can import these modules. It prints its result as JSON."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=environment(), text=True))


def apart(function, *arguments):
    """Call a function of a benchmark in a fresh process."""
    module = Path(function.__code__.co_filename).stem
    call = f"{module}.{function.__name__}(*json.loads(sys.argv[1]))"
    return in_fresh_process(f"import json, sys, {module}; print(json.dumps({call}))", json.dumps(arguments))


def parser(description):
    """The options that every benchmark takes."""
    result = argparse.ArgumentParser(description=description)
    result.add_argument("--quick", action="store_true", help="small sizes, only to try the script")
    result.add_argument("--repeats", type=int, default=3, help="take the best of so many runs (default 3)")
    return result


def print_machine(clock="CPU time on one core."):
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.machine()
    system = f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
    print(f"{processor}, {system}. {clock}")


def print_head(*titles):
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(seconds):
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def verdict(met):
    return "met" if met else "**missed**"
