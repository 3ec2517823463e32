"""backtrack.testing: generated problems and generated paths."""

import pytest
from hypothesis import find, given
from hypothesis import strategies as st
from test_check import Perms
from test_check_answers import Bins

from backtrack import ContractError
from backtrack.testing import check_path, contract_test, following, paths
from problems import Queens

test_collected_by_pytest = contract_test(st.builds(Queens, st.integers(0, 9)))


class SticksAtThree(Perms):
    def undo(self, i):
        super().undo(i)
        self.used[i] = i == 3


def test_a_failing_instance_shrinks():
    with pytest.raises(ContractError, match="restore self.used") as caught:
        contract_test(st.builds(SticksAtThree, st.integers(0, 9)))()
    assert "SticksAtThree(4)" in "".join(caught.value.__notes__)


def test_a_problem_is_no_strategy():
    with pytest.raises(TypeError, match="st.builds"):
        contract_test(Queens(4))


@given(paths(Queens(6)))
def test_paths_are_legal(path):
    assert all(b != a and abs(b - a) != j - i for j, b in enumerate(path) for i, a in enumerate(path[:j]))
    with following(queens := Queens(6), path):
        assert queens.row == len(path)
    assert vars(queens) == vars(Queens(6))
    assert check_path(queens, path).nodes > len(path)


def test_paths_reach_solutions_and_keep_to_their_length():
    assert find(paths(Queens(4)), lambda path: len(path) == 4) == (1, 3, 0, 2)
    assert find(paths(Perms(9), max_length=2), lambda path: len(path) >= 2) == (0, 1)


@given(paths(Bins(fresh=False)))
def test_moves_that_change(path):
    with following(bins := Bins(fresh=False), path):
        assert sum(map(len, bins.bins)) == len(path)


def test_a_path_is_checked_with_its_siblings():
    class Deep(Perms):
        def undo(self, i):
            sticks = self.path == [7, 6, 5, 0]
            super().undo(i)
            self.used[i] = sticks

    assert check_path(Deep(8), (1, 2)).nodes == 1 + 8 + 7 + 6
    with pytest.raises(ContractError, match=r"\[7, 6, 5, 0\]"):
        check_path(Deep(8), (7, 6, 5, 1))
    with pytest.raises(ValueError, match=r"1 is no candidate after \[1\]"):
        check_path(Deep(8), (1, 1))
