"""Files as people save them give the clean file's result, and anything else a `FormatError`."""

from collections import Counter
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import backtrack
from problems import Sudoku
from problems.readers import (
    FormatError,
    load,
    read_coloring,
    read_cover,
    read_graph,
    read_maze,
    read_sudokus,
    read_trail,
)

HOUSE = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4)]
MATRIX = [[int((a, b) in HOUSE or (b, a) in HOUSE) for b in range(5)] for a in range(5)]
NAMES = ["North Gate", "Zürich", "Mill", "Quay", "Roof"]
FULL = [[(3 * row + row // 3 + column) % 9 + 1 for column in range(9)] for row in range(9)]
GIVENS = [
    [digit * (r != 4 and (r + c * c) % 3 > 0) for c, digit in enumerate(row)] for r, row in enumerate(FULL)
]
DIGITS = tuple(digit - 1 for row in GIVENS for digit in row)
LINE = "".join(str(digit or ".") for row in GIVENS for digit in row)
MAZE = "#####\n#S  #\n# # #\n#  E#\n#####\n"
COVER = "a b c | x\na b x:1\nc x:1\nc x:2\na\nb\n"


def table(rows, separator=" ", zero="0"):
    return "".join(separator.join(str(cell or zero) for cell in row) + "\n" for row in rows)


@st.composite
def saved(draw, text):
    """The text as an editor might save it, with blank and comment lines."""
    lines = text.splitlines()
    for extra in draw(st.lists(st.sampled_from(["", "# a remark, this", "// another; one"]), max_size=3)):
        lines.insert(draw(st.integers(0, len(lines))), extra)
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    return draw(st.sampled_from(["", "\ufeff"])) + ending.join(lines) + draw(st.sampled_from(["", ending]))


separators = st.sampled_from([" ", ",", ";", "\t", ", ", "  "])

HOUSES = [
    *(table(HOUSE, separator) for separator in " ,;\t"),
    *(table(MATRIX, separator) for separator in ("", " ", ",", ";", "\t")),
    table(MATRIX, ",", ""),
    table([("source", "target", "weight"), *((a, b, 2.5) for a, b in HOUSE)], ","),
    table([("id", "target", "source"), *((n, a, b) for n, (a, b) in enumerate(HOUSE))], ","),
    table([("Von", "Nach", "km"), *((a, b, "2,5") for a, b in HOUSE)], ";"),
    table([("u", "v"), *HOUSE]),
    table([("from", "to"), *((NAMES[a], NAMES[b]) for a, b in HOUSE)], "\t"),
    table((f'"{NAMES[a]}"', f'"{NAMES[b]}"') for a, b in HOUSE),
    table((a, b, "{'weight': 1, 'x': 2}") for a, b in HOUSE),
    table((a, "--", b) for a, b in HOUSE),
    table((f"({a},", f"{b}),") for a, b in HOUSE),
    table((a, b, "# an edge") for a, b in HOUSE),
    table([NAMES, *MATRIX], ","),
    "," + table([NAMES, *([name, *row] for name, row in zip(NAMES, MATRIX))], ","),
    "," + table([range(5), *([number, *row] for number, row in enumerate(MATRIX))], ","),
    "c the house\np edge 5 8\n" + table(("e", a + 1, b + 1) for a, b in HOUSE),
    "p,edge,5,8\n" + table((("e", a + 1, b + 1, " ") for a, b in HOUSE), ","),
]


@pytest.mark.parametrize("text", HOUSES)
@settings(max_examples=8)
@given(st.data())
def test_the_house_in_every_layout(text, data):
    assert backtrack.count(read_trail(data.draw(saved(text)))) == 88


@given(
    st.data(),
    separators,
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1),
    st.booleans(),
)
def test_an_edge_list_is_read_as_written_or_called_ambiguous(data, separator, edges, weighted):
    rows = [(*edge, "0.5") if weighted else edge for edge in edges]
    text = data.draw(saved(table(rows, separator)))
    try:
        assert read_graph(text, "multi").edges == edges
    except FormatError as error:
        assert "say --" in str(error)
        assert read_graph(text, "multi", "edges", header=False).edges == edges


@given(st.data(), separators, st.integers(3, 7))
def test_a_matrix_is_read_as_written(data, separator, n):
    arcs = data.draw(st.sets(st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))))
    text = table(([int((a, b) in arcs) for b in range(n)] for a in range(n)), separator)
    assert read_graph(data.draw(saved(text)), "directed") == (sorted(arcs), list(range(n)), True)


@pytest.mark.parametrize("text", ["p edge 3 1\ne 1 2\n", "a b\nc\n", "a,b\nc,\n", "0 1 0\n1 0 0\n0 0 0\n"])
def test_isolated_vertices_are_kept(text):
    assert backtrack.count(read_coloring(text, 2)) == 4


def test_edges_in_both_directions():
    text = table([*HOUSE, *(edge[::-1] for edge in HOUSE)])
    with pytest.raises(FormatError, match="line 1: .*--directed.*--simple.*--multi"):
        read_trail(text)
    assert backtrack.count(read_trail(text, kind="simple")) == 88
    assert len(read_graph(text, "multi").edges) == 16
    assert read_graph(text, "directed").directed
    assert backtrack.minimize(read_coloring(text)).value == 4


def test_a_row_that_counts_vertices_and_edges():
    assert read_graph("6 8\n" + table(HOUSE), header=True) == (HOUSE, [0, 1, 2, 3, 4, 5], False)


RULED = Sudoku(LINE).draw(FULL)
RULED = (
    "".join(mark if not mark.isdigit() else next(marks) for marks in [iter(LINE)] for mark in RULED) + "\n"
)

SUDOKUS = [
    LINE,
    LINE.replace(".", "0") + "  " + "".join(str(digit) for row in FULL for digit in row) + " # easy",
    f"id,puzzle\n7,{LINE}",
    ",".join(LINE),
    RULED,
    "+-------+-------+-------+\n" + RULED + "+-------+-------+-------+\n",
    RULED.replace("|", "│").replace("-", "─").replace("+", "┼"),
    "Grid 01\n" + table(GIVENS, ""),
    "Sudoku of 2027-01-02\n" + table(GIVENS, "", ".") + "I001\nE450023\n",
    *(table(GIVENS, separator, zero) for separator in (" ", ",") for zero in "0.-_*x"),
    *(table(GIVENS, separator, "") for separator in ",;\t"),
    table([list("ABCDEFGHI"), *GIVENS], ",", ""),
    table([[f"c{n}" for n in range(1, 10)], *GIVENS], ",", ""),
    table([range(1, 10), *GIVENS], ";", ""),
    table([range(10), *([n, *row] for n, row in enumerate(GIVENS, 1))], ",", ""),
    table([["Easy", *[0] * 8], [0] * 9, *GIVENS, [0] * 9], ",", ""),
    table([[0] * 10, *([0, *row] for row in GIVENS)], ",", ""),
    "[" + ",\n ".join(map(str, GIVENS)) + "]",
]


@pytest.mark.parametrize("text", SUDOKUS)
@settings(max_examples=8)
@given(st.data())
def test_a_sudoku_in_every_layout(text, data):
    assert Sudoku(data.draw(saved(text))).givens == DIGITS


@pytest.mark.parametrize("between", ["", "\n", "Next\n", ",,,,,,,,\n"])
@pytest.mark.parametrize("text", [LINE + "\n", table(GIVENS, ""), table(GIVENS, ",", "")])
def test_many_sudokus(text, between):
    assert [puzzle.givens for puzzle in read_sudokus(between.join([text] * 10))] == [DIGITS] * 10


def test_lines_of_sixteen_marks():
    assert [puzzle.n for puzzle in read_sudokus("1..2..1.3.......\n" * 16)] == [4] * 16
    assert [puzzle.n for puzzle in read_sudokus(("." * 16 + "\n") * 16)] == [16]


@pytest.mark.parametrize(
    "symbols", ["0123456789ABCDEF", "123456789ABCDEFG", "ABCDEFGHIJKLMNOP", range(1, 17)]
)
def test_the_alphabets_of_sixteen(symbols):
    digits = [[(4 * r + r // 4 + c) % 16 if (r + c) % 3 else -1 for c in range(16)] for r in range(16)]
    marks = [*map(str, symbols), "."]
    text = table(([marks[digit] for digit in row] for row in digits), "" if isinstance(symbols, str) else " ")
    puzzle = Sudoku(text)
    assert puzzle.givens == tuple(sum(digits, []))
    assert puzzle.symbols == tuple(marks[:-1])


def test_bars_give_the_shape_of_boxes():
    assert Sudoku("..|..|..\n" * 6).box_width == 2
    assert Sudoku("......\n" * 6).box_width == 3


@pytest.mark.parametrize(
    "text",
    [
        MAZE,
        "My maze\n" + MAZE.replace(" ", ".").replace("E", "G"),
        MAZE.replace("S", "A").replace("E", "B"),
        *(table(([cell.strip() for cell in row] for row in MAZE.split("\n")[:-1]), s, "") for s in ",;\t"),
    ],
)
@settings(max_examples=8)
@given(st.data())
def test_a_maze_in_every_layout(text, data):
    paths = backtrack.all_solutions(read_maze(data.draw(saved(text))))
    assert sorted(paths) == [
        ((1, 1), (1, 2), (1, 3), (2, 3), (3, 3)),
        ((1, 1), (2, 1), (3, 1), (3, 2), (3, 3)),
    ]


@pytest.mark.parametrize("text, paths", [("S.\n#E", 1), ("S.  \n#E", 1), ("S. \n#E ", 2)])
def test_stray_spaces_open_no_way_round_a_maze(text, paths):
    assert backtrack.count(read_maze(text)) == paths


@pytest.mark.parametrize("text", ["S#E\n   ", "S#E\n # \n   ", "S#E\n #\n .", "S,#,E\n,,"])
def test_spaces_and_missing_line_ends_are_floor(text):
    assert backtrack.count(read_maze(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        COVER,
        "| Knuth's comment\n" + COVER,
        "My little cover\n" + COVER,
        COVER.replace("a", "#1").replace("b", "0,1"),
        *(COVER.replace(" ", separator) for separator in (",", ";", "\t", ", ")),
    ],
)
@settings(max_examples=8)
@given(st.data())
def test_a_cover_in_every_layout(text, data):
    assert Counter(backtrack.all_solutions(read_cover(data.draw(saved(text))))) == Counter(
        [(0, 1), (1, 3, 4), (2, 3, 4)]
    )


def test_uncovered_items_are_kept():
    assert read_cover("a b\na\n").obstacle == "no option covers 'b'"


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (
            read_trail,
            "p edge 1000000000000 1\ne 1 2",
            "line 1: the number of vertices must be from 0 to 1,000,000",
        ),
        (read_trail, "p edge 3 1\ne 1 4", "line 2: a vertex must be from 1 to 3"),
        (read_trail, "p edge 3 3\ne 1 2", "line 1: 3 edges are promised"),
        (read_trail, "e 1 2\ne 2 3", "line 1: an edge comes before"),
        (read_trail, "0 1 0\n1 0 1\n0 0 0", "line 2: the matrix is not symmetric"),
        (read_trail, table(MATRIX)[:-3], "line 5: this matrix row has 4 entries"),
        (read_trail, table(MATRIX[:4]), "line 1: a matrix must be square"),
        (read_trail, table(MATRIX).replace("1", "2"), "line 1: .*--simple if that is a weight"),
        (read_trail, "0 1\n1 0", "line 1: .*--format matrix or --format edges"),
        (read_trail, "5 8\n" + table(HOUSE), "line 1: '5 8' may count the vertices"),
        (read_trail, "Person,Friend\nAnn,Bob\nBob,Cy", "line 1: .*--header or --no-header"),
        (read_trail, "0 1 2\n1 2\n2 3", "line 1: this row has 3 cells"),
        (read_trail, "a b\nNew York b", "line 2: expected two vertices"),
        (read_trail, "0: 1\n1: 0", "line 1: '0:' is no vertex"),
        (read_trail, "1,2\n2,3\n,3", "line 3: the first vertex is missing"),
        (read_trail, "1,2\n2,3\n#N/A,3", "line 3: '#N/A' stands among vertices that are numbers"),
        (read_sudokus, f"{LINE}\n{LINE[1:]}\n{LINE}", "line 2: 80 cells"),
        (read_sudokus, f"{LINE[1:]} {LINE}", "line 1: 80 cells"),
        (read_sudokus, f"{LINE}\n{LINE[1:]}q", "line 2: cell 81 is 'q'"),
        (read_sudokus, table(GIVENS[:8], ""), "line 1: the grid that starts here has 8 of its 9 rows"),
        (read_sudokus, table(GIVENS, "")[:-2], "line 9: this row has 8 cells"),
        (read_sudokus, table(GIVENS, ",").replace("3", "n/a", 1), "line 1: cell 3 is 'n/a'"),
        (read_sudokus, table([[0] * 9, *GIVENS[1:], [0] * 9], ",", ""), "line 2: cannot tell"),
        (read_sudokus, "15..\n....\n....\n....", "line 1: cell 2 is '5'"),
        (read_maze, "S.\n.x\n.E", "line 2: 'x' in column 2"),
        (read_maze, "S.\nSE", "line 2: a second S"),
        (read_maze, "S.\n..", "the ends must be"),
        (read_cover, "a b\na c\nb", "line 2: 'c' is not among the items of line 1"),
        (read_cover, "a a\na", "line 1: the item 'a' is listed twice"),
        (read_cover, "a | x\na:1", "line 2: 'a:1' colors a primary item"),
        (read_cover, "2:3|a\na", "line 1: .*multiplicities"),
    ],
)
def test_errors_name_file_line_and_cause(tmp_path, reader, text, message):
    path = tmp_path / "input.txt"
    path.write_text(text)
    with pytest.raises(FormatError, match=f"input.txt, (line 1: )?{message}"):
        load(path, reader)


def test_other_encodings_are_refused(tmp_path):
    path = tmp_path / "input.txt"
    path.write_text(table(HOUSE), encoding="utf-16")
    with pytest.raises(FormatError, match="line 1: this is not UTF-8"):
        load(path, read_trail)


pieces = st.sampled_from(
    [*'0123459.,;\t\n\n\n #|:"-+[](){}SEABpecx²٣', "p edge ", "1e999", "source,target", "9" * 5000, "->"]
)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from([*HOUSES, *SUDOKUS, MAZE, COVER]))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(pieces) + text[start + draw(st.sampled_from([0, 1, 2, 10, 999])) :]
    return text


READERS = [
    *(partial(read_trail, format=form) for form in (None, "edges", "matrix", "dimacs")),
    *(
        partial(read_trail, kind=kind, header=header)
        for kind in ("multi", "directed")
        for header in (None, True)
    ),
    read_coloring,
    read_cover,
    read_maze,
    lambda text: read_sudokus(text)[0],
]


@settings(max_examples=400)
@given(st.text() | st.lists(pieces, max_size=40).map("".join) | damaged())
def test_any_text_gives_a_problem_or_a_format_error(text):
    for reader in READERS:
        with suppress(FormatError, backtrack.LimitReached):
            assert backtrack.count(reader(text), backend="python", max_nodes=5) >= 0
