/* What it does to a run when ranks have to queue for a core. */
#ifndef MPIPROF_CORES_H
#define MPIPROF_CORES_H

#include "report/analysis/summary.h"

/* The part of the run that the role spent in that queue. */
double queued_share(const Summary *summary, const Role *role);

/* The part of a rank's compute time that is not known to have been spent in that queue. */
double unqueued_share(const Summary *summary, int32_t rank);

/* Whether queueing can account for `wait_ns` of waiting per rank, with no one rank to blame.
 * The compute before the calls has this mean and standard deviation. */
bool queueing_explains(const Summary *summary, const Role *role, double wait_ns, double mean_ns,
                       double deviation_ns);

#endif
