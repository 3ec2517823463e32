"""trace(): the recording against the engine's own tallies, and its text and SVG forms."""

import html
import xml.etree.ElementTree as ET
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack import ContractError, trace
from backtrack.view import film
from problems import Golomb, Nikolaus, Queens

SVG = "{http://www.w3.org/2000/svg}"
NASTY = [
    "</script><script>window.hit=1</script>",
    "<!--<script>",
    '"><img src=x onerror=hit=1>',
    "$data &amp;",
]
ODD = ["", "a\nb", "\0\x1b[31m", "\ud800", "\u2028", "🂡" * 500, 10**5000, object(), None]


class Nested:
    """A tree of lists; True is a solution and None is given up."""

    def __init__(self, tree):
        self.stack = [tree]

    def candidates(self):
        return range(len(self.stack[-1]))

    def apply(self, i):
        self.stack.append(self.stack[-1][i])

    def undo(self, i):
        self.stack.pop()

    def is_complete(self):
        return self.stack[-1] is True

    def is_dead_end(self):
        return self.stack[-1] is None


class Words:
    def __init__(self, words):
        self.words, self.said = words, []

    def candidates(self):
        return self.words

    def apply(self, word):
        self.said.append(word)

    def undo(self, word):
        self.said.pop()

    def is_complete(self):
        return bool(self.said)


class Chain(Words):
    def is_complete(self):
        return False


def flat(tree, depth=0):
    yield depth, "inner" if tree and tree is not True else str(tree)
    for child in tree if isinstance(tree, list) else ():
        yield from flat(child, depth + 1)


trees = st.recursive(st.sampled_from([True, None]), lambda inner: st.lists(inner, max_size=4), max_leaves=20)


@given(trees, st.integers(1, 30))
def test_the_recording_is_the_start_of_the_tree(tree, max_nodes):
    everything = list(flat(tree))
    expected = everything[:max_nodes]
    kinds, depths = Counter(kind for _, kind in expected), Counter(depth for depth, _ in expected)
    problem = Nested(tree)
    seen = trace(problem, max_nodes)
    assert (seen.solutions, seen.dead_ends, seen.pruned) == (kinds["True"], kinds["[]"], kinds["None"])
    assert seen.per_depth == [depths[depth] for depth in range(len(depths))]
    assert seen.complete == (expected == everything) == ("Cut short" not in str(seen))
    assert len(str(seen).splitlines()) == len(expected) + 1
    assert len(ET.fromstring(seen.svg()).findall(f"{SVG}g")) == len(expected)
    assert problem.stack == [tree]


def test_the_house():
    seen = trace(Nikolaus(0))
    assert (seen.nodes, seen.solutions, seen.dead_ends, seen.complete) == (240, 44, 10, True)


def test_text():
    assert str(trace(Nested([[True, []], None, [True, True]]), max_nodes=7)).splitlines() == [
        "start",
        "├─ 0",
        "│  ├─ 0  solution",
        "│  └─ 1  dead end",
        "├─ 1  pruned: is_dead_end() gives it up",
        "└─ 2  (1 not tried)",
        "   ├─ 0  solution",
        "Nested: 7 nodes, 2 solutions, 1 dead end, 1 pruned. Cut short by max_nodes=7; the search goes on.",
    ]


class Steps:
    """Up a ladder by ones and twos; with `size` it is a ring."""

    def __init__(self, size=None):
        self.at, self.size = 0, size

    def candidates(self):
        return [step for step in (1, 2) if self.size or self.at + step <= 8]

    def apply(self, step):
        self.at += step

    def undo(self, step):
        self.at -= step

    def is_complete(self):
        return self.at == 8 and not self.size

    def state_key(self):
        return self.at % self.size if self.size else self.at


@pytest.mark.parametrize(
    ("problem", "question", "reason"),
    [
        (Golomb(5), "minimize", "lower_bound() is"),
        (Steps(), "count", "state_key() was seen before"),
        (Steps(4), "first", "state_key() was seen before"),
        (Queens(6), "first", "Stopped at the first solution"),
    ],
)
def test_each_question_records_the_search_that_answers_it(problem, question, reason):
    search = backtrack.Search(problem, backend="python")
    getattr(search, question)()
    seen = trace(problem, question=question)
    assert seen.nodes == search.stats.nodes and reason in str(seen)


def test_keys_cut_only_cycles_by_default():
    assert trace(Steps()).solutions == 34
    assert trace(Steps(4)).complete
    assert str(trace(Steps(4), max_depth=3)).count("max_depth is reached") == 8


def test_a_deep_path_takes_linear_space():
    short, long = (trace(Chain([0]), n) for n in (1500, 3000))
    assert long.per_depth == [1] * 3000
    for form in (str, type(long).svg, type(long).html):
        assert len(form(long)) < 2.1 * len(form(short))


def test_states_past_the_budget_are_left_out(monkeypatch):
    whole = trace(Queens(7))
    monkeypatch.setattr(film, "MAX_READ", 10_000)
    thin = trace(Queens(7))
    assert str(thin) == str(whole) and len(thin.html()) < len(whole.html()) - 10_000


def test_any_move_stays_text(tmp_path):
    seen = trace(Words(NASTY + ODD), title=NASTY[0])
    for name in ("x.html", "x.SVG", "x.txt"):
        seen.save(tmp_path / name)
    picture = ET.parse(tmp_path / "x.SVG").getroot()
    tips = [group[0].text for group in picture.iter(f"{SVG}g")]
    assert tips[1:5] == NASTY and not list(picture.iter(f"{SVG}script"))
    assert len((tmp_path / "x.txt").read_text("utf-8").splitlines()) == len(NASTY + ODD) + 2
    assert (tmp_path / "x.html").read_text("utf-8").count("<script") == 2


def test_a_notebook_shows_the_player_or_the_picture():
    formatters = pytest.importorskip("IPython.core.formatters")
    seen = trace(Queens(4))
    shown, _ = formatters.DisplayFormatter().format(seen)
    assert html.escape(seen.html()) in shown["text/html"] and shown["image/svg+xml"] == seen.svg()
    assert shown["text/plain"] == "<Trace of Queens: 17 nodes, 2 solutions, 4 dead ends, 0 pruned>"


def test_a_picture_that_fails_leaves_the_problem_whole():
    class Fails(Queens):
        def _repr_svg_(self):
            return f"<svg>{1 / (2 - self.row)}</svg>"

    with pytest.raises(ZeroDivisionError) as caught:
        trace(problem := Fails(4))
    assert "[0, 2]" in caught.value.__notes__[0] and backtrack.count(problem) == 2


def test_bad_arguments(tmp_path):
    for max_nodes in (0, None, 10**9):
        with pytest.raises(ValueError, match="max_nodes must be from 1"):
            trace(Queens(4), max_nodes)
    with pytest.raises(ValueError, match="question"):
        trace(Queens(4), question="best")
    with pytest.raises(ContractError, match="Queens has no objective"):
        trace(Queens(4), question="minimize")
    with pytest.raises(ValueError, match=r"\.html, \.svg"):
        trace(Queens(4)).save(tmp_path / "x.png")
    assert not list(tmp_path.iterdir())
