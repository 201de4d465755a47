/* A rank's age is the time from the end of MPI_Init to the last that is known of it. All ranks
 * leave MPI_Init together, so it needs no shared clock. In a run that was cut short, one rank may
 * have died early, or its node's last snapshot may be old. */
#ifndef MPIPROF_AGES_H
#define MPIPROF_AGES_H

#include "report/model/profile.h"
#include "report/model/spread.h"

static inline uint64_t rank_age_ns(const Rank *rank) {
    return less_by(rank->wall_ns, rank->init_ns);
}

Spread ranks_ages(const Profile *profile);

/* Whether the ranks' figures cover such different parts of the run that they cannot be compared. */
bool ages_differ(const Profile *profile);

#endif
