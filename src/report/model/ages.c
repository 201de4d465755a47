#include "report/model/ages.h"

/* They then differ by less than any finding needs. */
static const double SAME_AGE = 0.95;

Spread ranks_ages(const Profile *profile) {
    Spread ages = {0};
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            spread_add(&ages, (int32_t)(rank - profile->ranks.items), rank_age_ns(rank));
    return ages;
}

bool ages_differ(const Profile *profile) {
    uint64_t oldest = ranks_ages(profile).most;
    /* A rank that finalized early has done all that it ever will. */
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING && rank->state != RANK_FINALIZED &&
            (double)rank_age_ns(rank) < SAME_AGE * (double)oldest)
            return true;
    return false;
}
