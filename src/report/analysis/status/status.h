/* Where the ranks of an unfinished job are, and what holds them up. */
#ifndef MPIPROF_STATUS_H
#define MPIPROF_STATUS_H

#include "report/analysis/status/whereabouts.h"

typedef struct {
    Profile *profile;
    Standstill job;
    WhereaboutsList whereabouts;
    Sentences diagnosis; /* deadlocks, skipped and mismatched collectives, and who is awaited */
} Status;

/* Scans the profile, which must have its sites, once or twice. NULL if that fails. */
Status *status_of(Profile *profile);
void status_free(Status *status);

#endif
