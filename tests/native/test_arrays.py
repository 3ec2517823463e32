"""Arrays and scalars in machine code, against NumPy. Results are compared as text, so dtypes count."""

import copy
import subprocess
import sys
import warnings
from itertools import product

import pytest
from differential import agree, refusal

import backtrack

np = pytest.importorskip("numpy", minversion="2")

DTYPES = [np.dtype(letters).type for letters in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split()]


def grid(*shape, dtype=int):
    return (np.arange(np.prod(shape)) * 7 % 5).astype(dtype).reshape(shape).copy()


def test_elements_of_every_dtype():
    def shuffle(a):
        a[0], a[-1], a[2] = a[1], 3, 1.7
        return a[0], a[-1], a[2].item(), len(a)

    agree(shuffle, *[(grid(4, dtype=dtype),) for dtype in DTYPES])


def test_the_ends_of_each_range():
    ends = [np.array([np.iinfo(dtype).min, np.iinfo(dtype).max], dtype) for dtype in DTYPES[1:9]]
    agree(lambda a: (a[0], a[1], ~a[0], a[0] < a[1], a[1] > -1, a[1] ^ a[0], a[::-1].copy()), *product(ends))


def test_two_and_three_dimensions():
    def poke(a, b, i):
        a[i, 1] += b[1, i, 2]
        a[i][0] = b[0][i][-1]
        b[i, 0][1] = a[(i, i)]
        return a.shape, b.ndim, b.size, [list(row) for row in a], b.tolist(), a.T[1, i]

    agree(poke, *[(grid(2, 3, dtype="i4"), grid(2, 2, 3), i) for i in (0, 1, -1)])
    agree(poke, (np.asfortranarray(grid(2, 3, dtype="i4")), grid(4, 2, 3)[::-2], 1))


def test_axes_in_any_order_in_memory():
    agree(lambda a: a.__iadd__(a[1]), (grid(2, 3, 4).transpose(1, 0, 2) + 1,))


def test_slices():
    def cut(a, i, j):
        a[i:j, 0] = 9
        a[1:] = a[:-1]
        a[0] += a[2]
        a[:, -1] = [1, 2, 3]
        return a[i:j], a[::-1, i:j], a[1, j::-1], a[i:j].flatten()

    agree(cut, *[(grid(3, 4), i, j) for i, j in product([0, 1, -1], [0, 2, 9])])


def test_diagonals_and_flat_views():
    def look(a, k):
        a.ravel()[1] = 9
        a.T.ravel()[0] = 8
        return a.diagonal(k), np.trace(np.fliplr(a)), np.diag(np.flipud(a), k), a[1:, 1:].ravel()

    agree(look, *[(grid(3, 4), k) for k in (-5, -1, 0, 2)])


def test_sets_tell_apart_floats_that_only_compare_equal():
    narrow = [np.float32(n / 1000) for n in range(1, 1000)]
    rows = [(x, round(float(x), 3)) for x in narrow]
    agree(lambda x, y: y in {x}, *rows, in_python=True)


def test_masks_and_indices():
    def pick(a, b):
        a[a > 2] = -1
        b[[0, 2]] = [5, 6]
        return a[a < 2], b[np.array([2, -1, 2])], b[b != 5]

    agree(pick, (grid(3, 3), grid(4)))


def mix(a, b):
    return a + b, b * a, a / b, a < b, a == b


@pytest.mark.parametrize(
    "types",
    [(np.bool_, np.uint8, np.int8), (np.uint64, np.int16, np.float16), (np.float32, np.int32, np.bool_)],
)
def test_mixed_types(types):
    agree(mix, *[(first(5.3), second(3.1)) for first in types for second in (*types[1:], int, float)])


def test_promotion_of_every_pair():
    from backtrack.native.library import scalars

    for x, y in product(scalars.DTYPES.values(), repeat=2):
        assert scalars.common_type(x(1), y(1))._python == np.promote_types(x._python, y._python)


def test_integer_operators():
    def operate(a, b):
        return a - b, a // b, a % b, a & b, a | b, a << 2, a >> 1, a**2, 9 - a, -a, abs(a), divmod(a, b)

    agree(operate, *product([np.int8(-7), np.int64(7)], [3, -2, np.int16(3)]))


def test_scalars_where_python_wants_numbers():
    def use(n, x):
        whole = [5, 6, 7][n], list(range(n)), int(n), 1 << n, f"{n} {x:.1f}", hash(n), n == None  # noqa: E711
        return whole, float(x), int(x), abs(x), isinstance(x, float), hash(x), sum([x, 0.1]), np.uint8(n)

    agree(use, (np.int64(2), np.float64(-2.5)))


@pytest.mark.parametrize(
    "risky",
    [
        lambda a: a[0] + a[0],
        lambda a: a + a,
        lambda a: a[0] + 200,
        lambda a: a[0] // 0,
        lambda a: a[0] << 7,
        lambda a: a.__setitem__(0, 300),
        lambda a: a[2],
        lambda a: a[0, 0],
        lambda a: bool(a),
        lambda a: a + np.zeros(3),
        lambda a: np.int64(a[0]) ** 10,
        lambda a: np.float16(a[0]) * 1000,
    ],
)
def test_wrapping_warnings_and_errors_are_numpys(risky):
    for action in "ignore", "error":
        with warnings.catch_warnings():
            warnings.simplefilter(action)
            agree(risky, (np.array([100, 1], np.int8),), in_python=True)


def test_nan_stays_in_python():
    agree(lambda a: a[0] + 1, (np.array([1.0, np.nan]),))
    agree(lambda a: (a[1] == a[1], max(a[1], a[0])), (np.array([1.0, np.nan]),), in_python=True)


@pytest.mark.parametrize("dtype", [bool, np.uint8, int])
def test_whole_arrays(dtype):
    def survey(a):
        totals = a.sum(), a.sum(axis=0), a.any(axis=-1), np.all(a), a.min(), a.argmax(), np.count_nonzero(a)
        found = np.flatnonzero(~a[0]), np.argwhere(a), np.where(a == 0), np.where(a > 1, a, 2), 2 in a
        return totals, found, a + a[0], a * 0.5, a | a[:, :1], np.array_equal(a, a.T), np.maximum(a, 1)

    agree(survey, (grid(3, 3, dtype=dtype),), (grid(1, 4, dtype=dtype),))


def test_arguments_that_may_have_several_types():
    def make(a, x):
        return np.full(2, x), np.array([x, x]), np.minimum(a[0], x), np.where(a, x, a), np.abs(x), round(a[0])

    agree(make, *product([grid(3), grid(3, dtype="f4")], [2, np.int8(-1), 0.5]))
    agree(lambda a, x: np.array([a[0], x]), (grid(3), True), (grid(3), 0.5), in_python=True)


def test_copies_are_apart():
    def change(a):
        shallow, (deep, first) = copy.copy(a), copy.deepcopy([a, a[0, 0]])
        a[0, 0] = 9
        return shallow, deep, first

    agree(change, (grid(2, 2),))


def test_making_arrays_without_having_any():
    def make(n):
        return np.zeros((n, 2), dtype=bool), np.full(n, -1), np.arange(n).astype(np.uint8), np.array([n, 1])

    agree(make, (3,), (0,))


class Shared:
    """Writes through one view and reads through another."""

    def __init__(self):
        self.board = np.zeros((3, 3), np.int8)
        self.flat, self.rows = self.board.reshape(-1), list(self.board)
        self.current, self.copies = self.rows[0], []
        self.depth = 0

    def candidates(self):
        return [column for column in range(3) if not self.board[:, column].any()]

    def apply(self, column):
        self.current = self.rows[self.depth]
        self.flat[3 * self.depth + column] = 1
        self.depth += 1

    def undo(self, column):
        self.depth -= 1
        self.rows[self.depth][column] = 0

    def is_complete(self):
        if self.depth == 3:
            self.copies += [self.board.copy()] * 2
            self.corner = self.board[1:, 1:]
        return self.depth == 3

    def snapshot(self):
        return self.board


def test_views_share_their_memory_and_keep_their_identity(backend):
    problem = Shared()
    board = problem.board
    found = backtrack.all_solutions(problem, backend=backend)
    assert [b.argmax(axis=1).tolist() for b in found][:3] == [[0, 1, 2], [0, 2, 1], [1, 0, 2]]
    assert np.array_equal(found, problem.copies[::2]) and len(found) == 6
    assert problem.copies[0] is problem.copies[1]
    assert problem.board is board and problem.current is problem.rows[2] and not board.any()
    assert np.shares_memory(problem.corner, board)


def test_the_caller_sees_each_solution_on_the_array(backend):
    problem = Shared()
    assert all(np.array_equal(problem.board, b) for b in backtrack.solutions(problem, backend=backend))


def test_read_only_arrays(backend):
    problem = Shared()
    problem.flat.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        backtrack.count(problem, backend=backend)


@pytest.mark.parametrize(
    "array",
    [np.frombuffer(bytearray(8), np.uint8), np.zeros(2).view(np.uint8), np.array(["a"]), np.zeros(2, ">i4")],
)
def test_other_arrays_are_refused(array):
    assert "ndarray" in refusal(lambda a: a[0], array)


def test_numpy_is_not_imported():
    code = "import sys, backtrack.native.program; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
