/* Persistent requests: data moves at each start, not at creation. 2 ranks. MPI_Send_init and
 * MPI_Recv_init: 2 calls; MPI_Startall: 50 calls, 40000 B sent and received (half each way). */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank;
    double out[100] = {0}, in[100];
    MPI_Request req[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Recv_init(in, 100, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &req[0]);
    MPI_Send_init(out, 100, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &req[1]);
    for (int i = 0; i < 25; i++) {
        out[99] = i;
        MPI_Startall(2, req);
        MPI_Waitall(2, req, MPI_STATUSES_IGNORE);
        assert(in[99] == i);
    }
    MPI_Waitall(2, req, MPI_STATUSES_IGNORE); /* inactive requests: nothing moves */
    MPI_Request_free(&req[0]);
    MPI_Request_free(&req[1]);
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
