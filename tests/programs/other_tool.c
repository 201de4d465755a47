/* A second PMPI tool. It reaches one real function by name and one through dlsym().
 * test-flags: -shared -fPIC -D_GNU_SOURCE */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

static int sends, receives;

int MPI_Send(const void *buf, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm) {
    sends++;
    return PMPI_Send(buf, count, type, dest, tag, comm);
}

int MPI_Recv(void *buf, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status *status) {
    __typeof__(MPI_Recv) *next = dlsym(RTLD_NEXT, "PMPI_Recv");
    receives++;
    return next(buf, count, type, source, tag, comm, status);
}

int MPI_Finalize(void) {
    printf("other tool saw %d sends and %d receives\n", sends, receives);
    return PMPI_Finalize();
}
