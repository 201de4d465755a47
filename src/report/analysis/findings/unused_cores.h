/* The cores that a job leaves unused. finders.h declares the finding. */
#ifndef MPIPROF_FINDINGS_UNUSED_CORES_H
#define MPIPROF_FINDINGS_UNUSED_CORES_H

#include "report/analysis/summary_data.h"

/* "there is room for 8 ranks", for a kind of node that leaves half of its cores unused.
 * NULL if it does not, if they may not be the job's to fill, or if a finding says so already. */
const char *way_to_fill(const Summary *summary, const NodeKind *kind);

#endif
