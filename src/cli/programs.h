/* Where our own files are, and what a user's program says about itself. */
#ifndef MPIPROF_PROGRAMS_H
#define MPIPROF_PROGRAMS_H

#include <stdbool.h>
#include <stdint.h>

/* The directory that holds bin/mpiprof and lib/libmpiprof.so, wherever it has been moved. */
const char *install_prefix(void);
const char *preload_path(void);
/* Why the library cannot be preloaded from there, or NULL if it can. */
const char *preload_obstacle(void);

/* The file that the shell would run for this name, to be freed; or NULL. */
char *find_program(const char *name);

typedef struct {
    char loader[256];  /* the dynamic loader that it asks for; "" if it is static or a library */
    bool contains_mpi; /* an MPI library is linked into it */
    uint64_t code_start, code_bytes;
} Binary;

/* Returns false if it is not a readable ELF file. */
bool binary_read(const char *path, Binary *binary);

/* What to say of a program that contains its MPI. */
#define STATIC_MPI_ADVICE                                                                          \
    "has MPI linked statically, where no preload can see it; link it with the shared MPI library"

#endif
