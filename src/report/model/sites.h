/* Finds the site of each path: its innermost frame that belongs to the user's own code. */
#ifndef MPIPROF_SITES_H
#define MPIPROF_SITES_H

#include "report/model/profile.h"

/* Fills profile->sites and gives every path a site, also those with no frames. */
void profile_find_sites(Profile *profile);

typedef VEC(const char *) Names;

/* Replaces `names` with the path's function names, outermost first, inlined ones included.
 * Start-up frames, MPI's own frames and the MPI function itself are left out.
 * It needs profile_find_sites() to have run. */
void path_names(Profile *profile, Id path, Names *names);

#endif
