/* The launcher's side of the MPICH family, in the PMI-1 protocol: lines of text on a socket, which
 * we use only while MPI does not. */
#ifndef MPIPROF_PMI_H
#define MPIPROF_PMI_H

#include "base/base.h"

/* Before MPI starts. Only Hydra is known to serve us then, so with others this does nothing. */
void pmi_put(uint64_t value);

/* The rest are for when MPI has started, with this many ranks. */
void pmi_check_use(int world_size);

/* Whether every rank can read what the others put. */
bool pmi_has_exchanged(void);

/* What a rank put, or 0. */
uint64_t pmi_get(int rank);

/* The launcher's own name for this MPI_COMM_WORLD, or NULL. */
const char *pmi_job_name(void);

#endif
