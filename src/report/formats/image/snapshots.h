/* Reads a directory of node snapshots as a profile. */
#ifndef MPIPROF_SNAPSHOTS_H
#define MPIPROF_SNAPSHOTS_H

#include "report/model/profile.h"

/* Fills an empty profile and sets its source. */
bool snapshots_read(Profile *profile, const char *directory);

#endif
