/* What a path shows of OpenMP. A runtime is known by its file, or, where it is linked into the
 * program, by the names of its functions. */
#ifndef MPIPROF_OPENMP_H
#define MPIPROF_OPENMP_H

#include "report/model/profile.h"

/* Fills in each path's `team`, and gives clang's nameless parallel regions the names of their
 * routines. It needs the places. */
void openmp_mark_paths(Profile *profile);

/* The innermost of a stack's places that is in the user's own code; or NO_ID. */
Id own_place_under(const Profile *profile, Id stack);

static inline bool is_in_parallel_region(const Path *path) {
    return path->team.start != NO_ID || path->team.body != NO_ID;
}

#endif
