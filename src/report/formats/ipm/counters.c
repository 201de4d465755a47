#include "report/formats/ipm/counters.h"

#include "report/model/counts.h"
#include "report/model/spread.h"

#include <stdlib.h>
#include <string.h>

static RegionCount *count_for(IpmCounters *counters, Id counter, Id region) {
    Id key[] = {counter, region};
    RegionCount *count = VEC_FOR_KEY(counters->logged, counters->places, key);
    count->counter = counter;
    count->region = region;
    return count;
}

void ipm_counters_add(IpmCounters *counters, Profile *profile, const char *name, Id region,
                      uint64_t count) {
    if (profile->counters.count < MOST_COUNTERS)
        count_for(counters, profile_counter(profile, name), region)->outside.count += count;
}

/* Until the end, `in_mpi` holds the sum over a region's children. */
static void sum_children(IpmCounters *counters, const Profile *profile) {
    for (size_t i = 0, logged = counters->logged.count; i < logged; i++) {
        RegionCount own = counters->logged.items[i];
        if (own.region != NO_ID)
            count_for(counters, own.counter, profile->regions.items[own.region].parent)
                ->in_mpi.count += own.outside.count;
    }
}

/* Those of the whole run come from <perf>. */
static bool is_flops(const Profile *profile, const RegionCount *count) {
    return !strcmp(profile->counters.items[count->counter], FLOPS_COUNTER);
}

static bool logs_whole_run(const IpmCounters *counters, const Profile *profile) {
    VEC_EACH (count, counters->logged)
        if (count->region == NO_ID && !is_flops(profile, count) &&
            count->outside.count < count->in_mpi.count)
            return false;
    return counters->may_log_whole_run;
}

void ipm_counters_finish(IpmCounters *counters, Profile *profile, RankDetail *detail) {
    if (counters->run_flops)
        ipm_counters_add(counters, profile, FLOPS_COUNTER, NO_ID, counters->run_flops);
    sum_children(counters, profile);
    bool is_whole_run = logs_whole_run(counters, profile);
    VEC_EACH (count, counters->logged) {
        bool holds_children = count->region != NO_ID || is_whole_run || is_flops(profile, count);
        uint64_t own = less_by(count->outside.count, holds_children ? count->in_mpi.count : 0);
        *VEC_ADD(detail->counts) =
            (RegionCount){count->counter, count->region, .outside.count = own};
    }
    ipm_counters_free(counters);
}

void ipm_counters_free(IpmCounters *counters) {
    free(counters->logged.items);
    index_free(&counters->places);
    *counters = (IpmCounters){0};
}
