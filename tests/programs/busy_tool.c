/* A second PMPI tool. It reaches one real function by name and one through dlsym(), and makes calls
 * of its own: within the program's, at the start, at the end, and when the process exits.
 * test-flags: -shared -fPIC -D_GNU_SOURCE */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int sends, receives;

static void finalize_late(void) {
    PMPI_Barrier(MPI_COMM_WORLD);
    PMPI_Finalize();
}

int MPI_Init(int *argc, char ***argv) {
    int level, result = PMPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, &level);
    PMPI_Bcast(&level, 1, MPI_INT, 0, MPI_COMM_WORLD);
    atexit(finalize_late);
    return result;
}

static __attribute__((noinline)) int count_send(const void *buf, int count, MPI_Datatype type,
                                                int dest, int tag, MPI_Comm comm) {
    int size, result = PMPI_Send(buf, count, type, dest, tag, comm);
    PMPI_Type_size(type, &size);
    sends++;
    return result;
}

/* Compiled as a jump, which leaves no frame. */
int MPI_Send(const void *buf, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm) {
    return count_send(buf, count, type, dest, tag, comm);
}

int MPI_Recv(void *buf, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status *status) {
    __typeof__(MPI_Recv) *next = dlsym(RTLD_NEXT, "PMPI_Recv");
    int size;
    PMPI_Type_size(type, &size);
    receives++;
    return next(buf, count, type, source, tag, comm, status);
}

/* Does the program's work in another way. */
int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
    MPI_Request request;
    PMPI_Barrier(comm);
    PMPI_Iallreduce(in, out, count, type, op, comm, &request);
    return PMPI_Wait(&request, MPI_STATUS_IGNORE);
}

int MPI_Finalize(void) {
    int rank, all;
    printf("other tool saw %d sends and %d receives\n", sends, receives);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Allreduce(&sends, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Send(&sends, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Recv(&all, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return MPI_SUCCESS;
}
