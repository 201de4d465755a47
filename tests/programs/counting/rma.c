/* One-sided communication with fences. 2 ranks, each targeting the other. MPI_Put: 10 calls,
 * 4000 B; MPI_Get: 10 calls, 2000 B; MPI_Accumulate: 10 calls, 40 B; MPI_Win_fence: 32 calls. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, *base, one = 1, out[100] = {0}, in[50];
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof out, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
    MPI_Win_fence(0, win);
    for (int i = 0; i < 5; i++) {
        out[0] = 10 * i + rank;
        MPI_Put(out, 100, MPI_INT, 1 - rank, 0, 100, MPI_INT, win);
        MPI_Win_fence(0, win);
        MPI_Accumulate(&one, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, MPI_SUM, win);
        MPI_Win_fence(0, win);
        MPI_Get(in, 50, MPI_INT, 1 - rank, 0, 50, MPI_INT, win);
        MPI_Win_fence(0, win);
        assert(in[0] == out[0] + 1);
    }
    MPI_Win_free(&win);
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
