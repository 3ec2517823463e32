"""dict, defaultdict, Counter and deque in machine code."""

import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass

import pytest
from differential import Calls, agree

import backtrack


@dataclass(frozen=True)
class Cell:
    row: int
    column: int


KEYS = {
    "ints": lambda n: (n - 9) << n % 3 * 25,
    "wide": lambda n: 1 << 3 * n,
    "pairs": lambda n: (n // 5, str(n % 5)),
    "sets": lambda n: frozenset([n, n // 2]),
    "objects": lambda n: Cell(n // 5, n % 5),
    "mixed": lambda n: [n // 4, n // 4 / 2, n // 4 == 1, None, complex(n // 8, n % 2)][n % 5],
}


def scripts(key, kinds, count=40):
    r = random.Random(2)
    for _ in range(count):
        span = r.choice([4, 20, 150])
        first = [key(r.randrange(span)) for _ in range(r.choice([0, 3, 30]))]
        yield first, [(r.randrange(kinds), key(r.randrange(span))) for _ in range(r.choice([5, 300]))]


def dict_script(table, script):
    seen = []
    for at, (kind, key) in enumerate(script):
        if kind < 3:
            table[key] = at
        elif kind < 5:
            seen.append(table.pop(key, -1))
        elif kind == 5:
            seen.append(table.setdefault(key, at))
        elif kind == 6 and table:
            seen.append(table.popitem()[1])
        elif at % 50 == 7:
            table = table.copy()
        elif at == 222:
            table.clear()
        else:
            seen.append(table.get(key, -len(table)))
    return seen, table, list(reversed(table.items()))


@pytest.mark.parametrize("kind", KEYS)
def test_random_changes(kind):
    agree(dict_script, *[(dict.fromkeys(first, 0), script) for first, script in scripts(KEYS[kind], 9)])


def test_making_and_comparing():
    def function(a, b):
        made = a | b, {**b, 1: 2}, dict(zip(a, b)), {v: k for k, v in a.items()}, dict.fromkeys(a, 0), dict(a)
        answers = a == b, a != dict(a), (1, 2) in a.items(), 2 in a.values(), a.items() <= b.items(), bool(a)
        a |= [(7, 7)]
        b.update(a)
        return made, answers, a.keys(), [*a.values()], max(a, key=a.get), sorted(a.items() & b.items())

    agree(function, ({}, {}), ({1: 2, 3: 4}, {3: 4, 1: 2}), ({5: 1, 1: 2}, {1: 3, 0: 0}))


def test_keywords():
    def function(table, n):
        table.update({"a": 0}, km=n, a=[n])
        return dict(table, items=n), dict(x=1), Counter("ab", a=n)

    agree(function, ({"km": 0.5}, 3))


def test_the_dict_changes_within_an_augmented_assignment():
    def meddle(table, n):
        del table[0]
        table.update(dict.fromkeys(range(10, n), 0))
        return 5

    def function(table, key, n):
        table[key] += meddle(table, n)

    agree(function, *[({0: 1, 1: 2}, key, n) for key in (0, 1) for n in (0, 40)])


def test_a_view_follows_its_dict():
    def function(table, keys):
        table[len(keys)] = 0
        return list(keys)

    table = {5: 1}
    problem = Calls(function, [(table, table.keys())] * 2)
    backtrack.count(problem, backend="native")
    assert problem.results == [[5, 1], [5, 1, 2]]


def test_many_entries_and_long_churn():
    def function(n):
        table = {}
        for i in range(n):
            table[i, i * i] = i
            if i % 3 == 0:
                del table[i // 2, (i // 2) ** 2]
        queue = {0: 0}
        for i in range(n):
            queue[i + 1] = queue.pop(i) + 1
        return len(table), sum(table[key] * at for at, key in enumerate(table)), queue

    agree(function, (60_000,))


def test_defaultdict():
    def function(counts, nested, words):
        groups = defaultdict(list)
        for word in words:
            counts[word] += 1
            groups[len(word)].append(word)
            nested[word[0]][len(word)].add(word)
        return groups, groups.get(9), 9 in groups, counts.copy(), {"z": 0} | counts, dict(nested)

    def inner():
        return defaultdict(set)

    agree(function, (defaultdict(int, {"b": 2}), defaultdict(inner), ["ab", "b", "ac", "ab"]))


COUNTERS = [
    (Counter(a), Counter(b)) for a in ("", "abca", {"a": -1, "b": 0}) for b in ("", "abca", "bbd", {"c": -2})
]


def test_counter_algebra():
    agree(lambda a, b: [[*c.items()] for c in (a + b, a - b, a | b, a & b, +a, -a)], *COUNTERS)
    agree(lambda a, b: (a == b, a <= b, a < b, a >= b, a > b, a == dict(b), a["z"], a.total()), *COUNTERS)


def test_counter_methods():
    def function(a, b):
        c = Counter("banana")
        c.update(a)
        c.subtract("nnnx")
        del c["q"]
        seen = [c.most_common(), c.most_common(1), [*Counter(b).items()]]
        c += a
        c -= b
        a |= c
        b &= c
        return seen, [*c.elements()], [*a], [*b]

    agree(function, *COUNTERS)


def deque_script(queue, script):
    seen = []
    for at, (kind, item) in enumerate(script):
        if kind < 2:
            queue.append(item)
        elif kind < 4:
            queue.appendleft(item)
        elif kind == 4:
            queue.rotate(item - 9)
        elif kind == 5 and len(queue) != queue.maxlen:
            queue.insert(item - 9, at)
        elif not queue:
            queue.extendleft(range(item))
        elif kind == 6:
            seen.append(queue.pop() if at % 2 else queue.popleft())
        elif kind == 7:
            del queue[item % len(queue)]
        elif item in queue:
            seen.append(queue.index(item) + queue.count(item))
            queue.remove(item)
        else:
            queue[-1] = queue[0]
            queue.reverse()
    return seen, [*reversed(queue)]


def test_deque_changes():
    rows = [(deque(first, limit), script) for first, script in scripts(int, 9, 15) for limit in (None, 0, 5)]
    agree(deque_script, *rows)


def test_deque_as_a_value():
    def function(a, b):
        made = a + b, deque(b, maxlen=2), a.copy(), a * 2, a == b, a < b, a == list(a)
        a += a
        b.clear()
        return made

    agree(function, (deque([1, 2]), deque([1, 3, 4])), (deque([], 1), deque()))


def inserts(table):
    for key in table:
        table[key + 1] = 0


def swaps(table):
    for key in table:
        table[key + 10] = table.pop(key)


def appends(table):
    queue = deque(table)
    for key in queue:
        queue.append(key)


def catches(table):
    try:
        return table[1], deque().pop()
    except KeyError:
        return "key"
    except IndexError:
        return "index"


MISTAKES = [lambda d: d[1], lambda d: d.popitem(), lambda d: d[[1]], lambda d: defaultdict(None, d)[1]]


@pytest.mark.parametrize("function", [inserts, swaps, appends, catches, *MISTAKES])
def test_errors(function):
    agree(function, ({1: 2},), ({},), in_python=function is swaps)


class Renamed:
    def __init__(self):
        self.names, self.depth, self.seen = {"a": 0}, 0, []

    def candidates(self):
        return [1, 2]

    def apply(self, move):
        self.depth += 1
        self.seen.append("a" in self.names)

    def undo(self, move):
        self.depth -= 1

    def is_complete(self):
        return self.depth == 1


def test_a_key_changed_between_solutions_is_seen(backend):
    problem = Renamed()
    for _ in backtrack.solutions(problem, backend=backend):
        problem.names["b"] = problem.names.pop("a", 0)
    assert problem.seen == [True, False]
