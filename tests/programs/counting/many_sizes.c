/* 200000 distinct message sizes (1..200000 B), enough to fill a fixed table keyed by size. 1 rank.
 * MPI_Send and MPI_Irecv: 200000 calls, 20000100000 B, 0->0; MPI_Barrier: 1 call, made last. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

enum { SIZES = 200000 };
static char out[SIZES], in[SIZES];

int main(int argc, char **argv) {
    MPI_Request req;
    MPI_Init(&argc, &argv);
    for (int n = 1; n <= SIZES; n++) {
        out[n - 1] = 1;
        MPI_Irecv(in, n, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &req);
        MPI_Send(out, n, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
        MPI_Wait(&req, MPI_STATUS_IGNORE);
        assert(in[n - 1] == 1);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    puts("ok");
    return 0;
}
