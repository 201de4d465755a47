#include "report/model/census.h"

#include "report/model/ages.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Measured against the median, which a few idle servers do not move. */
static uint64_t busiest_work_ns(const Profile *profile) {
    VEC(uint64_t) works = {0};
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            *VEC_ADD(works) = rank->work_ns;
    if (!works.count)
        return 0;
    qsort(works.items, works.count, sizeof *works.items, ascending);
    uint64_t most = works.items[works.count - 1], median = works.items[(works.count - 1) / 2];
    free(works.items);
    return most - (most - median) / 4;
}

Census census_of(const Profile *profile) {
    if (profile->hearsay)
        return profile->hearsay->census;
    Census census = {.ages = ranks_ages(profile),
                     .ages_differ = ages_differ(profile),
                     .is_partial = profile_is_partial(profile),
                     .busiest_work_ns = busiest_work_ns(profile),
                     .queue = core_queue_of(profile)};
    VEC_EACH (rank, profile->ranks) {
        census.most_work_share =
            fmax(census.most_work_share, ratio((double)rank->work_ns, (double)rank_age_ns(rank)));
        census.most_work_ns = fmax(census.most_work_ns, (double)rank->work_ns);
        census.all_busy_ns += rank_least_busy_ns(rank);
    }
    return census;
}
