"""masks.c, compiled on import and called through ctypes."""

import ctypes
from pathlib import Path

from . import givens
from .c_compiler import build

masks = ctypes.CDLL(
    build(Path(__file__).with_name("masks.c"), "-shared", "-fPIC", "-fno-semantic-interposition")
)


def count_queens(n):
    return masks.queens((1 << n) - 1, 0, 0)


def list_queens(n):
    found = ctypes.create_string_buffer(3**n * n)
    total = masks.boards(n, (1 << n) - 1, 0, 0, 0, found, ctypes.c_long(0))
    return [found[start : start + n] for start in range(0, total * n, n)]


def columns(solution, n):
    return list(solution)


def count_langford(n):
    return masks.langford(n, (1 << 2 * n) - 1)


def solve_sudokus(lines):
    answers, solved = [], ctypes.create_string_buffer(81)
    for line in lines:
        total = masks.sudoku(ctypes.create_string_buffer(bytes(givens(line))), solved)
        answers.append([list(solved.raw)] * total)
    return answers
