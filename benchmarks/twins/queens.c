/* The twin of problems.Queens. Input: n. */
#include "twin.h"

static int n;
static bool columns[32], sums[64], differences[64];

static void set_up(void) { n = read_int(); }

static void place(int row) {
    nodes++;
    if (row == n) {
        solutions++;
        return;
    }
    for (int column = 0; column < n; column++) {
        if (!columns[column] && !sums[row + column] && !differences[row - column + n - 1]) {
            columns[column] = sums[row + column] = differences[row - column + n - 1] = true;
            place(row + 1);
            columns[column] = sums[row + column] = differences[row - column + n - 1] = false;
        }
    }
}

static void search(void) { place(0); }
