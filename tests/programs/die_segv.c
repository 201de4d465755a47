/* Deliberate death: rank 1 writes through a null pointer while rank 0 waits in MPI_Barrier; the job
 * must still die of SIGSEGV (139). 2 ranks. MPI_Allreduce: 20 completed calls. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 10; i++)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(sum == 1);
    if (rank == 1) {
        volatile int *volatile nowhere = NULL;
        usleep(100000);
        *nowhere = 1;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
