"""Reading an object's attributes gives what `vars` gives, and leaves the object as fast as it was."""

import gc
import sys
from dataclasses import dataclass

import pytest

import backtrack
from backtrack.state.inline import own_attributes
from problems import Queens


class Plain:
    shared = 0

    def __init__(self, *values):
        self.first, self.second = values[:2]
        if values[2:]:
            self.shared = values[2]

    @property
    def derived(self):
        raise AssertionError(self.derived)


@dataclass
class Record:
    size: int
    row: int = 0


class Listing(list):
    def __init__(self):
        self.first = 1
        self.append(1)


def extended():
    thing = Plain(0, 0)
    thing.foreign = 0
    return thing


def shrunk():
    thing = Plain(1, 1)
    del thing.first
    return thing


def test_it_agrees_with_vars():
    makers = [extended, shrunk, Listing, lambda: Record(0)]
    makers += [lambda values=values: Plain(*values) for values in [(1, 2), (2, 1), (0, 0, 0), ({}, [], 5)]]
    for make in makers * 2:
        thing = make()
        assert own_attributes(thing) == vars(thing) == own_attributes(thing)


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="a dict no longer slows an object")
@pytest.mark.parametrize("workers", [1, 2])
def test_a_long_search_gives_the_problem_no_dict(tmp_path, workers):
    problem = Queens(7)
    backtrack.count(
        problem, checkpoint=tmp_path / "a", checkpoint_interval=0, workers=workers, backend="python"
    )
    assert dict not in map(type, gc.get_referents(problem))
