"""Mazes, exact covers, sudokus and queens, against brute force and published counts."""

from collections import Counter
from itertools import combinations, permutations, product
from unittest import mock

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from problems import (
    ConstrainedQueens,
    DistinctQueens,
    ExactCover,
    Langford,
    Maze,
    Polyominoes,
    Queens,
    Sudoku,
)
from problems.cover_tables import BitTable, LinkTable


def room(n):
    return "\n".join(["S" + "." * (n - 1), *["." * n] * (n - 2), "." * (n - 1) + "E"])


@given(st.lists(st.sampled_from(".. #"), min_size=14, max_size=14), st.integers(0, 14), st.integers(0, 15))
def test_maze_paths_match_networkx(backend, cells, start, goal):
    cells.insert(start, "S")
    cells.insert(goal, "E")
    graph = networkx.grid_2d_graph(4, 4)
    graph.remove_nodes_from(divmod(index, 4) for index, cell in enumerate(cells) if cell == "#")
    ends = divmod(cells.index("S"), 4), divmod(cells.index("E"), 4)
    paths = sorted(map(tuple, networkx.all_simple_paths(graph, *ends)))
    maze = Maze("\n".join("".join(cells[row : row + 4]) for row in range(0, 16, 4)))
    assert sorted(backtrack.all_solutions(maze, backend=backend)) == paths
    best = backtrack.minimize(maze, backend=backend)
    assert (best and best.value + 1) == min(map(len, paths), default=None)
    assert (maze.obstacle is None) == bool(paths)


def test_paths_through_open_rooms(backend):
    assert [backtrack.count(Maze(room(n)), backend=backend) for n in range(2, 6)] == [2, 12, 184, 8512]


def test_large_rooms_take_few_nodes(backend):
    assert backtrack.minimize(Maze(room(301)), backend=backend, max_nodes=3000)[1:] == (600, True)
    shut = room(301)[:-2].removesuffix("." * 299)[:-2] + "#\n" + "." * 299 + "#E"
    assert backtrack.first(Maze(shut), backend=backend, max_nodes=1) is None


def brute_covers(options, primary):
    usable = [number for number, option in enumerate(options) if set(option) & set(primary)]
    found = []
    for chosen in (c for size in range(len(primary) + 1) for c in combinations(usable, size)):
        uses = Counter(item for number in chosen for item in options[number])
        colors = {item: {options[n][item] for n in chosen if item in options[n]} for item in uses}
        if all(uses[item] == 1 for item in primary) and all(
            uses[item] == 1 or (len(colors[item]) == 1 and None not in colors[item]) for item in uses
        ):
            found.append(chosen)
    return sorted(found)


color = st.sampled_from([None, "red", "red", 0])
option = st.builds(
    lambda needed, optional: dict.fromkeys(needed) | optional,
    st.lists(st.sampled_from("abcd"), max_size=2),
    st.dictionaries(st.sampled_from("xy"), color),
).flatmap(lambda items: st.permutations(list(items.items())).map(dict))


@pytest.fixture(params=[BitTable, LinkTable], scope="module")
def cover(request):
    def build(*arguments):
        with mock.patch("problems.exact_cover.table_for", request.param):
            return ExactCover(*arguments)

    return build


@given(st.lists(option, min_size=6, max_size=14), st.sampled_from(["abcd", "abcd", "abcde"]))
def test_covers_match_brute_force(backend, cover, options, primary):
    found = backtrack.all_solutions(cover(options, primary, "xy"), backend=backend)
    assert sorted(found) == brute_covers(options, primary)


@given(st.lists(option, max_size=10))
def test_both_tables_keep_the_protocol(cover, options):
    assert backtrack.check(cover(options, "abcd", "xy"), max_nodes=100)


def test_published_numbers_of_covers(backend, cover):
    def count(puzzle):
        return backtrack.count(cover(puzzle.options), backend=backend)

    assert [count(Langford(n)) // 2 for n in range(3, 9)] == [1, 1, 0, 0, 26, 150]
    assert [count(Polyominoes((n, n), {"D": "##"}, reuse=True)) for n in (2, 4, 6)] == [2, 36, 6728]


def test_pentominoes_on_3_by_20():
    puzzle = Polyominoes((3, 20))
    pictures = {puzzle.draw(solution) for solution in backtrack.all_solutions(puzzle)}
    assert len(pictures) == 8
    assert all(Counter(picture.split()) == Counter("FILNPTUVWXYZ" * 5) for picture in pictures)


def test_colors_can_be_written_three_ways():
    options = [["p", "x:red"], ["q", ("x", "red")], {"q": None, "x": "blue"}, ["x:red"]]
    assert backtrack.all_solutions(ExactCover(options, secondary=["x"])) == [(0, 1)]


def test_an_item_in_no_option():
    problem = ExactCover(["ab"], primary="abc")
    assert backtrack.count(problem) == 0
    assert problem.obstacle == "no option covers 'c'"


def test_a_large_sparse_cover(backend):
    options = [(cell, cell + 1) for cell in range(19_999)]
    assert backtrack.all_solutions(ExactCover(options), backend=backend) == [tuple(range(0, 19_999, 2))]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((["aa"],), "twice"),
        ((["ab"], "a"), "'b', which is not primary or secondary"),
        ((["ab"], "ab", "b"), "both primary and secondary"),
        (([{"a": "red"}],), "not a secondary item"),
        ((["a b"],), "not a list of items"),
        (({"name": "ab"},), "list of options"),
    ],
)
def test_bad_covers(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        ExactCover(*arguments)


def is_sudoku(rows, box_width):
    n = len(rows)
    boxes = Counter((r // (n // box_width), c // box_width, rows[r][c]) for r in range(n) for c in range(n))
    return len(boxes) == n * n and all(sorted(line) == list(range(1, n + 1)) for line in (*rows, *zip(*rows)))


SMALL_GRIDS = [
    (*top, *bottom)
    for top, bottom in product(
        [
            pair
            for pair in product(permutations(range(1, 5)), repeat=2)
            if len({*pair[0][:2], *pair[1][:2]}) == 4
        ],
        repeat=2,
    )
    if is_sudoku((*top, *bottom), 2)
]


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.integers(1, 4), max_size=5))
def test_small_sudokus_match_brute_force(backend, givens):
    assert len(SMALL_GRIDS) == 288
    puzzle = Sudoku([[givens.get((row, column), 0) for column in range(4)] for row in range(4)])
    expected = [grid for grid in SMALL_GRIDS if all(grid[r][c] == digit for (r, c), digit in givens.items())]
    assert sorted(backtrack.all_solutions(puzzle, backend=backend)) == expected


@pytest.mark.parametrize(("n", "box_width"), [(6, 3), (9, 3), (12, 4), (16, 4), (25, 5)])
def test_sudokus_of_every_size(backend, n, box_width):
    full = [[(r * box_width + r // (n // box_width) + c) % n + 1 for c in range(n)] for r in range(n)]
    givens = [
        [digit * ((r * r + 3 * c + r * c) % 7 < 4) for c, digit in enumerate(row)]
        for r, row in enumerate(full)
    ]
    puzzle = Sudoku(givens)
    rows = backtrack.first(puzzle, backend=backend)
    assert is_sudoku(rows, box_width)
    assert all(given in (0, digit) for given, digit in zip(sum(givens, []), sum(rows, ())))
    assert backtrack.all_solutions(Sudoku(puzzle.draw(rows))) == [rows]


def test_clashing_givens_are_named():
    puzzle = Sudoku("1...\n.1..\n....\n....")
    assert backtrack.count(puzzle) == 0
    assert puzzle.obstacle == "givens clash: 1 is twice in a box, at row 1, column 1 and row 2, column 2"


def images(columns):
    for _ in range(4):
        columns = tuple(len(columns) - 1 - columns.index(row) for row in range(len(columns)))
        yield from (columns, columns[::-1])


@pytest.mark.parametrize(("n", "classes"), list(enumerate([1, 1, 0, 0, 1, 2, 1, 6, 12, 46])))
def test_queens_variants_match_the_textbook(backend, n, classes):
    every = backtrack.all_solutions(Queens(n))
    distinct = backtrack.all_solutions(DistinctQueens(n), backend=backend)
    assert distinct == sorted({min(images(solution)) for solution in every})
    assert len(distinct) == classes
    assert sorted(backtrack.all_solutions(ConstrainedQueens(n), backend=backend)) == every


@pytest.mark.parametrize("n", [47, 106, 108, 120, 1000])
def test_many_queens(backend, n):
    columns = backtrack.first(ConstrainedQueens(n), backend=backend, max_nodes=n + 1000)
    assert all(len({column + slope * row for row, column in enumerate(columns)}) == n for slope in (-1, 0, 1))
    assert set(columns) == set(range(n))
