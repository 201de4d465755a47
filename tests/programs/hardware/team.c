/* Each thread of a team computes for ARGV[1] ms of CPU time, beside a helper that only sleeps. With
 * "pin", each rank first binds itself to the lowest of its CPUs, after MPI_Init.
 * test-flags: -D_GNU_SOURCE -fopenmp -pthread */
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { STEPS = 5 };

static double cpu_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6;
}

static void *sleep_on(void *unused) {
    for (;;)
        pause();
    return unused;
}

static void pin(void) {
    cpu_set_t cpus;
    int first = 0;
    sched_getaffinity(0, sizeof cpus, &cpus);
    while (!CPU_ISSET(first, &cpus))
        first++;
    CPU_ZERO(&cpus);
    CPU_SET(first, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
}

int main(int argc, char **argv) {
    int provided;
    pthread_create(&(pthread_t){0}, NULL, sleep_on, NULL);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    if (argc > 2)
        pin();
    for (int step = 0; step < STEPS; step++) {
#pragma omp parallel
        for (double end = cpu_ms() + atof(argv[1]) / STEPS; cpu_ms() < end;)
            continue;
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
