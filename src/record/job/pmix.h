/* The launcher's side of Open MPI, under mpirun or srun. We stand in for PMIx_Commit, and add one
 * value to those that MPI_Init is about to exchange. So we use the PMIx that MPI does, even a copy
 * inside it, and neither open nor close it. */
#ifndef MPIPROF_PMIX_H
#define MPIPROF_PMIX_H

#include "base/base.h"

/* Each commit from now on carries what `value` returns; NULL ends that. */
void pmix_put_on_commit(uint64_t (*value)(void));

/* Whether MPI was started through PMIx. */
bool pmix_is_used(void);

/* Whether every rank can read what the others put. */
bool pmix_has_exchanged(void);

/* What a rank put, or 0. */
uint64_t pmix_get(int rank);

#endif
