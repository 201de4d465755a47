/* Which MPI library a program would get here, found without running the program. */
#ifndef MPIPROF_LINKAGE_H
#define MPIPROF_LINKAGE_H

#include "base/containers.h"

/* Each text is NULL if there is no such thing. */
typedef struct {
    char *mpi_path;
    char *mpi_version;  /* the first line of what the library says of itself */
    const char *family; /* its back end's name */
    char *missing;      /* the first library that the loader cannot find */
} Linkage;

Linkage linkage_of(const char *program);
void linkage_free(Linkage *linkage);

/* The file through which this Python interpreter would load MPI, to be freed; or NULL. */
char *mpi4py_extension(const char *python);

#endif
