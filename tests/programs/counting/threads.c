/* MPI_THREAD_MULTIPLE: 4 threads per rank communicate at once and exit before MPI_Finalize.
 * 2 ranks. MPI_Isend and MPI_Irecv: 40000 calls, 320000 B (half each way); MPI_Waitall: 800 calls.
 * test-flags: -pthread */
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, ROUNDS = 100, BATCH = 50 };
static int rank;

static void *worker(void *arg) {
    int tag = *(int *)arg;
    double out = tag, in[BATCH];
    MPI_Request req[2 * BATCH];
    for (int r = 0; r < ROUNDS; r++) {
        for (int i = 0; i < BATCH; i++) {
            in[i] = -1;
            MPI_Irecv(&in[i], 1, MPI_DOUBLE, 1 - rank, tag, MPI_COMM_WORLD, &req[2 * i]);
            MPI_Isend(&out, 1, MPI_DOUBLE, 1 - rank, tag, MPI_COMM_WORLD, &req[2 * i + 1]);
        }
        MPI_Waitall(2 * BATCH, req, MPI_STATUSES_IGNORE);
        for (int i = 0; i < BATCH; i++)
            assert(in[i] == tag);
    }
    return NULL;
}

int main(int argc, char **argv) {
    int provided, tag[THREADS];
    pthread_t thread[THREADS];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    assert(provided == MPI_THREAD_MULTIPLE);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int t = 0; t < THREADS; t++) {
        tag[t] = t;
        pthread_create(&thread[t], NULL, worker, &tag[t]);
    }
    for (int t = 0; t < THREADS; t++)
        pthread_join(thread[t], NULL);
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
