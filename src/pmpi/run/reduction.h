/* Brings all ranks' images together at rank 0, up a binomial tree on a private communicator. */
#ifndef MPIPROF_REDUCTION_H
#define MPIPROF_REDUCTION_H

#include <stdbool.h>

/* Waits, however long, until every rank is here. Call only if all have the profiler. */
bool reduction_meet(void);

/* Returns false, on all ranks alike, if the profile could not be gathered. */
bool reduction_run(void);

#endif
