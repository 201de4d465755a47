/* Reversed and split communicators: partners must be reported as world ranks. 4 ranks.
 * MPI_Send and MPI_Recv: 3 calls, 800 B (3->2 400 B, 0->2 200 B, 1->3 200 B). */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

static void first_to_second(MPI_Comm comm, int count, int world, int sender) {
    int rank, buf[100] = {world};
    MPI_Comm_rank(comm, &rank);
    if (rank == 0)
        MPI_Send(buf, count, MPI_INT, 1, 0, comm);
    if (rank == 1) {
        MPI_Recv(buf, count, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        assert(buf[0] == sender);
    }
}

int main(int argc, char **argv) {
    int rank;
    MPI_Comm reversed, parity;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, 0, 3 - rank, &reversed);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &parity);
    first_to_second(reversed, 100, rank, 3);
    first_to_second(parity, 50, rank, rank % 2);
    MPI_Comm_free(&reversed);
    MPI_Comm_free(&parity);
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
