/* The twin of Coloring. Input: n, the number of colors, then each vertex's degree and neighbors. */
#include "twin.h"

static int n, colors, degree[64], neighbors[64][64], color_of[64];

static void set_up(void) {
    n = read_int();
    colors = read_int();
    for (int vertex = 0; vertex < n; vertex++) {
        color_of[vertex] = -1;
        degree[vertex] = read_int();
        for (int k = 0; k < degree[vertex]; k++) neighbors[vertex][k] = read_int();
    }
}

static bool is_safe(int vertex, int color) {
    for (int k = 0; k < degree[vertex]; k++)
        if (color_of[neighbors[vertex][k]] == color) return false;
    return true;
}

static void paint(int vertex) {
    nodes++;
    if (vertex == n) {
        solutions++;
        return;
    }
    for (int color = 0; color < colors; color++) {
        if (is_safe(vertex, color)) {
            color_of[vertex] = color;
            paint(vertex + 1);
            color_of[vertex] = -1;
        }
    }
}

static void search(void) { paint(0); }
