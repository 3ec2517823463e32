"""What mypy sees in a user's program."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
from collections.abc import Iterator
from typing import assert_type

import backtrack
from problems import Nikolaus, Queens


class Word:
    def candidates(self) -> Iterator[str]:
        yield "a"
    def apply(self, letter: str) -> None: ...
    def undo(self, letter: str) -> None: ...
    def is_complete(self) -> bool:
        return True


class Board(Word):
    def snapshot(self) -> list[bytes]:
        return []


class Declared(Word, backtrack.Problem[str]): ...


class Mismatched(backtrack.Problem[int]):
    def apply(self, move: str) -> None: ...  # wrong


assert_type(backtrack.first(Word()), tuple[str, ...] | None)
assert_type(backtrack.first(Declared()), tuple[str, ...] | None)
assert_type(backtrack.first(Board()), list[bytes] | None)
assert_type(backtrack.all_solutions(Word()), list[tuple[str, ...]])
assert_type(backtrack.all_solutions(Board(), timeout=1), list[list[bytes]])
assert_type(next(backtrack.solutions(Queens(8))), tuple[int, ...])
assert_type(next(backtrack.solutions(Nikolaus())), tuple[int, ...])
assert_type(backtrack.count(Board()), int)
assert_type(backtrack.Search(Word()).all_solutions(), list[tuple[str, ...]])
assert_type(backtrack.Search(Board(), backend="native").first(), list[bytes] | None)
assert_type(backtrack.Search(Word()).stats.nodes, int)

backtrack.count(object())  # wrong
backtrack.count(Word(), backend="c")  # wrong
backtrack.count(Word(), timeuot=1)  # wrong
"""


def test_mypy_knows_moves_solutions_and_options(tmp_path):
    pytest.importorskip("mypy")
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--config-file=", "--strict", "--follow-imports=silent"]
    command += ["--cache-dir", tmp_path / "cache", program]
    result = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, text=True)
    flagged = {int(line) for line in re.findall(r"program\.py:(\d+): error", result.stdout)}
    wrong = {number for number, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# wrong")}
    assert flagged == wrong, result.stdout + result.stderr
