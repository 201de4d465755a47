// An error handler that throws. 1 rank. MPI_Send: 3 failed calls; MPI_Barrier: 3 calls.
#define OMPI_SKIP_MPICXX
#include <mpi.h>

static void raise_error(MPI_Comm *, int *code, ...) { throw *code; }

int main(int argc, char **argv) {
    MPI_Errhandler handler;
    int caught = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_create_errhandler(raise_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    for (int i = 0; i < 3; i++) {
        try {
            MPI_Send(&i, 1, MPI_INT, 77, 0, MPI_COMM_WORLD);
        } catch (int) {
            caught++;
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return caught != 3;
}
