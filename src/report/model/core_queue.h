/* What a lack of cores adds to the time of calls. Once the last rank has arrived, a call still
 * cannot end until its ranks have had their turns on a core. That is not waiting for a late rank,
 * though it looks the same. */
#ifndef MPIPROF_CORE_QUEUE_H
#define MPIPROF_CORE_QUEUE_H

#include "report/model/threads.h"

/* Sums over ranks. */
typedef struct {
    double run_ns, queued_ns, preemptions;
    double work_ns, awake_work_ns;
} CoreQueue;

CoreQueue core_queue_of(const Profile *profile);

/* The likely part of `time_ns`, spent in so many of a rank's calls, that went on those turns. It is
 * also the error of that figure, for the profile does not say when a rank queued. */
double core_delay_ns(const CoreQueue *job, const Rank *rank, double calls, double time_ns);

/* Of its run, in which its main thread was ready but had no core. */
double rank_queued_ns(const Rank *rank);

/* Time in which the rank neither ran nor wanted to. */
uint64_t rank_asleep_ns(const Rank *rank);

#endif
