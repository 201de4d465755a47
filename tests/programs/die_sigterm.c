/* Deliberate death: a healthy job meets its time limit (send one SIGTERM to mpirun after 1 s).
 * 2 ranks. MPI_Allreduce: 20 completed calls, then as many MPI_Barrier calls as time allows. */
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
    for (int step = 0; step < 3000; step++) {
        usleep(10000);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
