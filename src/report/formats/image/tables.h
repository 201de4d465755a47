/* How a profile takes in what another rank knows, from an image or from packed tables. */
#ifndef MPIPROF_TABLES_H
#define MPIPROF_TABLES_H

#include "report/model/profile.h"

/* Finds or adds the communicator, and fills in what the profile did not know of it. */
Id merge_comm(Profile *profile, Comm comm);

/* Widens profile->ranks to hold `count` ranks from `first`, and gives the first. */
Rank *merge_ranks(Profile *profile, int32_t first, size_t count);

/* Whether the settings of `rank` take the place of the profile's, as those of the lowest do. */
static inline bool is_lowest_rank(const Profile *profile, int32_t rank) {
    return !profile->ranks.count || rank <= profile->first_rank;
}

#endif
