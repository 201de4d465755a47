/* On four ranks, traffic whose every table is known. argv[1] names a communicator and, with
 * MPIPROF_PCONTROL=ipm, a region. If it is "abort", rank 0 aborts near the end. */
/* test-flags: -O0 */
#include <mpi.h>
#include <string.h>

static char sent[4096], received[4096];
static int rank, ranks;

static void exchange(int bytes) {
    MPI_Request request;
    MPI_Irecv(received, 4096, MPI_CHAR, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, &request);
    MPI_Send(sent, bytes, MPI_CHAR, (rank + 1) % ranks, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void dynamics(void) {
    MPI_Pcontrol(1, "halo");
    for (int i = 0; i < 5; i++)
        exchange(1000);
    MPI_Pcontrol(-1, "halo");
}

static void physics(const char *name, MPI_Comm half) {
    MPI_Pcontrol(1, name);
    exchange(3000);
    MPI_Allreduce(sent, received, 2, MPI_INT, MPI_SUM, half);
    MPI_Pcontrol(-1, name);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
    MPI_Comm_set_name(half, argv[1]);
    MPI_Pcontrol(1, "step");
    dynamics();
    physics(argv[1], half);
    MPI_Pcontrol(-1, "step");
    if (rank == 0 && !strcmp(argv[1], "abort"))
        MPI_Abort(MPI_COMM_WORLD, 3);
    MPI_Alltoall(sent, 16, MPI_CHAR, received, 16, MPI_CHAR, MPI_COMM_WORLD);
    MPI_Finalize();
}
