"""math, operator, functools, heapq, bisect and copy, against CPython."""

import bisect
import functools
import heapq
import itertools
import math
import operator
import random
from collections import namedtuple

from differential import agree

FLOATS = [random.Random(n).uniform(-50, 50) for n in range(200)]
Item = namedtuple("Item", "weight inner")


def test_rounding():
    def f(x, digits):
        return round(x), round(x, digits), math.floor(x), math.ceil(x), math.trunc(x)

    ties = [0.5, 1.5, -2.5, 2.675, 0.125, -0.375, 1.005, 0.285, 25.0, 1e15, -0.04, 15, 25, -35, True]
    agree(f, *itertools.product(ties + FLOATS[:40] + [n / 1000 for n in range(5, 400, 10)], [-1, 0]))
    agree(f, *itertools.product(ties[:9] + FLOATS[:40] + [n / 1000 for n in range(5, 400, 10)], [1, 2, 7]))


def test_integer_functions():
    def f(n, k):
        roots = math.isqrt(n), math.isqrt(7**n + k)
        return math.gcd(n, -k), math.lcm(n, k, 4), math.comb(n, k), math.perm(n, k), math.prod([n, k]), roots

    agree(f, *itertools.product([0, 1, 12, 40], [0, 1, 8, 30]))
    agree(math.factorial, (0,), (25,), (-1,))


def test_float_functions():
    def f(x, y):
        return (
            (math.sqrt(abs(x)), abs(x) ** 0.5, 2**x, math.pow(abs(x), 2), math.exp(x), math.fmod(x, y)),
            (math.log(abs(x)), math.log(abs(x), 3), math.log2(abs(y)), math.log10(abs(y))),
            (math.sin(x), math.cos(x), math.atan2(x, y), math.radians(x), math.degrees(y)),
            (math.hypot(x, y), math.hypot(int(x), int(y), 1), math.dist((x, 1), (2, y)), math.dist([x], [y])),
            (math.fsum([x, y, 0.1, -x]), math.isclose(x, y, rel_tol=0.5), math.isinf(x), math.copysign(1, y)),
        )

    agree(f, *itertools.pairwise(FLOATS))
    agree(lambda x: math.sqrt(x), (4,), (-1,))
    agree(lambda x: math.exp(x), (1000,))


def test_a_negative_power_is_a_float():
    agree(lambda a, k: (a**k, 10**-k), (2, 0), (2, 3), (-3, -2))
    agree(lambda a, k: a**k, (0, -1))


def test_getters_and_operators():
    def f(items, getter, attribute):
        return (
            sorted(items, key=operator.itemgetter(0)),
            list(map(operator.itemgetter(1, 0), items)),
            max(items, key=operator.attrgetter("inner.weight", "weight")),
            getter(items),
            attribute(items[0]),
            functools.reduce(operator.xor, (item.weight for item in items)),
            functools.reduce(operator.iadd, [[1], [2]], []),
        )

    items = [Item(3, Item(1, 0)), Item(2, Item(5, 0))]
    getter, attribute = operator.itemgetter(-1), operator.attrgetter("weight")
    agree(lambda: f(items, getter, attribute))
    agree(lambda xs: functools.reduce(max, xs), ([1, 2],), ([],))


def test_partial_and_keywords():
    def line(x, slope=1, *, offset=0):
        return slope * x + offset

    def passing(*args, **keywords):
        return line(*args, **keywords)

    steep = functools.partial(line, slope=10)

    def f(x):
        made = functools.partial(passing, x, offset=2)
        return (
            steep(x),
            steep(x, slope=2),
            made(),
            made(3, offset=4),
            list(map(functools.partial(max, 2), [x])),
        )

    agree(f, (1,), (7,))
    agree(lambda x: passing(x, x=1), (1,))


def test_heaps_break_ties_as_python_does():
    def f(xs):
        heap = xs[:]
        heapq.heapify(heap)
        log = [heap[:]]
        for x in xs:
            heapq.heappush(heap, x + 1)
            log.append([heapq.heappushpop(heap, x), heapq.heapreplace(heap, 2.0), heapq.heappop(heap)])
        return log, heap, heapq.nsmallest(3, xs), heapq.nlargest(2, xs, key=abs)

    agree(f, ([],), ([1, 1.0, True, 3, 2, 2.0, 0, -3, 1, 2],))
    agree(heapq.heappop, ([1],), ([],))


def test_bisect():
    def f(xs, x):
        bisect.insort(xs, x)
        bisect.insort_left(xs, x + 0.0)
        return bisect.bisect(xs, x), bisect.bisect_left(xs, x, 1), bisect.bisect_right(xs, x, key=abs)

    agree(f, *[([1, 2, 2, 5], x) for x in range(7)])


def test_local_imports():
    def f(x):
        import itertools as tools
        import os.path
        from math import gcd  # noqa: I001
        from math import inf as endless

        return gcd(x, 6), endless, list(tools.repeat(x, 2)), os.SEEK_END

    agree(f, (4,))
