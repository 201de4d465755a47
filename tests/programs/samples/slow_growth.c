/* Makes calls on ever more paths, while each growth of a mapping takes long enough to be sampled.
 * test-flags: -D_GNU_SOURCE -rdynamic -ldl -fno-optimize-sibling-calls */
#include "work.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <sys/syscall.h>

static long (*real_syscall)(long number, ...);
static int growths;

/* On a new path each time, so that its samples need room too. */
/* NOLINTNEXTLINE(misc-no-recursion) */
ROUTINE void linger(int depth) {
    if (depth)
        linger(depth - 1);
    else
        for (double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.012;
             seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;)
            work(100);
}

long syscall(long number, ...) {
    va_list list;
    long given[6];
    va_start(list, number);
    for (size_t i = 0; i < LENGTH(given); i++)
        given[i] = va_arg(list, long);
    va_end(list);
    if (!real_syscall)
        real_syscall = (__typeof__(real_syscall))dlsym(RTLD_NEXT, "syscall");
    if (number == SYS_mremap)
        linger(++growths);
    return real_syscall(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
ROUTINE void branch(int depth) {
    int rank;
    if (!depth) {
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        return;
    }
    branch(depth - 1);
    branch(depth - 1);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    linger(0);
    branch(14);
    CHECK(growths > 4);
    MPI_Finalize();
    puts("unharmed");
}
