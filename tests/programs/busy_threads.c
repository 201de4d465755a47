/* busy_threads SECONDS: waves of threads use all of the recorder's shared tables at once, and
 * compute in between. Rank 0 prints how many messages each rank sent.
 * test-flags: -pthread -Wno-stringop-overflow */
#include <mpi.h>
#include <mpiprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4, ROUNDS = 20 };

typedef struct {
    MPI_Comm comm;
    MPI_Request left_open; /* for the main thread to complete */
    int received;
} Lane;

static int rank, size;

static void compute(void) {
    for (volatile int i = 0; i < 200000; i++)
        continue;
}

static void exchange(MPI_Comm comm, int words) {
    int out[ROUNDS] = {0}, in[ROUNDS];
    MPI_Datatype type;
    MPI_Request pair[2];
    MPI_Type_contiguous(words, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Irecv(in, 1, type, MPI_ANY_SOURCE, 0, comm, &pair[0]);
    MPI_Isend(out, 1, type, (rank + 1) % size, 0, comm, &pair[1]);
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
    MPI_Type_free(&type);
}

static void *work(void *argument) {
    Lane *lane = argument;
    MPI_Comm own;
    MPI_Comm_dup(lane->comm, &own);
    MPI_Comm_set_name(own, "lane");
    for (int round = 0; round < ROUNDS; round++) {
        const char *region = round % 2 ? "odd" : "even";
        mpiprof_begin(region);
        compute();
        exchange(own, 1 + round);
        mpiprof_end(region);
    }
    MPI_Comm_free(&own);
    MPI_Irecv(&lane->received, 1, MPI_INT, rank, 1, lane->comm, &lane->left_open);
    return NULL;
}

static void run_wave(Lane *lanes) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, &lanes[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        MPI_Send(&i, 1, MPI_INT, rank, 1, lanes[i].comm);
        MPI_Wait(&lanes[i].left_open, MPI_STATUS_IGNORE);
    }
}

int main(int argc, char **argv) {
    int provided, waves = 0;
    Lane lanes[THREADS];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &lanes[i].comm);
    double end = MPI_Wtime() + strtod(argv[1], NULL);
    for (int more = 1; more; waves++) {
        run_wave(lanes);
        more = MPI_Wtime() < end;
        MPI_Bcast(&more, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_free(&lanes[i].comm);
    if (rank == 0)
        printf("%d\n", waves * THREADS * ROUNDS);
    return MPI_Finalize();
}
