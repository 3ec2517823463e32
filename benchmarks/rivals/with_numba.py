"""Recursion on bit masks, written by hand for Numba. masks.c is the same in C."""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from . import givens

SIZES = np.array([digits.bit_count() for digits in range(1024)])


@njit
def queens(free, left, right):
    if not free:
        return 1
    total, safe = 0, free & ~(left | right)
    while safe:
        bit = safe & -safe
        safe ^= bit
        total += queens(free ^ bit, (left | bit) << 1, (right | bit) >> 1)
    return total


def count_queens(n):
    return queens((1 << n) - 1, 0, 0)


@njit
def boards(free, left, right, row, found, total):
    """The board in the making is found[total]."""
    if not free:
        for i in range(row):
            found[total + 1, i] = found[total, i]
        return total + 1
    safe = free & ~(left | right)
    while safe:
        bit = safe & -safe
        safe ^= bit
        found[total, row] = trailing_zeros(bit)
        total = boards(free ^ bit, (left | bit) << 1, (right | bit) >> 1, row + 1, found, total)
    return total


def list_queens(n):
    found = np.empty((3**n, n), np.int8)
    return found[: boards((1 << n) - 1, 0, 0, 0, found, 0)]


@njit
def langford(k, free):
    if not k:
        return 1
    total, fits = 0, free & free >> k + 1
    while fits:
        bit = fits & -fits
        fits ^= bit
        total += langford(k - 1, free ^ bit ^ bit << k + 1)
    return total


def count_langford(n):
    return langford(n, (1 << 2 * n) - 1)


@njit
def toggle(used, cell, bit):
    used[cell // 9] ^= bit
    used[9 + cell % 9] ^= bit
    used[18 + cell // 27 * 3 + cell % 9 // 3] ^= bit


@njit
def sudoku(grid, used, solved):
    """Fill the cell with the fewest digits. Counts the solutions, and leaves the last in `solved`."""
    best, digits, fewest = -1, 0, 10
    for cell in range(81):
        if not grid[cell]:
            fits = 1022 & ~(used[cell // 9] | used[9 + cell % 9] | used[18 + cell // 27 * 3 + cell % 9 // 3])
            if SIZES[fits] < fewest:
                best, digits, fewest = cell, fits, SIZES[fits]
                if fewest <= 1:
                    break
    if best < 0:
        for cell in range(81):
            solved[cell] = grid[cell]
        return 1
    total = 0
    while digits:
        bit = digits & -digits
        digits ^= bit
        grid[best] = trailing_zeros(bit)
        toggle(used, best, bit)
        total += sudoku(grid, used, solved)
        toggle(used, best, bit)
    grid[best] = 0
    return total


def solve_sudokus(lines):
    answers = []
    for given in map(givens, lines):
        used, solved = np.zeros(27, np.int64), np.zeros(81, np.int64)
        for cell, digit in enumerate(given):
            if digit:
                toggle(used, cell, 1 << digit)
        answers.append([solved] * sudoku(np.array(given), used, solved))
    return answers
