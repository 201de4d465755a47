/* Two causes of waiting behind two layers of thin wrappers: rank 0 is late after ocean(), and rank
 * 1 after ice(). The reductions in norm(), which works, and in both_sums() keep their sites. */
#include <mpi.h>
#include <unistd.h>

#define ROUTINE __attribute__((noinline)) static void

static int rank;
static volatile int returns; /* so that no call is a tail call */

ROUTINE world_barrier(void) { returns += MPI_Barrier(MPI_COMM_WORLD); }

ROUTINE comm_barrier(void) {
    world_barrier();
    returns++;
}

ROUTINE ocean(void) { returns += usleep(rank == 0 ? 50000 : 10000); }

ROUTINE ice(void) { returns += usleep(rank == 1 ? 40000 : 10000); }

ROUTINE norm(void) {
    int sum = 0;
    usleep(8000);
    returns += MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

ROUTINE both_sums(void) {
    int sum = 0;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    returns += MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 15; step++) {
        ocean();
        comm_barrier();
        norm();
        both_sums();
        ice();
        comm_barrier();
        norm();
        both_sums();
    }
    MPI_Finalize();
    return 0;
}
