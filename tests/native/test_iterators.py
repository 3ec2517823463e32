"""Generators that recurse or are used twice, and itertools, against CPython."""

import functools
import itertools as it
import operator

import pytest
from differential import agree, refusal

LISTS = [([],), ([4],), ([3, 1, 1, 2, 5],)]


def subsets(xs, chosen):
    if not xs:
        yield chosen[:]
        return
    chosen.append(xs[0])
    yield from subsets(xs[1:], chosen)
    chosen.pop()
    for row in subsets(xs[1:], chosen):
        yield row + [0]


def evens(n):
    if n:
        yield n
        yield from enumerate(odds(n - 1))


def odds(n):
    yield from (x for x in evens(n) if n < 2 or True)


def test_recursive_generators_stay_lazy():
    def f(xs):
        chosen = []
        return list(subsets(xs, chosen)), next(subsets(xs, chosen)), chosen

    agree(f, *LISTS)


def test_generators_that_call_each_other():
    agree(lambda n: list(evens(n)), (0,), (4,))


def test_endless_recursion_in_a_generator_raises():
    def down(n):
        yield from down(n + 1)

    agree(lambda: list(down(0)))


def test_an_iterator_keeps_its_place():
    def f(xs):
        rest = iter(xs)
        first = next(rest, None)
        squares = (x * x for x in xs)
        found = [next(squares, -1) for _ in range(2)]
        for square in squares:
            if square > 1:
                break
        inner = iter(xs)
        a = b = iter(xs)
        return (
            first,
            list(rest),
            list(rest),
            found,
            list(squares),
            all(x in inner for x in xs[::2]),
            [*zip(a, b)],
        )

    agree(f, *LISTS)


def test_iterators_in_lists_and_closures():
    def f(graph):
        order, stack = [0], [iter(graph[0])]
        while stack:
            try:
                vertex = next(stack[-1])
            except StopIteration:
                stack.pop()
            else:
                if vertex not in order:
                    order.append(vertex)
                    stack.append(iter(graph[vertex]))
        numbers = it.count(2**62, 2**61)

        def fresh():
            return next(numbers)

        return order, [fresh() for _ in order], list(zip(*[iter(order)] * 2)), list(zip(*(iter(order),) * 2))

    agree(f, ([[2, 1], [3], [3, 0], []],))


def test_zip_of_generators_reads_no_further_than_python():
    def f(xs):
        a, b = (x + 0.5 for x in xs), iter(xs[1:])
        return list(zip(a, range(9), b, reversed(xs))), list(a), list(map(operator.add, iter(xs), iter(xs)))

    agree(f, *LISTS)
    agree(lambda xs: list(zip(iter(xs), iter(xs[1:]), strict=True)), ([],), ([1, 2],))


def test_stop_iteration_does_not_leave_a_generator():
    def firsts(rows):
        for row in rows:
            yield next(iter(row))

    def f(rows):
        try:
            return list(firsts(rows))
        except StopIteration:
            return -1

    agree(f, ([[1]],), ([[1], []],))


def test_an_iterator_cannot_be_state():
    assert "from one node to the next" in refusal(lambda xs: xs.append(iter([1])), [])


@pytest.mark.parametrize(
    "function",
    [
        lambda xs: (
            [*it.product(xs, range(2))],
            [*it.product(xs[:2], repeat=len(xs))],
            [*it.product(*[xs, xs])],
        ),
        lambda xs: ([*it.permutations(xs)], [*it.permutations(xs, 2)], [*it.permutations(xs, 0)]),
        lambda xs: ([*it.combinations(xs, 2)], [[*it.combinations(xs, r)] for r in range(7)]),
        lambda xs: ([*it.combinations_with_replacement(xs, 2)], [*it.combinations_with_replacement(xs, 3)]),
        lambda xs: ([*it.chain(xs, (1, 2), (x for x in xs))], [*it.chain.from_iterable([x] * x for x in xs)]),
        lambda xs: (
            [*it.islice(it.cycle(xs), 1, 12, 3)],
            [*zip(xs, it.repeat(2))],
            [*it.repeat(xs, len(xs))],
        ),
        lambda xs: ([*it.accumulate(xs)], [*it.accumulate(xs, max, initial=2)], [*it.pairwise(xs)]),
        lambda xs: ([*it.takewhile(lambda x: x != 2, xs)], [*it.dropwhile(lambda x: x > 1, xs)]),
        lambda xs: ([*it.compress(xs, it.cycle([1, 0]))], [*it.filterfalse(lambda x: x & 1, xs)]),
        lambda xs: ([*it.zip_longest(xs, iter(range(3)), fillvalue=0.5)], [*it.starmap(pow, enumerate(xs))]),
        lambda xs: [(key, list(group)) for key, group in it.groupby(xs, lambda x: x % 2)],
        lambda xs: ([key for key, _ in it.groupby(xs)], [list(group) for _, group in list(it.groupby(xs))]),
        lambda xs: [(list(it.islice(rest, 2)), list(rest)) for rest in [iter(xs)]],
    ],
)
def test_itertools(function):
    agree(function, *LISTS)


@pytest.mark.parametrize(
    "begin",
    [
        iter,
        enumerate,
        lambda d: (k for k in d),
        lambda d: zip(d, [1]),
        lambda d: map(abs, d),
        lambda d: filter(None, d),
    ],
)
def test_an_iterator_notices_changes_before_its_first_step(begin):
    def f(table, key):
        keys = begin(table)
        table[key] = 0
        return list(keys)

    agree(f, ({1: 2}, 1), ({1: 2}, 2))
    agree(lambda n: bool(begin(n)), (5,))


def test_iterators_stacked_in_a_loop():
    def f(xs):
        numbers, more = range(30), iter(xs)
        for x in xs:
            numbers = filter(lambda n, x=x: n % (x + 1), numbers)
            more = (n + x for n in more)  # noqa: B023
        return list(numbers), list(more), list(functools.reduce(it.chain, [xs] * 3))

    agree(f, *LISTS)


def test_an_iterator_handed_to_many_is_one_iterator():
    def f(xs):
        match iter(xs):
            case a if next(a, 0) > 9:
                rest = None
            case b:
                rest = list(b)
        filled = [next(count) for _, count in it.zip_longest(xs, [], fillvalue=it.count())]
        return rest, filled, [next(count) for count in dict.fromkeys(xs, it.count()).values()]

    agree(f, *LISTS)
