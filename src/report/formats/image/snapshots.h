/* Reads a directory of node snapshots as a profile. */
#ifndef MPIPROF_SNAPSHOTS_H
#define MPIPROF_SNAPSHOTS_H

#include "report/model/profile.h"

#define MISSING_FOR_UNKNOWN_REASON                                                                 \
    "The missing ranks did not have the preload, or could not write to the same directory."

/* Each of these fills an empty profile and sets its source. This one reads the directory's newest
 * job. */
bool snapshots_read(Profile *profile, const char *directory);

/* The same for parts of one job. It fails if they prove to be of several. */
bool snapshots_join(Profile *profile, const char *const *directories, size_t count);

/* For the job itself, which knows its number, and why any ranks are missing. */
bool snapshots_read_job(Profile *profile, const char *directory, uint64_t job);

#endif
