/* Threads that call MPI, on 2 ranks: teams MODE. In each of 20 steps rank 1 sleeps 40 ms and rank 0
 * 4 ms before they meet, so in every mode rank 0 waits for 90% of the run and the average rank for
 * 45%. Each rank prints the share of its run for which its own clock saw it held up.
 *
 *   alone     one thread
 *   asking    eight more threads ask for their rank in every step
 *   setup     eight more threads exchange one message each at the start
 *   team      four threads each sleep and exchange messages
 *   master    four threads exchange messages, and the first then waits at a barrier
 *   single    four threads take turns to wait at the barrier
 *   turns     four threads take turns to sleep and exchange messages
 *   relay     the same, beside a listener
 *   listener  one more thread is in MPI_Recv all the time
 * test-flags: -fopenmp -pthread */
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 20, TAG_STOP = 99 };

static int rank;
static double held; /* the threads that add to it take turns */

static void work(void) { usleep(rank ? 40000 : 4000); }

static void exchange(void) {
    int out = rank, in, tag = omp_get_thread_num();
    double started = MPI_Wtime();
    MPI_Sendrecv(&out, 1, MPI_INT, 1 - rank, tag, &in, 1, MPI_INT, 1 - rank, tag, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    if (!tag)
        held += MPI_Wtime() - started;
}

static void work_and_exchange(void) {
    int out = rank, in;
    work();
    double started = MPI_Wtime();
    MPI_Sendrecv(&out, 1, MPI_INT, 1 - rank, 0, &in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    held += MPI_Wtime() - started;
}

static void work_and_meet(void) {
    work();
    double started = MPI_Wtime();
    MPI_Barrier(MPI_COMM_WORLD);
    held += MPI_Wtime() - started;
}

static void *listen_for_stop(void *unused) {
    MPI_Recv(NULL, 0, MPI_INT, rank, TAG_STOP, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return unused;
}

static void step(const char *mode, int number) {
    if (!strcmp(mode, "turns") || !strcmp(mode, "relay")) {
#pragma omp parallel num_threads(4)
        if (omp_get_thread_num() == number % 4)
            work_and_exchange();
        return;
    }
    if (!strcmp(mode, "asking") || (!strcmp(mode, "setup") && !number)) {
#pragma omp parallel num_threads(9)
        {
            int own;
            *mode == 'a' ? (void)MPI_Comm_rank(MPI_COMM_WORLD, &own) : exchange();
        }
    }
    if (!strcmp(mode, "team") || !strcmp(mode, "master") || !strcmp(mode, "single")) {
#pragma omp parallel num_threads(4)
        {
            if (*mode == 't')
                work();
            if (*mode != 's')
                exchange();
            else if (omp_get_thread_num() == number % 4)
                work_and_meet();
        }
    }
    if (strcmp(mode, "team") != 0 && strcmp(mode, "single") != 0)
        work_and_meet();
}

int main(int argc, char **argv) {
    int provided;
    pthread_t listener;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double started = MPI_Wtime();
    int listens = !strcmp(argv[1], "listener") || !strcmp(argv[1], "relay");
    if (listens)
        pthread_create(&listener, NULL, listen_for_stop, NULL);
    for (int number = 0; number < STEPS; number++)
        step(argv[1], number);
    if (listens) {
        MPI_Send(NULL, 0, MPI_INT, rank, TAG_STOP, MPI_COMM_WORLD);
        pthread_join(listener, NULL);
    }
    printf("%f\n", held / (MPI_Wtime() - started));
    MPI_Finalize();
}
