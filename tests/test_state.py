"""Capturing, comparing and restoring an object's state."""

import copy
import logging
import random
import threading
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from fractions import Fraction
from functools import cached_property

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrack.state import State, alike, frozen


class Box:
    def __init__(self, **attributes):
        vars(self).update(attributes)


class Slotted:
    __slots__ = ("a", "b")

    def __init__(self):
        self.a = [1]


CHANGES = [
    (lambda: [[0, 0], [0, 0]], "x[1][0] = 7", "self.x[1][0] was 0 and is now 7"),
    (lambda: [1], "x.append(2)", "self.x was [1] and is now [1, 2]"),
    (lambda: [1, 2], "x.reverse()", "self.x was [1, 2] and is now [2, 1]"),
    (lambda: {1}, "x.add(2)", "self.x was {1} and is now {1, 2}"),
    (lambda: {"a": 1}, "x['b'] = 2", "self.x['b'] was absent and is now 2"),
    (lambda: Counter("a"), "x['a'] += 1", "self.x['a'] was 1 and is now 2"),
    (lambda: OrderedDict(a=1), "del x['a']", "self.x['a'] was 1 and is now absent"),
    (lambda: deque([1]), "x.pop()", "self.x was [1] and is now []"),
    (lambda: bytearray(2), "x[1] = 3", "self.x[1] was 0 and is now 3"),
    (lambda: array("i", [0]), "x[0] = 3", "self.x[0] was 0 and is now 3"),
    (lambda: np.zeros((2, 3), int), "x[1, 2] = 5", "self.x[1, 2] was 0 and is now 5"),
    (lambda: ([], 1), "x[0].append(1)", "self.x[0] was [] and is now [1]"),
    (lambda: Box(y=Fraction(1)), "x.y /= 2", "self.x.y was Fraction(1, 1) and is now Fraction(1, 2)"),
    (Slotted, "x.b = 1", "self.x.b was absent and is now 1"),
    (lambda: 0.0, "box.x = 1e-6", "self.x was 0.0 and is now 1e-06"),
    (lambda: float("-inf"), "box.x = 3", "self.x was -inf and is now 3"),
    (lambda: 0, "box.best = 3", "self.best was absent and is now 3"),
]


@pytest.mark.parametrize(("make", "change", "message"), CHANGES)
def test_a_change_is_named_and_put_back_in_place(make, change, message):
    box = Box(x=make())
    x, state = box.x, State(box)
    assert not state.touched() and not state.differences()
    exec(change, {"x": x, "box": box})
    assert [str(difference) for difference in state.residue()] == [message]
    state.restore()
    assert box.x is x and frozen(box) == frozen(Box(x=make()))


@pytest.mark.parametrize(
    ("make", "change", "kind"),
    [
        (Counter, "x['a'] += 1; x['a'] -= 1", "empty entry"),
        (lambda: defaultdict(set), "x[1]", "empty entry"),
        (lambda: defaultdict(Counter), "x[1][2] = 0", "empty entry"),
        (lambda: [0], "x[0] = 0.1 + 0.2 - 0.2 - 0.1", "rounding"),
        (lambda: [0.0, 1e9], "x[0] = 0.1 + 1e9 - 1e9 - 0.1", "rounding"),
        (lambda: {"a": 1, "b": 2}, "x['a'] = x.pop('a')", "reordered"),
        (lambda: {0, 8}, "y = [*x]; x.clear(); x.update(reversed(y))", "reordered"),
    ],
)
def test_harmless_residue(make, change, kind):
    box = Box(x=make())
    state = State(box)
    exec(change, {"x": box.x})
    assert [difference.kind for difference in state.differences()] == [kind]
    assert state.residue() == []


def test_a_small_result_among_small_floats_is_no_rounding():
    box = Box(odds=[1e-15, 2e-15], best=0.0)
    state = State(box)
    box.best = 3e-15
    assert [difference.attribute for difference in state.residue()] == ["self.best"]


def test_scratch_and_cached_properties_are_excused_also_inside_a_wrapper():
    class Cached(Box):
        scratch = ("calls",)

        @cached_property
        def table(self):
            return [1]

    inner = Cached(calls=0, best=0)
    states = State(inner), State(Box(inner=inner))
    inner.calls += len(inner.table)
    assert [state.residue() for state in states] == [[], []]
    inner.best = 1
    assert [state.residue()[0].place for state in states] == ["self.best", "self.inner.best"]


FOUND = []


def test_class_attributes_globals_and_closures_are_state():
    calls = 0

    class Leaky:
        seen = set()

        def go(self):
            nonlocal calls
            calls += 1
            self.seen.add(1)
            FOUND.append(1)

    state = State(Leaky())
    Leaky().go()
    assert {difference.attribute for difference in state.residue()} == {"calls", "Leaky.seen", "FOUND"}
    state.restore()
    assert (calls, Leaky.seen, FOUND) == (0, set(), [])


def test_long_chains_cycles_and_things_that_cannot_be_copied():
    box = Box(lock=threading.Lock(), log=logging.getLogger("x"), dice=random.Random(1), nan=float("nan"))
    link = box.chain = Box(owner=box)
    for _ in range(5000):
        link.next = Box(back=link, mark=0)
        link = link.next
    state = State(box)
    assert state.differences() == []
    link.mark, thrown = 1, box.dice.random()
    assert {difference.attribute for difference in state.residue()} == {"self.chain", "self.dice"}
    state.restore()
    assert link.mark == 0 and box.dice.random() == thrown


values = st.recursive(
    st.integers(1, 3) | st.text("ab", max_size=1),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.sets(st.integers(1, 3))
        | st.dictionaries(st.integers(0, 2), st.tuples(inner), max_size=2)
    ),
    max_leaves=6,
)


@given(values, values)
def test_comparison_agrees_with_equality(a, b):
    for other in (b, copy.deepcopy(a)):
        assert (State(Box(x=a)).residue(State(Box(x=other))) == []) == (a == other)
        assert (frozen(a) == frozen(other)) == (a == other)


def test_alike_forgives_only_rounding():
    assert alike(frozen({"a": [0.1 + 0.2], "b": 1}), frozen({"b": 1, "a": [0.3]}))
    assert not alike(frozen({"a": [0.31]}), frozen({"a": [0.3]}))
    assert not alike(10**20, 10**20 + 1)
