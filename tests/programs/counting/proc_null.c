/* Non-periodic halo shift: the edge ranks talk to MPI_PROC_NULL, which moves no data. 3 ranks.
 * MPI_Send and MPI_Recv: 30 calls, 16000 B (0->1 and 1->2, 8000 B each). */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, left, right, size = 3, periodic = 0;
    MPI_Comm line;
    MPI_Status st;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
    MPI_Cart_shift(line, 0, 1, &left, &right);
    for (int i = 0; i < 10; i++) {
        double out[100] = {rank}, in[100] = {-1};
        MPI_Send(out, 100, MPI_DOUBLE, right, 0, line);
        MPI_Recv(in, 100, MPI_DOUBLE, left, 0, line, &st);
        assert(in[0] == rank - 1 && st.MPI_SOURCE == left);
    }
    MPI_Comm_free(&line);
    MPI_Finalize();
    if (rank == 0)
        puts("ok");
    return 0;
}
