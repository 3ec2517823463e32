/* The twin of LatinSquares. Input: n. */
#include "twin.h"

static int n, square[16][16];
static bool in_row[16][16], in_column[16][16];

static void set_up(void) {
    n = read_int();
    for (int symbol = 0; symbol < n; symbol++) {
        square[0][symbol] = symbol;
        in_row[0][symbol] = in_column[symbol][symbol] = true;
    }
}

static void fill(int cell) {
    nodes++;
    if (cell == n * n) {
        solutions++;
        return;
    }
    int row = cell / n, column = cell % n;
    for (int symbol = 0; symbol < n; symbol++) {
        if (!in_row[row][symbol] && !in_column[column][symbol]) {
            square[row][column] = symbol;
            in_row[row][symbol] = in_column[column][symbol] = true;
            fill(cell + 1);
            in_row[row][symbol] = in_column[column][symbol] = false;
            square[row][column] = -1;
        }
    }
}

static void search(void) { fill(n); }
