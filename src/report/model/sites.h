/* Finds the site of each path: its innermost frame that belongs to the user's own code. */
#ifndef MPIPROF_SITES_H
#define MPIPROF_SITES_H

#include "report/model/profile.h"

/* Fills profile->places and profile->sites, and gives every path a site, also those with no frames.
 * The rest of this file needs it to have run. */
void profile_find_sites(Profile *profile);

static inline uint32_t frame_place_count(const Frame *frame) {
    return frame->symbol_count ? frame->symbol_count : 1;
}

/* "chem.F90:212", or "libfoo.so+0x1a2b" with no line information. */
const char *place_line(Profile *profile, Id place);

typedef VEC(Id) Places;

/* Replaces `places` with those of the path, innermost first. Start-up frames are left out, and so
 * are MPI's own on the way to an MPI function. */
void path_places(const Profile *profile, Id path, Places *places);

typedef VEC(const char *) Names;

/* The same as the names of their routines, outermost first. */
void path_names(Profile *profile, Id path, Names *names);

#endif
