/* After 10 reductions, 8 threads of the last rank end the process at once, as argv[1] says.
 * test-flags: -pthread */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 8 };

static pthread_barrier_t together;
static const char *how;
static int *volatile nowhere;

static void die_again(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void *die(void *unused) {
    pthread_barrier_wait(&together);
    if (!strcmp(how, "abort"))
        abort();
    if (!strcmp(how, "exit"))
        exit(3);
    if (!strcmp(how, "_exit"))
        _exit(3);
    *nowhere = 1;
    return unused;
}

int main(int argc, char **argv) {
    int level, rank, size, sum;
    how = argv[1];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 0; i < 10; i++)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == size - 1) {
        usleep(50000);
        if (!strcmp(how, "default") || !strcmp(how, "handler"))
            signal(SIGSEGV, strcmp(how, "handler") ? SIG_DFL : die_again);
        pthread_barrier_init(&together, NULL, THREADS);
        for (int i = 1; i < THREADS; i++)
            pthread_create(&(pthread_t){0}, NULL, die, NULL);
        die(NULL);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
