/* The twin of problems.Nikolaus. Input: n, the start, the matrix. */
#include "twin.h"

static int n, edges, matrix[16][16], trail[256];

static void set_up(void) {
    n = read_int();
    trail[0] = read_int();
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            matrix[i][j] = read_int();
            if (j >= i) edges += matrix[i][j];
        }
}

static void draw(int drawn) {
    nodes++;
    if (drawn == edges) {
        solutions++;
        return;
    }
    int here = trail[drawn];
    for (int corner = 0; corner < n; corner++) {
        if (matrix[here][corner]) {
            matrix[here][corner] = matrix[corner][here] = 0;
            trail[drawn + 1] = corner;
            draw(drawn + 1);
            matrix[here][corner] = matrix[corner][here] = 1;
        }
    }
}

static void search(void) { draw(0); }
