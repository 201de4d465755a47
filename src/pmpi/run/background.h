/* The end of a small job on one node. Open MPI's MPI_Finalize idles for 40 ms, until a delayed TCP
 * acknowledgement comes from its launcher. Meanwhile a thread of rank 0 reads the images from the
 * node's memory and writes the profile. No rank's MPI_Finalize returns before that is done. */
#ifndef MPIPROF_BACKGROUND_H
#define MPIPROF_BACKGROUND_H

#include "pmpi/run/reduction.h"

/* Before MPI starts. */
void background_prepare(void);

/* For all ranks, once their images are sealed. If it returns true, it does so in all of them.
 * `can_await` says that this rank will come to background_await(). */
bool background_start(bool can_await);

/* After the real MPI_Finalize. */
Outcome background_await(void);

#endif
