/* All that the work on one rank's detail knows about the other ranks. At the end of a large job
 * that work is shared among ranks whose profiles list only a few ranks each, so any figure over all
 * of them must come from here. */
#ifndef MPIPROF_CENSUS_H
#define MPIPROF_CENSUS_H

#include "report/model/core_queue.h"

/* It holds no pointers, so that it can be sent as it is. */
typedef struct {
    Spread ages; /* see ages.h */
    bool ages_differ, is_partial;
    double most_work_ns;      /* see waiting.h */
    double most_work_share;   /* of a rank's age */
    double all_busy_ns;       /* rank_least_busy_ns(), summed */
    uint64_t busiest_work_ns; /* the least work of the ranks that count as the busiest */
    CoreQueue queue;
} Census;

/* What a profile that lists only some ranks has been told by one that lists them all. */
struct Hearsay {
    Census census;
    const char *skipped; /* the value of MPIPROF_SKIP there */
    Id nodes[];          /* by rank */
};

Census census_of(const Profile *profile);

/* NO_ID for a missing rank. */
static inline Id node_of_rank(const Profile *profile, size_t rank) {
    if (profile->hearsay)
        return profile->hearsay->nodes[rank];
    return profile->ranks.items[rank].state == RANK_MISSING ? NO_ID
                                                            : profile->ranks.items[rank].node;
}

/* For before a scan has weighed the rank's threads: it is too low if they overlap. */
static inline double rank_least_busy_ns(const Rank *rank) {
    return fmax((double)rank->work_ns, (double)less_by(rank_run_ns(rank), rank->mpi_ns));
}

#endif
