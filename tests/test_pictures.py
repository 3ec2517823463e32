"""The plug-ins' pictures show what the state is."""

import xml.etree.ElementTree as ET
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack.testing import following, paths
from problems import ConstrainedQueens, DistinctQueens, KnightsTour, Maze, Nikolaus, Queens, Sudoku
from problems.pictures import CELL, RHYME

SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [text.text for text in ET.fromstring(svg).iter(f"{SVG}text")]


def squares(svg, kind):
    shapes = [path.get("d") for path in ET.fromstring(svg).iter(f"{SVG}path") if path.get("class") == kind]
    starts = [shape[1:].replace("m", " ").replace("l", " ").split()[:2] for shape in shapes]
    return {(int(float(y) // CELL), int(float(x) // CELL)) for x, y in starts}


def attacked(queens, n):
    return {
        (row, column)
        for row, column in product(range(n), repeat=2)
        if all(row != r for r, _ in queens)
        and any(column == c or abs(row - r) == abs(column - c) for r, c in queens)
    }


@given(st.sampled_from([Queens(8), DistinctQueens(7), ConstrainedQueens(8)]), st.data())
def test_queens_and_the_squares_they_attack(problem, data):
    path = data.draw(paths(problem))
    queens = {divmod(m, 8) for m in path} if isinstance(problem, ConstrainedQueens) else set(enumerate(path))
    with following(problem, path):
        told, untold = problem._repr_svg_(path), problem._repr_svg_()
    assert squares(told, "queen") == queens >= squares(untold, "queen")
    assert squares(told, "cross") == squares(untold, "cross") == attacked(queens, problem.n)


def test_without_the_path_no_queen_is_guessed():
    problem, drawn = Queens(8), []
    for solution in backtrack.solutions(problem):
        drawn.append(squares(problem._repr_svg_(), "queen"))
        assert drawn[-1] <= set(enumerate(solution))
    assert max(map(len, drawn)) == 8 > min(map(len, drawn))


def test_the_house():
    with following(house := Nikolaus(0), [1, 2, 4]):
        svg = house._repr_svg_()
    assert texts(svg)[:8] == ["1", "2", "3", "0", "1", "2", "3", "4"] and svg.count('"arrow"') == 3
    assert texts(svg)[8::2] == list(RHYME)
    assert " ".join(RHYME).replace("- ", "") == "Das ist das Haus vom Nikolaus"
    with following(looped := Nikolaus(0, [[1, 1], [1, 0]]), [0, 1]):
        assert texts(looped._repr_svg_()) == ["1", "2", "0", "1"]


def test_the_maze_the_sudoku_and_the_tour():
    assert str(backtrack.trace(Maze("S.#E\n#..."))).split()[2:12:2] == list("→↓→→↑")

    sudoku = Sudoku("1... ..2. .3.. ...4")
    assert texts(sudoku._repr_svg_()) == list("1234")
    for solution in backtrack.solutions(sudoku):
        assert texts(sudoku._repr_svg_()) == [str(digit) for row in solution for digit in row]

    tour = KnightsTour(3, 4)
    for solution in backtrack.solutions(tour):
        discs = ET.fromstring(tour._repr_svg_()).iter(f"{SVG}circle")
        assert tuple((int(disc.get("cy")) // CELL, int(disc.get("cx")) // CELL) for disc in discs) == solution


@pytest.mark.parametrize("problem", [Queens(65), ConstrainedQueens(65), KnightsTour(65, 3)])
def test_a_board_too_large_to_draw_is_text(problem):
    assert problem._repr_svg_() is None
    assert backtrack.trace(problem, 1).nodes == 1
