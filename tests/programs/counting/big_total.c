/* Byte totals past both 2^31 and 2^32. 2 ranks.
 * MPI_Send and MPI_Recv: 4200 calls of 1 MiB, 4404019200 B, 0->1. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

static int buf[1 << 18];

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 4200; i++) {
        buf[0] = rank == 0 ? i : -1;
        if (rank == 0)
            MPI_Send(buf, 1 << 18, MPI_INT, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(buf, 1 << 18, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        assert(buf[0] == i);
    }
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
