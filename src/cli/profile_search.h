/* Finds the profiles in and below directories, each once. */
#ifndef MPIPROF_PROFILE_SEARCH_H
#define MPIPROF_PROFILE_SEARCH_H

#include "base/containers.h"

typedef VEC(char *) Paths;

/* All zeros is an empty one. */
typedef struct {
    Paths profiles;
    /* Those that may only be another form of one of the others: snapshots, which may have been
     * merged, and X.gz beside X. */
    Paths doubles;
    Paths problems; /* a line for each thing that was passed over, and might have been a profile */
    Index real_paths;
} ProfileSearch;

/* A file that is named here counts whatever its name. Fails if there is nothing by that name. */
bool search_for_profiles(ProfileSearch *search, char *name);

/* All but the lines of `problems`. */
void profile_search_free(ProfileSearch *search);

#endif
