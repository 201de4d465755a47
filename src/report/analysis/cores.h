/* What it does to a run when ranks have to queue for a core. */
#ifndef MPIPROF_CORES_H
#define MPIPROF_CORES_H

#include "report/analysis/blame.h"

/* The part of the run that the role spent in that queue. */
double queued_share(const Summary *summary, const Role *role);

/* Whether queueing can account for the waiting, so that the program is not to blame. */
bool queueing_explains(const Summary *summary, const Role *role, const Blame *blame);

#endif
