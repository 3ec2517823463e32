"""Building C."""

import os
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

COMPILER = os.environ.get("CC", "cc")

_folder = TemporaryDirectory()


@cache
def build(source, *flags):
    """The path of the program, which is compiled once in a process."""
    program = Path(_folder.name, source.stem)
    subprocess.run([COMPILER, "-O3", "-march=native", *flags, "-o", program, source], check=True)
    return program
