/* Puts into words what holds a job up. */
#ifndef MPIPROF_DIAGNOSIS_H
#define MPIPROF_DIAGNOSIS_H

#include "report/analysis/status/waits.h"

/* Fills status->diagnosis. Fails if the profile cannot be scanned. */
bool diagnose(Status *status);

/* The part about collectives. `stuck` comes from graph_stuck(). */
void diagnose_collectives(const Waits *waits, const bool *stuck);

#endif
