/* What it does to a run when ranks have to queue for a core. */
#ifndef MPIPROF_QUEUEING_H
#define MPIPROF_QUEUEING_H

#include "report/analysis/blame/blame.h"

/* For how long a rank was held up because its threads took turns on too few CPUs. */
double threads_queued_ns(const Summary *summary, int32_t rank);

/* That, or its main thread's time in the queue if that is longer. */
double queued_ns(const Summary *summary, int32_t rank);

/* The part of the run that the role spent in that queue. */
double queued_share(const Summary *summary, const Role *role);

/* The most waiting, over all ranks, that the queueing outside MPI can have caused. */
double waiting_from_queueing_ns(const Summary *summary);

/* Whether queueing can account for the waiting, so that the program is not to blame. */
bool queueing_explains(const Summary *summary, const Role *role, const Blame *blame);

#endif
