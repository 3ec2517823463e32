/* Recursion on bit masks, written by hand. with_numba.py is the same in Python. */
#include <string.h>

long queens(unsigned free, unsigned left, unsigned right) {
    if (!free) return 1;
    long total = 0;
    for (unsigned safe = free & ~(left | right); safe; safe &= safe - 1) {
        unsigned bit = safe & -safe;
        total += queens(free ^ bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return total;
}

/* The board in the making is the one after the first `total` in `found`. */
long boards(int n, unsigned free, unsigned left, unsigned right, int row, char *found, long total) {
    if (!free) {
        memcpy(found + (total + 1) * n, found + total * n, n);
        return total + 1;
    }
    for (unsigned safe = free & ~(left | right); safe; safe &= safe - 1) {
        unsigned bit = safe & -safe;
        found[total * n + row] = __builtin_ctz(bit);
        total = boards(n, free ^ bit, (left | bit) << 1, (right | bit) >> 1, row + 1, found, total);
    }
    return total;
}

long langford(int k, unsigned free) {
    if (!k) return 1;
    long total = 0;
    for (unsigned fits = free & free >> (k + 1); fits; fits &= fits - 1) {
        unsigned bit = fits & -fits;
        total += langford(k - 1, free ^ bit ^ bit << (k + 1));
    }
    return total;
}

static unsigned rows[9], columns[9], boxes[9];

static void toggle(unsigned cell, unsigned bit) {
    rows[cell / 9] ^= bit;
    columns[cell % 9] ^= bit;
    boxes[cell / 27 * 3 + cell % 9 / 3] ^= bit;
}

/* Fill the cell with the fewest digits. Returns the number of solutions, and leaves the last in `solved`. */
static long fill(char *grid, char *solved) {
    unsigned best = 81, digits = 0;
    int fewest = 10;
    for (unsigned cell = 0; cell < 81 && fewest > 1; cell++) {
        if (grid[cell]) continue;
        unsigned fits = 1022 & ~(rows[cell / 9] | columns[cell % 9] | boxes[cell / 27 * 3 + cell % 9 / 3]);
        if (__builtin_popcount(fits) < fewest) best = cell, digits = fits, fewest = __builtin_popcount(fits);
    }
    if (best == 81) {
        memcpy(solved, grid, 81);
        return 1;
    }
    long total = 0;
    for (; digits; digits &= digits - 1) {
        unsigned bit = digits & -digits;
        grid[best] = __builtin_ctz(bit);
        toggle(best, bit);
        total += fill(grid, solved);
        toggle(best, bit);
    }
    grid[best] = 0;
    return total;
}

long sudoku(char *grid, char *solved) {
    for (int unit = 0; unit < 9; unit++) rows[unit] = columns[unit] = boxes[unit] = 0;
    for (unsigned cell = 0; cell < 81; cell++) {
        if (grid[cell]) toggle(cell, 1u << grid[cell]);
    }
    return fill(grid, solved);
}
