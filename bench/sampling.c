/* sampling SECONDS: the part of its time that a busy thread loses to interruptions of any kind.
 * Run on one core of an idle machine, with and without the sampler, the difference is all that
 * sampling adds: the signals, the handler and the watcher. */
#include "base/clock.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEPTH = 30, SHORTEST_GAP_NS = 500, LONGEST_GAP_NS = 200000 };

/* Longer gaps are other processes' turns. */
static __attribute__((noinline)) double lost_part(int depth, Ticks length) {
    if (depth) {
        volatile double part = lost_part(depth - 1, length);
        return part;
    }
    Ticks shortest = ticks_in(SHORTEST_GAP_NS), longest = ticks_in(LONGEST_GAP_NS);
    Ticks lost = 0, spent = 0;
    for (Ticks last = clock_now(), now; spent < length; last = now) {
        Ticks gap = (now = clock_now()) - last;
        spent += gap < longest ? gap : 0;
        lost += gap < longest && gap > shortest ? gap : 0;
    }
    return (double)lost / (double)spent;
}

int main(int argc, char **argv) {
    clock_choose();
    MPI_Init(&argc, &argv);
    uint64_t seconds = argc > 1 ? strtoull(argv[1], NULL, 10) : 10;
    printf("%.3f%% lost\n", 100 * lost_part(DEPTH, ticks_in(seconds * NS_PER_SECOND)));
    MPI_Finalize();
}
