/* The twin of Langford. Input: n. */
#include "twin.h"

static int n, slots[64];

static void set_up(void) { n = read_int(); }

static void place(int k) {
    nodes++;
    if (k == 0) {
        solutions++;
        return;
    }
    for (int i = 0; i < 2 * n - k - 1; i++) {
        if (slots[i] == 0 && slots[i + k + 1] == 0) {
            slots[i] = slots[i + k + 1] = k;
            place(k - 1);
            slots[i] = slots[i + k + 1] = 0;
        }
    }
}

static void search(void) { place(n); }
