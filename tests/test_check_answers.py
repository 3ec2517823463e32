"""check() on candidates, bounds, keys and forgotten returns, and its ways out."""

import itertools
import random

import pytest
from test_check import Perms, complaint, passes
from test_styles import BESIDE, STYLES, load, stem

import backtrack
from backtrack import ContractError, check
from backtrack.state import frozen
from problems import Queens

# Candidates


def test_candidates_that_repeat():
    class Repeats(Perms):
        def candidates(self):
            return super().candidates() + [3] * (self.path in ([0, 1, 2], [2]))

    text = complaint(Repeats())
    assert "repeats the move 3" in text and text.endswith("after the moves [2]")


class Bins:
    def __init__(self, fresh):
        self.bins, self.left, self.fresh = [[], []], 3, fresh

    def candidates(self):
        return [list(b) for b in self.bins] if self.fresh else self.bins

    def apply(self, bin):
        bin.append(1)
        self.left -= 1

    def undo(self, bin):
        bin.pop()
        self.left += 1

    def is_complete(self):
        return not self.left


def test_equal_parts_of_the_state_are_different_moves():
    assert passes(Bins(fresh=False)) == (15, 8, True, ())
    assert "repeats the move []" in complaint(Bins(fresh=True))


def test_fresh_objects_and_functions_as_moves():
    class Step:
        def __init__(self, owner, i):
            self.owner, self.i = owner, i

    class Fresh(Perms):
        def candidates(self):
            return [(Step(self, i), lambda i=i: i) for i in super().candidates()]

        def apply(self, move):
            super().apply(move[1]())

        def undo(self, move):
            super().undo(move[0].i)

    assert passes(Fresh()) == (65, 24, True, ())


def test_candidates_that_change():
    class Turns(Perms):
        turn = 0

        def candidates(self):
            self.turn += len(self.path) == 1
            return super().candidates()[self.turn % 2 :]

    class UsedUp(Perms):
        moves = iter(range(4))

        def candidates(self):
            return self.moves

    class Hidden(Perms):
        ticks = itertools.count()

        def candidates(self):
            return super().candidates()[next(self.ticks) > 5 :]

    text = complaint(Turns())
    assert "changes between calls" in text and "self.turn" in text and text.endswith("[0]")
    assert "changes between calls" in complaint(UsedUp())
    assert "changes between calls" in complaint(Hidden())


def test_shuffled_candidates_pass():
    class Shuffled(Perms):
        def candidates(self):
            return random.sample(moves := super().candidates(), len(moves))

    assert passes(Shuffled()) == (65, 24, True, ())


# Bounds and keys


class Costs(Perms):
    def objective(self):
        return sum(place * i for place, i in enumerate(self.path))


@pytest.mark.parametrize(("name", "sign"), [("lower_bound", 1), ("upper_bound", -1)])
def test_a_bound_that_cuts_off_a_better_solution(name, sign):
    def bound(self, slack):
        rest = itertools.permutations(self.candidates())
        values = [sum(place * i for place, i in enumerate([*self.path, *tail])) for tail in rest]
        return sign * (min(sign * value for value in values) + slack * (self.path in ([0, 1, 2], [3, 1])))

    assert passes(type("Tight", (Costs,), {name: lambda self: bound(self, 0)})()).complete
    text = complaint(type("Greedy", (Costs,), {name: lambda self: bound(self, 1)})())
    assert text.startswith(f"{name}() cuts off a better solution\n  where: after the moves [3, 1],")


@pytest.mark.parametrize("n", [6, 8, 40])
def test_equal_keys_over_unequal_subtrees(n):
    class ColumnsOnly(Queens):
        def state_key(self):
            return tuple(self.columns)

    class Whole(Queens):
        def state_key(self):
            return tuple(self.columns + self.sums + self.differences)

    text = complaint(ColumnsOnly(n), 3000)
    assert text.startswith("state_key() gives") and "differs: self.differences" in text
    assert passes(Whole(n), 300).nodes > 100


def test_keys_under_a_symmetry_and_round_a_cycle():
    class Ring:
        def __init__(self, modulus):
            self.at, self.modulus = 0, modulus

        def candidates(self):
            return [1, -1]

        def apply(self, step):
            self.at += step

        def undo(self, step):
            self.at -= step

        def is_complete(self):
            return self.at % 6 == 3

        def state_key(self):
            return self.at % self.modulus

    assert not passes(Ring(6), 300).complete
    assert "self.at" in complaint(Ring(4))
    assert passes(type("Level", (Perms,), {"state_key": lambda self: len(self.path)})()).complete
    assert "differ" in complaint(type("Constant", (Perms,), {"state_key": lambda self: 0})())
    assert "unhashable" in complaint(type("Listed", (Perms,), {"state_key": lambda self: self.used})())


# Returns


def no_return(self):
    len(self.path) == self.n  # noqa: B015


def only_a_no(self):
    if len(self.path) < self.n:
        return False


def only_a_yes(self):
    if len(self.path) == self.n and self.n < 5:
        return True


@pytest.mark.parametrize("method", [no_return, only_a_no, lambda self: no_return(self)])
def test_an_is_complete_that_forgot_its_return(method):
    text = complaint(type("Silent", (Perms,), {"is_complete": method})())
    assert text.startswith("is_complete() returned None") and "is a return missing?" in text


def test_none_may_mean_no():
    terse = type("Terse", (Perms,), {"is_complete": only_a_yes})
    assert [passes(terse(n)).solutions for n in (4, 5)] == [24, 0]


@pytest.mark.parametrize("name", ["candidates", "snapshot", "objective", "lower_bound", "state_key"])
def test_other_methods_that_forgot_their_return(name):
    text = complaint(type("Silent", (Costs,), {name: no_return})())
    assert text.startswith(f"{name}() returned None")


def test_an_is_complete_that_forgot_to_call():
    assert "always counts as True" in complaint(type("Eager", (Perms,), {"is_complete": lambda s: s.apply})())


# Ways out


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_arrives_as_itself(error):
    class Raises(Perms):
        def is_complete(self):
            if self.path == [1, 0]:
                raise error
            return super().is_complete()

    problem = Raises()
    with pytest.raises(error) as caught:
        check(problem)
    assert caught.value.__notes__ == ["backtrack: after the moves [1, 0]"]
    assert frozen(problem) == frozen(Raises())


def test_bad_arguments():
    with pytest.raises(ContractError, match="is a class"):
        check(Queens)
    with pytest.raises(ValueError, match="timeout"):
        check(Queens(4), timeout=-1)
    with pytest.raises(ContractError, match="scratch"):
        check(type("Odd", (Perms,), {"scratch": 3})())
    held = backtrack.solutions(problem := Queens(4))
    next(held)
    with pytest.raises(ContractError, match="another search"):
        check(problem)
    assert next(held) == (2, 0, 3, 1)


@pytest.mark.parametrize("path", STYLES + BESIDE, ids=stem)
def test_correct_classes_in_many_styles_pass(path):
    case = load(path)
    if path.stem == "maximal_cliques":  # its moves are the next states, and several cliques end in (0, 0)
        assert "repeats the move (0, 0)" in complaint(case.small())
        return
    report = passes(case.small(), 3000)
    assert report.solutions == case.SMALL_COUNT or not report.complete
    assert passes(case.make(), 300).nodes == 300
