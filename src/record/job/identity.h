/* Which job this rank belongs to, as its launcher tells once MPI has started. */
#ifndef MPIPROF_IDENTITY_H
#define MPIPROF_IDENTITY_H

#include "base/base.h"

/* Equal in all ranks of one MPI_COMM_WORLD, and different in any other. If the launcher does not
 * tell, it is different in each rank: ranks are better kept apart than mixed with another job's. */
uint64_t job_identity(int world_size, bool is_open_mpi);

/* False in that last case. */
bool job_is_identified(void);

/* Equal in the ranks of the job that can share memory. */
uint64_t node_identity(uint64_t job);

#endif
