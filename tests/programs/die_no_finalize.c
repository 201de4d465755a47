/* Deliberate death: rank 1 calls exit(3) without MPI_Finalize while rank 0 is inside MPI_Finalize;
 * the job must exit 3, not hang. 2 ranks. MPI_Allreduce: 20 completed calls. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 10; i++)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(sum == 1);
    if (rank == 1) {
        usleep(100000);
        exit(3);
    }
    MPI_Finalize();
    return 0;
}
