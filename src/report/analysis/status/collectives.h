/* Finds the collectives that some members skipped, or in which their calls differ. */
#ifndef MPIPROF_STATUS_COLLECTIVES_H
#define MPIPROF_STATUS_COLLECTIVES_H

#include "report/analysis/status/waits.h"

/* `stuck` comes from graph_stuck(). */
void diagnose_collectives(const Waits *waits, const bool *stuck, Sentences *diagnosis);

#endif
