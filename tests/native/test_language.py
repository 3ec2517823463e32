"""Corners of the language, against CPython."""

import abc
import contextlib
import dataclasses
import enum
import functools
import importlib
import itertools
import subprocess
import sys
import textwrap
import types
from collections import namedtuple

import pytest
from differential import Calls, agree, outcome, refusal

import backtrack


class Way(enum.IntEnum):
    UP, LEFT, DOWN = range(3)

    def turned(self):
        return Way((self + 1) % len(Way))


class Suit(str, enum.Enum):  # noqa: UP042
    HEARTS, SPADES = "h", "s"


class Tone(enum.StrEnum):
    LOW = "lo"


class Walls(enum.Flag):
    NORTH, EAST, SOUTH = 1, 2, 4


def test_int_enums_are_ints():
    def f(way, xs):
        return (
            (way + 1, 2 * way, way - Way.LEFT, -way, way / 2, way == 1, 1 < way, way < Way.DOWN, bool(way)),
            (
                xs[way],
                xs[way:],
                [0] * way,
                list(range(way)),
                int(way),
                float(way),
                abs(way),
                way.bit_length(),
            ),
            (way.turned(), way.name, max(way, 1), sum(Way), sorted(Way, reverse=True), way in xs, 1 << way),
            (
                {0: "a", Way.LEFT: "b"}.get(way),
                way in {1, 2},
                2**way,
                divmod(way, 2),
                way in range(2),
                way & 1,
            ),
        )

    agree(f, *[(way, [5, 1, 7]) for way in Way])


def test_str_enums_are_strs():
    def f(suit):
        return (
            suit == "h",
            "s" == suit,
            suit + "!",
            "a" + suit,
            suit.upper(),
            len(suit),
            {"h": 1}.get(suit),
            Suit("s"),
        )

    agree(f, (Suit.HEARTS,), (Suit.SPADES,), (Tone.LOW,))


@pytest.mark.parametrize("member", [Way.LEFT, Suit.HEARTS, Tone.LOW, Walls.EAST])
@pytest.mark.parametrize("show", [lambda m: str(m), lambda m: f"{m}", lambda m: f"{m!r}", lambda m: "%s" % m])  # noqa: UP031
def test_members_show_as_in_python_or_do_not_compile(member, show):
    if backtrack.explain(Calls(show, [(member,)])).compiles:
        agree(show, (member,), in_python=True)
    else:
        assert outcome(show, [(member,)], "auto")[0].results == [show(member)]


def test_flags():
    agree(lambda a, b: (a | b, a & b, b in a, bool(a ^ b)), (Walls.NORTH, Walls.EAST), (Walls(3), Walls.EAST))


def test_subclasses_of_containers_are_not_taken_for_their_base():
    class Row(tuple):
        pass

    class Noisy(namedtuple("Noisy", "x")):
        def __init__(self, x):
            self.extra = x

    assert "subclass of tuple" in refusal(lambda row: tuple(row), Row((1, 2)))
    assert "Noisy" in refusal(lambda: Noisy(1))
    assert "attributes of its own" in refusal(lambda row: row, Noisy(1))


def test_keyword_parameters():
    def logged(function):
        @functools.wraps(function)
        def wrapper(*args, **keywords):
            return function(*args, **keywords) + 1

        return wrapper

    @logged
    def area(width, height=2, **extra):
        return width * height + extra.get("border", 0) + len(extra)

    agree(lambda n: (area(n), area(height=n, width=3), area(n, border=n, shade=0)), (5,))


def test_dataclass_helpers_and_orderings():
    @dataclasses.dataclass(frozen=True)
    class Spot:
        x: int
        y: int = 0

    @functools.total_ordering
    class Rank:
        def __init__(self, value):
            self.value = value

        def __eq__(self, other):
            return self.value == other.value

        def __lt__(self, other):
            return self.value < other.value

    def f(spot, xs):
        by_size = functools.cmp_to_key(lambda a, b: abs(a) - abs(b))
        return (
            dataclasses.replace(spot, y=xs[0]),
            Rank(xs[0]) >= Rank(2),
            sorted(xs, key=by_size),
            max(xs, key=by_size),
        )

    agree(f, (Spot(1), [3, -1, -3, 2]), (Spot(2, 2), [1]))


def test_finally_runs_when_an_exception_passes():
    def inner(xs, depth):
        try:
            return inner(xs, depth - 1) if depth else xs[5]
        finally:
            xs.append(depth)

    def f(xs):
        try:
            return inner(xs, 2)
        except IndexError:
            return -1

    agree(f, ([],), (list(range(9)),))


def test_a_wrong_number_of_starred_arguments_is_a_type_error():
    def pair(a, b):
        return a + b

    def some(a, *rest):
        return a

    def f(function, xs):
        try:
            return function(*xs)
        except (IndexError, ValueError):
            return -1

    agree(f, (pair, [1, 2]), (pair, [1]))
    agree(f, (some, [1, 2]), (some, []))
    agree(lambda stop: list(range(3, stop)), (5,), (None,))


def test_closures_see_what_python_shows_them():
    def f(k):
        made = list(lambda: k for _ in range(2))  # noqa: C400
        table = dict(key=lambda: k) if k < 0 else {"key": lambda: k}
        k += 1
        rounds = []
        for n in 1, 3:
            rounds.append([lambda: i for i in range(n)])  # noqa: B023
        return [g() for g in made], table["key"](), [[g() for g in row] for row in rounds]

    agree(f, (1,))


def test_a_generator_may_return_a_value():
    def moves(n):
        if n > 1:
            return []
        yield n

    agree(lambda n: list(moves(n)), (1,), (2,))


class Chatty(Calls):
    def __init__(self, verbose):
        super().__init__(abs, [(1,), (2,)])
        self.verbose = verbose

    def apply(self, at):
        if self.verbose and at:
            print("trying", at)
        self.at = at


def test_what_stands_behind_a_switch_that_is_off_need_not_compile(capsys):
    assert not backtrack.explain(Chatty(True)).compiles
    search = backtrack.Search(Chatty(False), backend="native")
    assert (search.count(), search.stats.backend) == (2, "native")
    assert backtrack.count(Chatty(True), backend="native") == 2
    assert capsys.readouterr().out == "trying 1\n"


WIDTH = 2


def step():
    return 1


def test_changes_between_searches_are_seen(monkeypatch):
    class Base(abc.ABC):  # noqa: B024
        depth, visits = 2, 0

        def is_complete(self):
            Base.visits += 1
            return self.at >= self.depth + hasattr(Base, "deeper")

    class Tree(Base):
        at = 0

        def candidates(self, extra=0):
            return range(WIDTH + extra)

        def apply(self, move):
            self.at += step()

        def undo(self, move):
            self.at -= step()

    module = sys.modules[__name__]
    changes = [
        (module, "WIDTH", 3),
        (Base, "depth", 3),
        (Tree, "depth", 4),
        (Base, "deeper", None),
        (module, "step", lambda: 2),
        (Tree.candidates, "__defaults__", (1,)),
        (Tree, "is_complete", lambda self: self.at > 0),
    ]
    counts = []
    for change in [(module, "WIDTH", 2), *changes]:
        monkeypatch.setattr(*change, raising=False)
        Base.visits = 0
        counts.append(backtrack.count(Tree(), backend="native"))
        visits = Base.visits
        assert counts[-1] == backtrack.count(Tree(), backend="python") and Base.visits == 2 * visits
    assert counts == [4, 9, 27, 81, 243, 27, 64, 4]


BITS = """
class Bits:
    def __init__(self): self.n = 0
    def candidates(self): return [b for b in range(2)]
    def apply(self, move): self.n += 1
    def undo(self, move): self.n -= 1
    def is_complete(self): return self.n == 3
"""


def test_a_file_that_changed_since_import_stays_in_python(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    file = tmp_path / "changing_bits.py"
    file.write_text(BITS)
    module = importlib.import_module("changing_bits")
    file.write_text(BITS.replace("range(2)", "range(10)"))
    assert "has changed" in str(backtrack.explain(module.Bits()))
    assert backtrack.count(module.Bits()) == 8
    importlib.reload(module)
    assert backtrack.count(module.Bits(), backend="native") == 1000


def test_a_class_without_source_stays_in_python():
    namespace = {}
    exec(compile(BITS, "<nowhere>", "exec"), namespace)
    assert "no source" in str(backtrack.explain(namespace["Bits"]()))
    assert backtrack.count(namespace["Bits"]()) == 8


def test_classes_in_ipython_cells(tmp_path, monkeypatch):
    pytest.importorskip("IPython")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    count = "print(backtrack.count(Bits(), backend='native'))"
    cells = [
        f"import backtrack\n%precision 3\n{BITS}\n{count}",
        BITS.replace("== 3", "== 4"),
        count,
        f"Bits.candidates = lambda self: range(3)\n{count}",
    ]
    program = textwrap.dedent(f"""
        from IPython.core.interactiveshell import InteractiveShell
        for cell in {cells!r}:
            InteractiveShell.instance().run_cell(cell, store_history=True).raise_error()
    """)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert done.stdout.split() == ["8", "16", "81"], done.stderr


def test_raising_and_catching_by_hand():
    def f(xs):
        with contextlib.suppress(ValueError, KeyError):
            xs.remove(9)
        try:
            try:
                assert xs[0] > 1, xs.pop()
                raise KeyError(f"no {xs.pop()}")
            except LookupError:
                xs.append(-1)
                raise
        except (KeyError, AssertionError):
            return xs

    agree(f, ([2, 9, 5],), ([1, 4],), ([],))


def test_a_message_never_blocks_compiling():
    def f(n):
        try:
            if n:
                raise ValueError(id(n))
        except ValueError:
            return -1

    agree(f, (0,))
    agree(f, (1,), in_python=True)


def test_less_usual_calls():
    Spot = namedtuple("Spot", "x y")

    class Maker:
        @classmethod
        def make(cls):
            return cls.__name__

    class Other(Maker):
        @classmethod
        def make(cls):
            return super().make() + "!"

    def f(xs, options):
        end = object()
        options.calls += 1
        a, b = itertools.tee(iter(xs))
        next(b)
        return (
            (list(range(*xs)), Spot._make(xs[:2]), bool(Spot(0, 0)), Other.make(), issubclass(Other, Maker)),
            (Way["DOWN"], list(reversed(Way)), next(iter([]), end) is end, xs[0] is xs[1], list(zip(a, b))),
            (next(i for i in range(sys.maxsize) if i > xs[0]), sys.float_info.max, pow(xs[0], -1, -7)),
            list(iter(xs.pop, xs[0])),
        )

    agree(f, ([1, 9, 2], types.SimpleNamespace(calls=0)), ([3, 3], types.SimpleNamespace(calls=0)))


def test_a_new_object_has_an_attribute_that_is_always_none():
    class Link:
        def __init__(self):
            self.next, self.rest = None, ()

        def __repr__(self):
            return repr(sorted(vars(self).items()))

    agree(Link)


def test_containers_take_an_object_to_equal_itself():
    class Unequal:
        def __eq__(self, other):
            return False

    def f():
        it = Unequal()
        return (
            it == it,
            it in [it],
            it in (it,),
            it in iter([it]),
            [it] == [it],
            [1, it].index(it),
            (it, 1) < (it, 2),
        )

    agree(f)


def test_starred_arguments_are_read_in_turn():
    def given(*args, last=None):
        return args, last

    agree(
        lambda xs: (given(*xs, xs.pop()), given(*xs, last=xs.pop()), given(0, *xs, last=xs.pop())),
        ([1, 2, 3, 4],),
    )


def test_a_list_seems_empty_while_it_is_sorted():
    def f(xs):
        xs.sort(key=xs.count)
        try:
            xs.sort(key=lambda x: 6 // x)
        except ZeroDivisionError:
            xs.append(-1)

    agree(f, ([3, 3, 1, 2, 2, 2],), ([1, 2, 0],))


def test_a_fault_in_the_compiler_leaves_the_search_to_python(monkeypatch):
    from backtrack.native.lower import numbers

    monkeypatch.setattr(numbers, "unary", None)
    assert "the compiler itself failed" in refusal(lambda x: ~x, 1)


Link = namedtuple("Link", "value rest")


def test_named_tuples_nested_in_themselves():
    def f(chain, n):
        for i in range(n):
            chain = Link(i, chain)
        values, at = [], chain
        while at:
            value, at = at
            values.append(value)
        return (
            chain,
            values,
            chain == Link(n - 1, chain.rest),
            len({chain, chain.rest}),
            chain._replace(value=0.5),
        )

    long = functools.reduce(lambda rest, value: Link(value, rest), range(40), None)
    agree(f, (None, 1), (None, 30))
    agree(f, (long, 0), (long, 3), (Link(1, None), 2))


def test_lambdas_on_one_line_are_told_apart():
    functions = [lambda: 2, lambda: -1, lambda: 2.0, lambda: None, lambda: (1, 2), lambda: lambda: 3]
    agree(lambda: ([f() for f in functions[:-1]], functions[-1]()()))


@pytest.mark.parametrize("order", [(bool, int), (int, bool)])
def test_an_array_of_bools_whatever_the_order_of_tags(order, monkeypatch):
    numpy = pytest.importorskip("numpy")
    from backtrack.native.types import _tags

    for cls, tag in zip(order, (10**6, 10**6 + 1)):
        monkeypatch.setitem(_tags, cls, tag)

    def f(flags):
        flags[0] = True
        return not flags[0], not flags[1], flags[2] == 0

    agree(f, (numpy.array([False, True, False]),))


class Row:
    def __init__(self, xs):
        self.xs, self.mark = xs, 1

    def __repr__(self):
        return repr(sorted(vars(self).items()))

    @functools.cached_property
    def total(self):
        return sum(self.xs)


def test_deleting_attributes():
    def f(row):
        before = row.total
        row.xs.append(5)
        stale = row.total
        del row.total, row.mark
        return before, stale, row.total, hasattr(row, "mark")

    row = Row([1])
    agree(f, (Row([2]),), (row,))
    agree(f, (row,), (row,))
