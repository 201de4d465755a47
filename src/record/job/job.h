/* What a rank can learn about its job from the launcher, before MPI starts. */
#ifndef MPIPROF_JOB_H
#define MPIPROF_JOB_H

#include "base/base.h"

/* Equal in all ranks of one MPI_COMM_WORLD, and different in any other. */
uint64_t job_identity(void);

#endif
