/* The wrappers that start and end MPI are written by hand, in world.c. */
#ifndef MPIPROF_WORLD_H
#define MPIPROF_WORLD_H

/* The process is about to exit. */
void world_exiting(int status);

#endif
