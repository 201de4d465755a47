/* Whose job a profile is of. */
#ifndef MPIPROF_OWNERSHIP_H
#define MPIPROF_OWNERSHIP_H

#include "base/batch.h"
#include "report/model/profile.h"

/* NULL if it was not recorded. */
static inline const char *profile_batch_fact(const Profile *profile, BatchFact fact) {
    return batch_fact(profile->settings.items, profile->settings.count, fact);
}

#endif
