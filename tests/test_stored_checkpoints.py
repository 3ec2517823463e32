"""Checkpoints that a release wrote must open in every later one. Never write these files again."""

import json
import shutil
from itertools import combinations
from pathlib import Path

import pytest

import problems
from backtrack import Search

FOLDER = Path(__file__).with_name("checkpoints_version_1")
K5 = list(combinations(range(5), 2))

COUNTS = {
    "Coloring": (lambda: problems.Coloring(K5, colors=5), 120),
    "ConstrainedQueens": (lambda: problems.ConstrainedQueens(8), 92),
    "DistinctQueens": (lambda: problems.DistinctQueens(8), 12),
    "EulerTrail": (lambda: problems.EulerTrail(K5, start=0), 528),
    "ExactCover": (lambda: problems.ExactCover(combinations("abcdefgh", 2)), 105),
    "HamiltonPath": (lambda: problems.HamiltonPath(K5, start=0), 24),
    "KnightsTour": (lambda: problems.KnightsTour(5, 5, start=(0, 0)), 304),
    "Langford": (lambda: problems.Langford(7), 52),
    "Maze": (lambda: problems.Maze("S...\n....\n....\n...E"), 184),
    "Nikolaus": (problems.Nikolaus, 88),
    "Polyominoes": (lambda: problems.Polyominoes((4, 4), {"D": "##"}, reuse=True), 36),
    "Queens": (lambda: problems.Queens(8), 92),
    "Sudoku": (lambda: problems.Sudoku("." * 16), 288),
}
OPTIMA = {
    "Golomb": (lambda: problems.Golomb(8), Search.minimize, 34),
    "Knapsack": (lambda: problems.Knapsack(range(2, 26, 2), range(2, 26, 2), 51), Search.maximize, 50),
}


def resumed(name, make, backend, folder):
    """The search from the stored file, and the same from the root."""
    path = shutil.copy(FOLDER / f"{name}.json", folder)
    return Search(make(), checkpoint=path, backend=backend), Search(make())


@pytest.mark.parametrize("name", COUNTS)
def test_a_count(name, backend, tmp_path):
    make, total = COUNTS[name]
    stored, fresh = resumed(name, make, backend, tmp_path)
    assert stored.count() == fresh.count() == total
    assert stored.stats.nodes > 0 and stored.stats.solutions < total


@pytest.mark.parametrize("name", OPTIMA)
def test_an_optimum(name, backend, tmp_path):
    make, ask, value = OPTIMA[name]
    stored, fresh = resumed(name, make, backend, tmp_path)
    assert ask(stored)[1:] == ask(fresh)[1:] == (value, True)
    assert 0 < stored.stats.nodes < fresh.stats.nodes


def test_every_plugin_has_a_file():
    plugins = {name for name in problems.__all__ if hasattr(getattr(problems, name), "undo")}
    assert plugins == {*COUNTS, *OPTIMA}
    for name in plugins:  # and none of its code, so that the code may change
        content = json.loads((FOLDER / f"{name}.json").read_text())
        assert all(key.endswith(".checkpoint_version") for key in content["code"]), name


class Words:
    """A user's class, known by its syntax. Changing it is a change to the stored file."""

    def __init__(self):
        self.word = ""

    def candidates(self):
        return [f"{letter!s:>{1}}" for letter in "ab'" if f'{letter}"' != self.word[-1:] + '"']

    def apply(self, letter):
        self.word += letter

    def undo(self, letter):
        self.word = self.word[:-1]

    def is_complete(self):
        return len(self.word) == 5


def test_a_users_class_under_any_version_of_python(backend, tmp_path):
    stored, _ = resumed("Words", Words, backend, tmp_path)
    assert stored.count() == 3 * 2**4 > stored.stats.solutions
