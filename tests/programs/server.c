/* The last rank is an output server: it takes one message from each other rank, with wildcards,
 * checks that nothing else arrives, and reaches MPI_Finalize argv[1] milliseconds late. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, size, value, stray = 0;
    MPI_Status status;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank < size - 1) {
        MPI_Send(&rank, 1, MPI_INT, size - 1, rank, MPI_COMM_WORLD);
    } else {
        for (int i = 1; i < size; i++) {
            MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
            assert(value == status.MPI_SOURCE && value == status.MPI_TAG);
        }
        for (long waits = argc > 1 ? strtol(argv[1], NULL, 10) / 50 : 1; waits && !stray; waits--) {
            usleep(50000);
            MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &stray, &status);
        }
        puts(stray ? "stray message" : "served");
    }
    MPI_Finalize();
    return 0;
}
