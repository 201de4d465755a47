/* What it does to a run when ranks have to queue for a core. */
#ifndef MPIPROF_QUEUEING_H
#define MPIPROF_QUEUEING_H

#include "report/analysis/blame/blame.h"

static inline double queued_ns(const Summary *summary, int32_t rank) {
    return (double)summary->profile->ranks.items[rank].runqueue_ns;
}

/* The part of the run that the role spent in that queue. */
double queued_share(const Summary *summary, const Role *role);

/* The most waiting, over all ranks, that the queueing outside MPI can have caused. */
double waiting_from_queueing_ns(const Summary *summary);

/* Whether queueing can account for the waiting, so that the program is not to blame. */
bool queueing_explains(const Summary *summary, const Role *role, const Blame *blame);

#endif
