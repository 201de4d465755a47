/* A rank that loses its core is late in whatever routine it happens to be. This takes back the
 * charges for which that is explanation enough. */
#ifndef MPIPROF_ACQUITTAL_H
#define MPIPROF_ACQUITTAL_H

#include "report/analysis/summary_data.h"

/* Lowers summary->charges and the heaps' `caused`. */
void acquit_queued_code(Summary *summary);

#endif
