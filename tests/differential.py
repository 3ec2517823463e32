"""Running one function under CPython and as machine code, and comparing all that it did."""

import copy
from unittest import mock

import backtrack
from backtrack import switch
from backtrack.native.build import Build


def drafts():
    """Inside this, even small programs start as drafts."""
    return mock.patch.object(switch, "PATIENCE", 0.0)


def optimized():
    """Inside this, every slice waits for optimized code."""
    next_heat = Build.next_heat
    return mock.patch.object(Build, "next_heat", lambda build: build.optimize(None) and next_heat(build))


class Calls:
    """A problem with one child for each row of arguments, which calls the function on it."""

    def __init__(self, function, rows):
        self.function = function
        self.rows = rows
        self.results = []
        self.at = -1

    def candidates(self):
        return range(len(self.rows)) if self.at < 0 else []

    def apply(self, at):
        self.at = at

    def undo(self, at):
        self.at = -1

    def is_complete(self):
        if self.at < 0:
            return False
        self.results.append(self.function(*self.rows[self.at]))
        return True


def outcome(function, rows, backend):
    problem = Calls(function, copy.deepcopy(list(rows)))
    search = backtrack.Search(problem, backend=backend)
    try:
        search.count()
        error = None
    except backtrack.NotCompilable:
        raise
    except Exception as raised:
        error = type(raised), str(raised)
    return problem, error, search.stats


def agree(function, *rows, in_python=False):
    """Both back ends give the same results, leave the same arguments and raise the same error.

    Unless it raises or `in_python` is set, machine code must have done all the work.
    """
    rows = rows or [()]
    expected, expected_error, _ = outcome(function, rows, "python")
    for setting in drafts(), optimized():
        with setting:
            found, error, stats = outcome(function, rows, "native")
        assert error == expected_error, (error, expected_error)
        for row, ours, theirs in zip(rows, found.results, expected.results):
            assert repr(ours) == repr(theirs), f"for the arguments {row!r}"
        assert len(found.results) == len(expected.results)
        assert repr(found.rows) == repr(expected.rows)
        if not error and not in_python:
            assert stats.backend == "native", "machine code left a node to Python"
    return found.results


def refusal(function, *row):
    """Why the function does not compile."""
    explanation = backtrack.explain(Calls(function, [row]))
    assert not explanation.compiles
    return str(explanation)
