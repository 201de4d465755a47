/* Whose job a profile is of. */
#ifndef MPIPROF_OWNERSHIP_H
#define MPIPROF_OWNERSHIP_H

#include "base/batch.h"
#include "report/model/profile.h"

/* These give NULL for what was not recorded. */
static inline const char *profile_setting(const Profile *profile, const char *name) {
    return entry_value(profile->settings.items, profile->settings.count, name);
}

static inline const char *profile_batch_fact(const Profile *profile, BatchFact fact) {
    return batch_fact(profile->settings.items, profile->settings.count, fact);
}

#endif
