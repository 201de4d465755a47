/* Ranks that never reach a barrier: strays WHAT..., with one word for each rank. Tests find the
 * lines by the words in their comments.
 *
 *   waits     goes to the barrier
 *   spins     loops for ever in converge(), half of the time in its two callees
 *   late      does so after a long computation elsewhere
 *   checks    loops for ever over some work and MPI_Comm_rank
 *   reads     reads a pipe to which nobody writes
 *   joins     waits for two threads, one that spins and one that reads
 *   crashes   writes through a null pointer; "overruns" does so in the C library
 *   omp       waits at the end of a parallel region for a thread that spins
 *   asks      goes to the barrier after its OpenMP threads have each made an MPI call
 *
 * test-flags: -fopenmp -pthread -fno-optimize-sibling-calls */
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ROUTINE __attribute__((noinline)) static

static volatile double residual = 1;
static volatile size_t length = 1000;
static char *volatile nowhere;

ROUTINE void rates(void) {
    for (int i = 0; i < 1000; i++)
        residual += 1e-30;
}

ROUTINE void jacobian(void) {
    for (int i = 0; i < 1000; i++)
        residual += 2e-30;
}

ROUTINE void *converge(void *unused) {
    while (residual > 0) {
        rates();
        jacobian();
        for (int i = 0; i < 2000; i++)
            residual += 3e-30;
    }
    return unused;
}

ROUTINE void spin_up(void) {
    for (clock_t end = clock() + CLOCKS_PER_SEC / 4; clock() < end;)
        for (int i = 0; i < 100; i++)
            rates();
}

ROUTINE void check_rank(void) {
    for (int rank; residual > 0; MPI_Comm_rank(MPI_COMM_WORLD, &rank))
        for (int i = 0; i < 10000; i++)
            residual += 4e-30;
}

ROUTINE void *read_restart(void *unused) {
    int ends[2];
    char byte;
    return pipe(ends) || read(ends[0], &byte, 1) ? unused : NULL; /* reads */
}

ROUTINE void join_workers(void) {
    pthread_t spinner, reader;
    pthread_create(&spinner, NULL, converge, NULL);
    pthread_create(&reader, NULL, read_restart, NULL);
    pthread_join(spinner, NULL); /* joins */
}

ROUTINE void deposit(int in_library) {
    if (in_library)
        memset(nowhere, 1, length); /* overruns */
    else
        *nowhere = 1; /* crashes */
}

ROUTINE void step(const char *what) {
    if (!strcmp(what, "late"))
        spin_up();
    if (!strcmp(what, "checks"))
        check_rank();
    if (!strcmp(what, "spins") || !strcmp(what, "late"))
        converge(NULL); /* spins */
    if (!strcmp(what, "reads"))
        read_restart(NULL);
    if (!strcmp(what, "joins"))
        join_workers();
    if (!strcmp(what, "crashes") || !strcmp(what, "overruns"))
        deposit(*what == 'o'); /* deposits */
    if (!strcmp(what, "omp") || !strcmp(what, "asks")) {
#pragma omp parallel num_threads(3)
        {
            int rank;
            if (*what == 'a')
                MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            else if (omp_get_thread_num() == 2)
                converge(NULL);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD); /* waits */
}

int main(int argc, char **argv) {
    int rank, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(MPI_IN_PLACE, &provided, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    step(argv[1 + rank]);
    return MPI_Finalize();
}
