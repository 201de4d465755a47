/* MPI_Init(NULL, NULL), and MPI_Finalize from an atexit handler registered before it. 2 ranks.
 * MPI_Allreduce: 4 calls (2 in the handler); MPI_Barrier: 2 calls. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int rank;

static void sum_ranks(void) {
    int sum;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(sum == 1);
}

static void shut_down(void) {
    sum_ranks();
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
}

int main(void) {
    atexit(shut_down);
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    sum_ranks();
    MPI_Barrier(MPI_COMM_WORLD);
    return 0;
}
