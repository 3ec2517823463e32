"""Numbers, lists, tuples, control flow, functions and objects, against CPython."""

import enum
import itertools
from collections import namedtuple
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest
from differential import agree, refusal

EDGES = [0, 1, -1, 2, -2, 7, -7, 63, 64, 2**31, 2**62, -(2**62)]


def test_int_arithmetic():
    def f(a, b):
        return a + b, a - b, a * b, a & b, a | b, a ^ b, -a, ~a, a < b, a == b, abs(a), a.bit_length()

    agree(f, *itertools.product(EDGES, repeat=2))


def test_division_rounds_down():
    def f(a, b):
        return a // b, a % b, divmod(a, b), a // 4, a % 8, a % 3, a // -3

    agree(f, *itertools.product(EDGES, filter(None, EDGES)))
    agree(f, *itertools.product([2**100 + 1, -(3**70), 5], [7, -(2**65), -1]))
    agree(f, (1, 0))


def test_shifts_and_powers_widen():
    def f(a, k):
        return a << k, a >> k, 1 << k, a**2, 3**k, (a << k).bit_count(), pow(a, k, 1009)

    agree(f, *itertools.product([0, 1, -5, 12345], [0, 1, 62, 63, 64, 200]))
    agree(f, (1, -1))


def test_bools_ints_and_floats_keep_their_types():
    def f(a, b):
        return a + b, a * b, a == b, a < b, max(a, b), min(a, b), a or b, a and b, [a, b].index(b), -a

    agree(f, *itertools.product([True, False, 1, 0, 1.0, -0.0, 2.5], repeat=2))


def test_float_arithmetic():
    def f(a, b):
        return (
            a / b,
            a // b,
            a % b,
            abs(a + 0.0) ** b,
            int(a),
            float(b),
            sum([a, b, 0.1, 0.2]),
            a < float("inf"),
        )

    agree(f, *itertools.product([1, -7, 0.3, -2.5, 1e15], [3, -2, 0.7]))
    agree(lambda a, b: (a == b, a < b), (2**53 + 1, 2.0**53), in_python=True)
    agree(lambda a: a - a, (float("inf"),), in_python=True)


def test_slices():
    def f(xs, a, b, c):
        ys, zs = xs[:], xs[:]
        ys[a:b] = [9, 9]
        del zs[a:b:c]
        return xs[a:b], xs[a:b:c], xs[::c], xs[a:], tuple(xs)[:b], ys, zs, list(range(len(xs))[::c])

    agree(f, *itertools.product([[], [1, 2, 3, 4, 5]], [-9, -2, 0, 3], [-9, -1, 2, 9], [1, 2, -1, -3]))


def test_list_methods():
    def f(xs, at):
        xs.insert(at, 4)
        xs.append(xs.pop(at))
        xs.extend(x * 2 for x in xs[:2])
        xs += (7, 8)
        xs.remove(7)
        xs.reverse()
        xs[at] += 1
        return xs.count(4), 8 in xs, xs + [None], xs * 2, xs < [8, 3], xs == xs[:], [*xs, *range(2)]

    agree(f, ([1, 2, 3], 0), ([5, 5], -1), (list(range(100)), 2))
    agree(f, ([], 5))


def test_sorting_is_stable():
    def f(xs):
        return sorted(xs), sorted(xs, key=lambda x: x % 3, reverse=True), sorted((x % 2, -x) for x in xs)

    agree(f, *[([i * 37 % 23 for i in range(n)],) for n in (0, 1, 5, 13, 24, 25, 100)])


def test_looping_builtins():
    def f(xs, ys):
        return (
            list(zip(xs, ys, range(9))),
            list(zip(xs, (y for y in ys))),
            list(enumerate(reversed(xs), 1)),
            list(map(max, xs, ys)),
            list(filter(None, xs)),
            any(x > 2 for x in xs),
            all(xs),
            next((x for x in xs if x > 1), None),
            max(xs, key=lambda x: x % 3, default=-1),
            list(zip(*[xs, ys, xs])),
        )

    agree(f, ([0, 1, 2, 5], [4, 3]), ([], [1]), ([3], [1, 2]))


def test_tuples_of_any_length():
    def f(t, n):
        for i in range(n):
            t = t + (i,)
        first, *rest = t
        linked = None
        for x in t:
            linked = (x, linked)
        return t, t[1:], first, rest, t < (1, 2, 0), (n, 1) in [t[:2]], t * 2, linked

    agree(f, ((1, 2), 0), ((1, 2), 3), ((5,), 50))


def test_loops_and_generators():
    def pairs(n):
        yield -1, -1
        for i in range(n):
            if i == 4:
                return
            yield from ((i, j) for j in range(i))

    def f(n):
        total = 0
        for i, j in pairs(n):
            if j == 1:
                continue
            if i + j > 4:
                break
            total += i * 10 + j
        else:
            total = -total
        while n > 0:
            n -= 2
        return total, n, [y for x in range(3) if (y := x * total)]

    agree(f, *[(n,) for n in range(7)])


def test_a_list_may_grow_while_looped_over():
    def f(xs):
        for x in xs:
            if x > 0:
                xs.append(x - 1)

    agree(f, ([3, 1],))


def test_closures_and_recursion():
    def f(n):
        calls = 0

        def fib(k, base=1):
            nonlocal calls
            calls += 1
            return base if k < 2 else fib(k - 1) + fib(k - 2)

        late = [lambda: i for i in range(3)]  # noqa: B023
        early = [lambda i=i: i for i in range(3)]
        return fib(n), calls, [g() for g in late], [g() for g in early]

    agree(f, (0,), (10,))


def test_runaway_recursion_raises_as_in_python():
    def f(n):
        return f(n + 1)

    agree(f, (0,))


def test_exceptions_are_caught():
    def at(xs, i):
        return xs[i] if i < 50 else at(xs, i - 50)

    def f(xs, i):
        log = []
        try:
            log.append(10 // at(xs, i))
        except IndexError:
            log.append(-1)
        except (KeyError, ArithmeticError):
            log.append(-2)
        else:
            log.append(0)
        for k in range(3):
            try:
                if k == i:
                    break
            finally:
                log.append(k)
        return log

    agree(f, *[([5, 0], i) for i in (0, 1, 2, -3, 51, 104)])


Point = namedtuple("Point", "x y", defaults=[0])


class Step(NamedTuple):
    start: Point
    size: int = 1

    def end(self):
        return self.start._replace(x=self.start.x + self.size)


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@dataclass(order=True)
class Box:
    weight: int
    things: list = field(default_factory=list)


class Shape:
    made = 0
    sides = 0

    def __init__(self, size):
        self.__size = size

    @property
    def size(self):
        return self.__size

    def __repr__(self):
        return f"{type(self).__name__}{vars(self)}"

    def __len__(self):
        return self.sides * self.size


class Square(Shape):
    sides = 4

    def __init__(self, size):
        super().__init__(size)
        self.next = None


def test_objects():
    def f(n, colour):
        box = Box(n)
        box.things.append(Step(Point(n)).end())
        shapes = [Shape(n), Square(n)]
        shapes[1].next = shapes[0]
        return (
            box,
            box < Box(2),
            box == Box(n, [(n + 1, 0)]),
            shapes,
            [(len(s), isinstance(s, Square), bool(s)) for s in shapes],
            colour is Colour.RED,
            [c.value for c in Colour if c != colour],
            Colour(2),
        )

    agree(f, (1, Colour.RED), (3, Colour.BLUE))


def test_match():
    def f(move):
        match move:
            case None:
                return 0
            case Point(x, 0) | (x,):
                return x
            case (1, *rest) if rest:
                return rest
            case int(n) | [_, n]:
                return -n
        return False

    agree(f, (None,), (Point(4),), (Point(4, 2),), ((1, 2, 3),), ((9,),), (5,), (2.5,))


def test_aliases_stay_aliases():
    def f(a, b):
        a.append(1)
        return len(b), a is b

    shared = []
    agree(f, (shared, shared), ([], shared))


@pytest.mark.parametrize(
    "function, words",
    [
        (lambda: print(1), "print() is not supported"),
        (lambda: (1).to_bytes(1), "int.to_bytes is not supported"),
    ],
)
def test_refusals_point_at_the_construct(function, words):
    text = refusal(function)
    assert words in text and __file__ in text and "^" in text
