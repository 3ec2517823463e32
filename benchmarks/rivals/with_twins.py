"""The textbook programs in twins/, which only count."""

import subprocess
from pathlib import Path

from .c_compiler import build


def run(twin, *numbers):
    """The solutions, the nodes and the CPU seconds of the search."""
    program = build(Path(__file__).resolve().parent.parent / "twins" / f"{twin}.c")
    output = subprocess.check_output([program], input=" ".join(map(str, numbers)), text=True)
    solutions, nodes, seconds = output.split()
    return int(solutions), int(nodes), float(seconds)


def count_queens(n):
    return run("queens", n)[0]


def count_langford(n):
    return run("langford", n)[0]
