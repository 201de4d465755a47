/* Calls a function of the C library that is no longer than the jump which leads to it.
 * test-flags: -fno-builtin -fplt */
#include "work.h"

ROUTINE void caller(void) {
    for (double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.4;
         seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (int i = 0; i < 1000000; i++) {
            int result = abs(i);
            __asm__ volatile("" : "+r"(result));
        }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    caller();
    return MPI_Finalize();
}
