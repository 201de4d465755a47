/* The time of an empty parallel region, and of an MPI call of some microseconds that all threads
 * make side by side. Each is the median of many rounds. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 101, REPEATS = 1000, LENGTH = 1 << 15 };

static void empty_regions(void) {
    for (int i = 0; i < REPEATS; i++) {
#pragma omp parallel
        __asm__ volatile("");
    }
}

static void calls_side_by_side(void) {
#pragma omp parallel
    {
        double in[LENGTH] = {0}, sums[LENGTH] = {0};
        for (int i = 0; i < REPEATS; i++)
            MPI_Reduce_local(in, sums, LENGTH, MPI_DOUBLE, MPI_SUM);
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_ns(void (*round)(void)) {
    double times[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        double started = omp_get_wtime();
        round();
        times[i] = omp_get_wtime() - started;
    }
    qsort(times, ROUNDS, sizeof *times, ascending);
    return 1e9 * times[ROUNDS / 2] / REPEATS;
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    printf("region %.0f ns, ", median_ns(empty_regions));
    printf("call %.0f ns\n", median_ns(calls_side_by_side));
    MPI_Finalize();
}
