/* Finds the profiles in and below directories, each once. */
#ifndef MPIPROF_PROFILE_SEARCH_H
#define MPIPROF_PROFILE_SEARCH_H

#include "base/containers.h"

typedef struct {
    char *path;
    /* It may only be another form of some other: snapshots, which may have been merged, or X.gz
     * beside X. */
    bool may_be_double;
    /* In a spool, the other user whose file it is; otherwise NULL. */
    const char *owner;
} FoundProfile;

/* All zeros is an empty one. */
typedef struct {
    VEC(FoundProfile) profiles;
    VEC(char *) problems; /* a line for each thing that was passed over, and might be a profile */
    Index real_paths, users;
    VEC(char *) user_names;
} ProfileSearch;

/* A file that is named here counts whatever its name. Fails if there is nothing by that name. */
bool search_for_profiles(ProfileSearch *search, char *name);

/* All but the lines of `problems`. */
void profile_search_free(ProfileSearch *search);

#endif
