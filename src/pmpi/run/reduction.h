/* Makes the profile from all ranks' images: docs/architecture.md, "The end of a run". */
#ifndef MPIPROF_REDUCTION_H
#define MPIPROF_REDUCTION_H

#include <stdbool.h>

/* Waits, however long, until every rank is here. Call only if the roll call found them all. */
bool reduction_meet(void);

typedef enum {
    NOT_GATHERED, /* on any rank */
    NOT_WRITTEN,  /* as far as this rank knows; rank 0 has tried, and said what went wrong */
    WRITTEN,
    SKIPPED /* the job was too short to keep */
} Outcome;

Outcome reduction_run(void);

#endif
