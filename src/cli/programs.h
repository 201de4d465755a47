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

typedef struct Elf Binary;

Binary *binary_open(const char *path); /* NULL unless it is a readable ELF file */
void binary_close(Binary *binary);     /* takes NULL too */
bool binary_defines(Binary *binary, const char *symbol);

typedef struct {
    const char *contents; /* NULL if there is no such section */
    uint64_t address, bytes;
} Section;

Section binary_section(Binary *binary, const char *name);

/* Whether an MPI library is linked into the program itself, and what to say of it then. */
bool contains_mpi(const char *path);
#define STATIC_MPI_ADVICE                                                                          \
    "has MPI linked statically, where no preload can see it; link it with the shared MPI library"

#endif
