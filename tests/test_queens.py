from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import queens_by_brute_force

import backtrack
from problems import Queens

SOLUTIONS = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724]  # OEIS A000170
NODES = [1, 2, 3, 6, 17, 54, 153, 552, 2057, 8394, 35539]  # OEIS A319283


@pytest.mark.parametrize("n", range(len(SOLUTIONS)))
def test_published_counts(backend, n):
    search = backtrack.Search(Queens(n), backend=backend)
    assert (search.count(), search.stats.nodes) == (SOLUTIONS[n], NODES[n])


@pytest.mark.parametrize("n", range(8))
def test_solutions_match_brute_force_in_order(backend, n):
    assert backtrack.all_solutions(Queens(n), backend=backend) == queens_by_brute_force(n)


def test_nodes_by_level(backend):
    levels = [1, 8, 42, 140, 344, 568, 550, 312, 92]  # OEIS A319284
    for depth in range(9):
        search = backtrack.Search(Queens(8), backend=backend, max_depth=depth)
        assert search.count() == (92 if depth == 8 else 0)
        assert search.stats.nodes == sum(levels[: depth + 1])


@given(st.integers(1, 12), st.data())
def test_candidates_are_the_safe_squares_and_undo_inverts_apply(n, data):
    board, placed, states = Queens(n), [], []
    while not board.is_complete():
        row = len(placed)
        safe = [c for c in range(n) if all(abs(c - q) not in (0, row - r) for r, q in enumerate(placed))]
        assert board.candidates() == safe
        if not safe:
            break
        states.append(deepcopy(vars(board)))
        placed.append(data.draw(st.sampled_from(safe)))
        board.apply(placed[-1])
    while placed:
        board.undo(placed.pop())
        assert vars(board) == states.pop()


@given(st.integers(0, 6))
def test_a_search_starts_where_the_board_stands(backend, column):
    board = Queens(7)
    board.apply(column)
    rests = [columns[1:] for columns in backtrack.solutions(Queens(7)) if columns[0] == column]
    assert backtrack.all_solutions(board, backend=backend) == rests
    assert board.row == 1


@pytest.mark.parametrize("n", [-1, 2.5, "8", None, True, 10**12])
def test_a_bad_size_is_refused(n):
    with pytest.raises(ValueError, match="n must be a whole number"):
        Queens(n)
