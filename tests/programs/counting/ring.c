/* Control case: a plain ring on 2 ranks. MPI_Send and MPI_Recv: 20 calls, 8000 B each
 * (4000 B for 0->1 and for 1->0); MPI_Allreduce: 2 calls. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, sum, out[100], in[100];
    MPI_Status st;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 100; i++)
        out[i] = rank + i;
    for (int i = 0; i < 10; i++) {
        if (rank == 0)
            MPI_Send(out, 100, MPI_INT, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(in, 100, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &st);
        if (rank == 1)
            MPI_Send(out, 100, MPI_INT, 0, 0, MPI_COMM_WORLD);
        assert(in[99] == 100 - rank);
    }
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(sum == 1);
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
