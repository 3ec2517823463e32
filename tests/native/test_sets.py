"""Sets in machine code: the same members as in CPython, in the same slots."""

import gc
import random
import sys
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import pytest
from differential import Calls, agree, refusal

import backtrack
from backtrack.native.library import sets_live, sets_table


class Suit(Enum):
    CLUBS, HEARTS = 1, 2


class Point(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int


class Answers:
    def __init__(self, answer):
        self.answer = answer

    def __hash__(self):
        return self.answer

    def __repr__(self):
        return f"Answers({self.answer})"


EDGES = [sign * (2**k + d) for k in (0, 1, 60, 61, 62) for d in (-2, -1, 0, 1) for sign in (1, -1)]
HASHABLES = {
    "ints": [*EDGES, -(2**63), 2**63 - 1, True, False],
    "wide": [
        *EDGES,
        2**122 - 1,
        2**127,
        -(2**511),
        *(sign * 7**k for k in range(20, 180, 9) for sign in (1, -1)),
    ],
    "floats": [
        0.0,
        -0.0,
        -1.0,
        0.1,
        -2.5,
        5e-324,
        1e-310,
        1e18,
        2.0**61,
        -1e308,
        float("inf"),
        -float("inf"),
        1j,
    ],
    "rows": [
        (),
        (1,),
        (-1, 2.5),
        ((1, 2), "ab", None),
        tuple(range(30)),
        Point(3, 4),
        frozenset({1, "a", (2, 3)}),
    ],
    "objects": [
        None,
        "",
        "é",
        b"x",
        Suit.HEARTS,
        Card(Suit.CLUBS, 7),
        Answers(-1),
        Answers(2**62),
        Answers(2**70),
    ],
}


@pytest.mark.parametrize("kind", HASHABLES)
def test_hashes_are_pythons(kind):
    agree(lambda value: hash(value), *[(value,) for value in HASHABLES[kind]])


def test_hashes_of_what_machine_code_makes():
    def function(n):
        return (
            hash((n, (n, -n / 2))),
            hash(frozenset(range(-n, 9 * n, 3))),
            hash(tuple(range(n))),
            hash(Point(n, 1)),
        )

    agree(function, *[(n,) for n in range(12)])


MEMBERS = {
    "small": lambda r: r.randrange(12),
    "low": lambda r: r.randrange(64),
    "ints": lambda r: r.randrange(-20, 100) * r.choice([1, 1, 8, 2**55]),
    "pairs": lambda r: (r.randrange(-3, 6), r.randrange(9)),
    "places": lambda r: complex(r.randrange(-4, 5) / 2, r.choice([0.0, -0.0, 1, -1, -2, 0.1])),
    "words": lambda r: "".join(r.choices("abcd", k=r.randrange(4))),
    "mixed": lambda r: r.choice([r.randrange(30), r.randrange(60) / 2, r.random() < 0.5, None]),
}


def worn(r, member):
    """A set that has had members come and go."""
    made = {member(r) for _ in range(r.choice([0, 2, 4, 6, 12, 25, 90]))}
    for _ in range(r.choice([0, 0, 3, 30])):
        made.discard(member(r))
    return made


def tables(value):
    if isinstance(value, set | frozenset):
        return [*map(repr, value)], sets_live.read(value)[1:]
    return [*map(tables, value)] if isinstance(value, list | tuple) else repr(value)


def same_tables(function, kinds, count=120):
    """Like `agree`, but down to vacated slots, which a deep copy would lose."""

    def outcome(backend):
        r = random.Random(1)
        members = [MEMBERS[kind] for kind in kinds.split()] * count
        rows = [(worn(r, m), worn(r, m), [m(r) for _ in range(r.choice([0, 3, 10, 60]))]) for m in members]
        search = backtrack.Search(problem := Calls(function, rows), backend=backend)
        search.count()
        assert search.stats.backend == backend
        return zip(tables(problem.results), tables(rows))

    for found, expected in zip(outcome("native"), outcome("python"), strict=True):
        assert found == expected


def churn(a, b, row):
    seen = []
    for at, item in enumerate(row * 3):
        if at % 7 == 6 and a:
            seen.append(a.pop())
        elif item in a:
            a.remove(item)
        else:
            a.add(item)
        b.discard(item)
    for item in b:  # the size stays, so Python goes on
        if len(seen) < 20:
            seen.append(item)
            b.remove(item)
            b.add(item)
    return seen, list(a), next(iter(b), None)


def operators(a, b, row):
    return a | b, a & b, a - b, a ^ b, frozenset(a) - b, a & a, a | a, a.copy()


def with_iterables(a, b, row):
    keys = dict.fromkeys(row)
    made = [
        set(row),
        set(keys),
        a.union(row, b),
        a.intersection(row),
        a.difference(row, b),
        a.difference(keys),
    ]
    return made, a.symmetric_difference(row)


def in_place(a, b, row):
    for at, item in enumerate(row):
        if at % 5 == 0:
            a ^= b
        elif at % 5 == 1:
            b -= a
        elif at % 5 == 2:
            b |= {item, row[0]}
        elif at % 15 == 3:
            a &= b
        elif at == 9:
            b.clear()
        elif at == 14:
            a.symmetric_difference_update(dict.fromkeys(row))
        elif at == 19:
            a -= a


def questions(a, b, row):
    ordered = a == b, a != b, a <= b, a < b, a >= b, a > b, a & b <= a, a == frozenset(a)
    return ordered, a.isdisjoint(b), a.isdisjoint(row), a.issubset(row), a.issuperset(row)


def views(a, b, row):
    keys, other = dict.fromkeys(row).keys(), dict.fromkeys(b).keys()
    return keys - a, a - keys, keys | a, keys & a, keys & other, keys ^ other, keys <= a, keys.isdisjoint(a)


@pytest.mark.parametrize("function", [churn, operators, with_iterables, in_place, questions, views])
def test_tables_of_ints(function):
    same_tables(function, "small low ints")


@pytest.mark.parametrize(
    ("function", "kinds"), [(operators, "words"), (in_place, "pairs"), (questions, "mixed")]
)
def test_tables_of_other_members(function, kinds):
    same_tables(function, kinds)


@pytest.mark.parametrize("kinds", ["pairs", "places", "words", "pairs words mixed"])
def test_members_come_and_go(kinds):
    same_tables(churn, kinds)


def test_a_large_set_of_points():
    def function(points, n):
        for i in range(n):
            points.add((i % 97, -i))
            points.discard((i // 2 % 97, -(i // 2)))
        return list(points), (1.0, -1) in points, (float((n - 1) % 97), 1 - n) in points

    agree(function, (set(), 50), (set(), 3000), (set(), 170_000))


def test_temporaries_whose_order_is_never_seen():
    def function(a, b, row):
        seen = set(row)
        seen ^= a
        seen.discard(3)
        seen.discard(-8)
        seen -= {5, 80}
        common = a | b
        common &= seen
        counts = len(a - b), sum(a & b), max(seen, default=0), 7 in seen, 88 in seen, hash(frozenset(common))
        return sorted(seen), sorted(common), counts

    same_tables(function, "small low ints")


def test_order_passes_through_temporaries():
    same_tables(lambda a, b, row: ([*(set(row) | a) - b - {1}], (a & set(row) | {0}).pop()), "small low ints")


def test_equal_numbers_are_one_member():
    def function(row):
        numbers = set(row)
        others = set(row)
        others.discard(2.0)
        return (
            1.0 in numbers,
            True in numbers,
            0.5 in numbers,
            len(others),
            len(set(row) - {1.0}),
            {*(1, True, 1.0), *row},
        )

    agree(function, ([1, 2, 3],), ([0, 70],))


def test_a_temporary_outlives_its_turn_of_the_loop():
    def function(n):
        last = {0}
        for i in range(n):
            last = {x + i for x in last} | last
        return list(last)

    agree(function, (0,), (3,), (20,))


def test_literals():
    agree(
        lambda x: ({8, 0, 16, 24, 32}, {x, 8, 0}, [y for y in {8, 0, 16}], x in {1, 2}, {*range(x)}),
        (16,),
        (2,),
    )


def test_sets_of_sets_and_objects():
    def function(groups, cards, n):
        groups.add(frozenset(range(n)))
        groups.discard({5})
        cards.add(Card(Suit.HEARTS, n))
        return {0, 1} in groups, Card(Suit.CLUBS, 2) in cards, list(groups), list(cards)

    agree(function, *[({frozenset({5}), frozenset({1, 0})}, {Card(Suit.CLUBS, n)}, n) for n in range(4)])


class Token:
    def __repr__(self):
        return "Token()"


def test_objects_hashed_by_identity():
    def function(kept, token):
        kept.add(token)
        kept.add(new := Token())
        return token in kept, new in kept, Token() in kept, hash(token), new

    tokens = [Token() for _ in range(9)]
    problem = Calls(
        function, [(kept := set(tokens[:4]), token) for token in tokens[:1]] + [(kept, t) for t in tokens]
    )
    backtrack.count(problem, backend="native")
    assert [result[:4] for result in problem.results] == [
        (True, True, False, hash(row[1])) for row in problem.rows
    ]
    assert len(kept) == 19 and all(token in kept for token in [*tokens, *kept])


def test_reference_counts_survive():
    token = Token()
    before = sys.getrefcount(token)
    rows = [({token, *map(str, range(n))}, n) for n in (0, 3, 40)]
    backtrack.count(Calls(lambda members, n: members.update(map(str, range(50 - n))), rows), backend="native")
    gc.collect()
    assert sys.getrefcount(token) == before + 3
    rows.clear()
    assert sys.getrefcount(token) == before


class Meddler:
    def __init__(self, table):
        self.table = table

    def __hash__(self):
        return 300

    def __eq__(self, other):
        self.table.clear()
        return True


@pytest.mark.parametrize("make", [set, dict.fromkeys])
def test_a_comparison_that_empties_the_table(make):
    def function(table, key):
        return key in table, len(table)

    def results(backend):
        table = make([*range(200), meddler := Meddler(None)])
        meddler.table = table
        backtrack.count(problem := Calls(function, [(table, Meddler(table))]), backend=backend)
        return problem.results

    assert results("native") == results("python")


def grows(members):
    for member in members:
        members.add(member + 100)


def catches(members):
    try:
        members.remove(9)
    except KeyError:
        return members.pop()


@pytest.mark.parametrize(
    "function", [grows, catches, lambda s: s.remove(2), lambda s: s.add([]), lambda s: s | [1]]
)
def test_errors(function):
    agree(function, ({1},), (set(),))


def test_other_interpreters_are_refused(monkeypatch):
    assert sets_table.IS_KNOWN
    monkeypatch.setattr(sets_table, "IS_KNOWN", False)
    assert "this version of Python" in refusal(lambda members: len(members), {1})
    assert "this version of Python" in refusal(lambda n: len({n}), 1)
