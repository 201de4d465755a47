/* Tells which back end serves an MPI library. `mpiprof doctor` asks in the same way. */
#ifndef MPIPROF_FAMILY_H
#define MPIPROF_FAMILY_H

#include <stdbool.h>
#include <string.h>

/* Another tool may define PMPI_Init too, but has no reason to define this. */
#define SIGN_OF_MPI "PMPI_Get_library_version"

/* `path` is the library that defines it. Returns NULL for one of no known family. */
static inline const char *mpi_family(const char *path, bool (*defines)(const char *symbol, void *),
                                     void *context) {
    if (strstr(basename(path), "libmpi_abi"))
        return "abi";
    if (defines("ompi_mpi_comm_world", context))
        return "openmpi";
    return defines("MPIR_Dup_fn", context) ? "mpich" : NULL;
}

#endif
