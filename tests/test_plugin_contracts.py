"""Every shipped plug-in keeps the protocol, on generated instances."""

import pytest
from hypothesis import strategies as st

import problems
from backtrack.testing import contract_test

flags = st.booleans()
edges = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=9)
amounts = st.integers(0, 9) | st.floats(0, 9)
solved = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]


def house(pairs):
    return problems.Nikolaus(
        None, [[int((a, b) in pairs or (b, a) in pairs) for b in range(5)] for a in range(5)]
    )


def maze(cells):
    text = f"S{''.join(cells)}E"
    return problems.Maze("\n".join(text[start : start + 4] for start in range(0, 16, 4)))


def sudoku(kept):
    return problems.Sudoku("".join(str(digit) if cell in kept else "." for cell, digit in enumerate(solved)))


def knapsack(items, capacity):
    return problems.Knapsack([weight for weight, _ in items], [value for _, value in items], capacity)


INSTANCES = {
    "Coloring": st.builds(problems.Coloring, edges, colors=st.none() | st.integers(0, 4)),
    "ConstrainedQueens": st.builds(problems.ConstrainedQueens, st.integers(0, 9)),
    "DistinctQueens": st.builds(problems.DistinctQueens, st.integers(0, 9)),
    "EulerTrail": st.builds(problems.EulerTrail, edges, directed=flags),
    "ExactCover": st.builds(
        problems.ExactCover, st.lists(st.sets(st.integers(0, 5), min_size=1), max_size=9)
    ),
    "Golomb": st.builds(problems.Golomb, st.integers(1, 6)),
    "HamiltonPath": st.builds(problems.HamiltonPath, edges, cycle=flags),
    "Knapsack": st.builds(knapsack, st.lists(st.tuples(amounts, amounts), max_size=6), amounts),
    "KnightsTour": st.builds(problems.KnightsTour, st.integers(1, 4), st.integers(1, 6), closed=flags),
    "Langford": st.builds(problems.Langford, st.integers(0, 8)),
    "Maze": st.builds(maze, st.lists(st.sampled_from("...#"), min_size=14, max_size=14)),
    "Nikolaus": st.builds(house, edges),
    "Polyominoes": st.builds(
        problems.Polyominoes,
        st.tuples(st.integers(1, 4), st.integers(1, 4)),
        st.just({"I": "##", "L": "#.\n##"}),
        flags,
    ),
    "Queens": st.builds(problems.Queens, st.integers(0, 9)),
    "Sudoku": st.builds(sudoku, st.sets(st.integers(0, 15), max_size=6)),
}


@pytest.mark.parametrize(
    "name", [name for name in problems.__all__ if hasattr(getattr(problems, name), "undo")]
)
def test_plugin(name):
    contract_test(INSTANCES[name], max_nodes=200)()
