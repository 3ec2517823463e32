"""Tables of counts with given margins, on NumPy arrays as a statistician keeps them.

Counts: OEIS A001496, 4x4 tables whose rows and columns all sum to 6, and to 2.
"""

import numpy as np


class Tables:
    def __init__(self, row_sums, col_sums):
        self.row_left = np.array(row_sums)
        self.col_left = np.array(col_sums, dtype=np.int32)
        self.table = np.zeros((len(row_sums), len(col_sums)), dtype=int)
        self.k = 0

    def candidates(self):
        n_cols = self.table.shape[1]
        i, j = divmod(self.k, n_cols)
        room = sum(self.col_left[jj] for jj in range(j + 1, n_cols))
        lo = max(0, self.row_left[i] - room)
        hi = min(self.row_left[i], self.col_left[j])
        return range(lo, hi + 1)

    def apply(self, x):
        i, j = divmod(self.k, self.table.shape[1])
        self.table[i, j] = x
        self.row_left[i] -= x
        self.col_left[j] -= x
        self.k += 1

    def undo(self, x):
        self.k -= 1
        i, j = divmod(self.k, self.table.shape[1])
        self.row_left[i] += self.table[i, j]
        self.col_left[j] += self.table[i][j]
        self.table[i, j] = 0

    def is_complete(self):
        return self.k == self.table.size

    def snapshot(self):
        return self.table.tolist()


def make():
    return Tables([6] * 4, [6] * 4)


def small():
    return Tables([2] * 4, [2] * 4)


COUNT = 132724
SMALL_COUNT = 282
