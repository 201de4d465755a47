/* Makes the profile from all ranks' images: docs/architecture.md, "The end of a run". */
#ifndef MPIPROF_REDUCTION_H
#define MPIPROF_REDUCTION_H

#include "report/model/profile.h"

/* Waits, however long, until every rank is here. Call only if the roll call found them all. */
bool reduction_meet(void);

typedef enum {
    PENDING,      /* see background.h */
    NOT_GATHERED, /* on any rank */
    NOT_WRITTEN,  /* as far as this rank knows; rank 0 has tried, and said what went wrong */
    WRITTEN,
    SKIPPED /* the job was too short to keep */
} Outcome;

Outcome reduction_run(void);

/* Scans the detail that rank 0 has kept of its own ranks. */
DetailSource first_scribes_source(RankDetail *details);

#endif
