/* What the C twins share: the tallies, and a main() that reads integers, searches and reports.
 * As in Python, the sizes are known only at run time. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long long nodes, solutions;

static void set_up(void);
static void search(void);

static int read_int(void) {
    int value;
    if (scanf("%d", &value) != 1) exit(2);
    return value;
}

int main(void) {
    set_up();
    clock_t began = clock();
    search();
    printf("%lld %lld %f\n", solutions, nodes, (double)(clock() - began) / CLOCKS_PER_SEC);
    return 0;
}
