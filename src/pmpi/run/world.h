/* The wrappers that start and end MPI are written by hand, in world.c. */
#ifndef MPIPROF_WORLD_H
#define MPIPROF_WORLD_H

#include <stdbool.h>

/* The process is about to exit. */
void world_exiting(int status, bool in_handler);

#endif
