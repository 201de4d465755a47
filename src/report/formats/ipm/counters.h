/* The counters of one <task>. Each <region> has an <hpm>, whose counts include those of its
 * children and of its MPI calls. */
#ifndef MPIPROF_IPM_COUNTERS_H
#define MPIPROF_IPM_COUNTERS_H

#include "report/model/profile.h"

/* All zeros is an empty one. */
typedef struct {
    VEC(RegionCount) logged;
    Index places; /* in `logged`, by counter and region */
    /* IPM has logged ipm_noregion as the whole run since 2017, when it began to name PAPI's domain.
     */
    bool may_log_whole_run;
    uint64_t run_flops;
} IpmCounters;

void ipm_counters_add(IpmCounters *counters, Profile *profile, const char *name, Id region,
                      uint64_t count);

/* Gives the task's counts to `detail`, by innermost region, and empties `counters`. */
void ipm_counters_finish(IpmCounters *counters, Profile *profile, RankDetail *detail);
void ipm_counters_free(IpmCounters *counters);

#endif
