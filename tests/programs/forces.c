/* A model with routines of known processor time: forces PAIRS OUTPUT. In each of 20 steps the ranks
 * share PAIRS milliseconds in pair_forces(), and each takes OUTPUT in write_output(). As in LAMMPS,
 * the call that follows the forces is MPI_Irecv.
 *
 * test-flags: -fno-optimize-sibling-calls */
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

#define ROUTINE __attribute__((noinline)) static

/* Straight-line code, so that samples fall on many addresses. */
#define TEN_TIMES(code) code code code code code code code code code code
#define WORK(milliseconds, term)                                                                   \
    for (double end = (double)clock() + (milliseconds)*CLOCKS_PER_SEC / 1000;                      \
         (double)clock() < end;)                                                                   \
        for (int i = 0; i < 200; i++) {                                                            \
            TEN_TIMES(TEN_TIMES(energy += (term);))                                                \
        }

static volatile double energy;

ROUTINE void pair_forces(double milliseconds) { WORK(milliseconds, 1); }

ROUTINE void write_output(double milliseconds) { WORK(milliseconds, 2); }

ROUTINE void swap_halos(int rank, int size) {
    MPI_Request request;
    int halo;
    MPI_Irecv(&halo, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &request);
    MPI_Send(&rank, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int step = 0; step < 20; step++) {
        write_output(strtod(argv[2], NULL));
        pair_forces(strtod(argv[1], NULL) / size);
        swap_halos(rank, size);
    }
    return MPI_Finalize();
}
