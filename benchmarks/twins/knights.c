/* The twin of KnightsPaths. Input: height, width. */
#include "twin.h"

static const int JUMPS[8][2] = {{2, 1}, {1, 2}, {-1, 2}, {-2, 1}, {-2, -1}, {-1, -2}, {1, -2}, {2, -1}};
static int height, width, path[256][2];
static bool visited[16][16];

static void set_up(void) {
    height = read_int();
    width = read_int();
    visited[0][0] = true;
}

static void jump(int length) {
    nodes++;
    if (length == height * width) {
        solutions++;
        return;
    }
    int row = path[length - 1][0], column = path[length - 1][1];
    for (int k = 0; k < 8; k++) {
        int r = row + JUMPS[k][0], c = column + JUMPS[k][1];
        if (0 <= r && r < height && 0 <= c && c < width && !visited[r][c]) {
            visited[r][c] = true;
            path[length][0] = r;
            path[length][1] = c;
            jump(length + 1);
            visited[r][c] = false;
        }
    }
}

static void search(void) { jump(1); }
