/* Finds the site of each path: its innermost frame that belongs to the user's own code. */
#ifndef MPIPROF_SITES_H
#define MPIPROF_SITES_H

#include "report/model/profile.h"

/* The site of time outside MPI for which there is no stack. */
#define NOT_SAMPLED "(not sampled)"

/* Fills profile->places and profile->sites, and gives every path a site, also those with no frames.
 * The rest of this file needs it to have run. */
void profile_find_sites(Profile *profile);

static inline bool place_is_named(const Profile *profile, const Place *place) {
    return place->symbol != NO_ID && *profile->symbols.items[place->symbol].function;
}

const char *module_name(const Profile *profile, Id module);  /* "libfoo.so"; "" for NO_ID */
const char *unnamed_code_label(Profile *profile, Id module); /* "libfoo.so (unnamed code)" */

/* "chem.F90:212". With no line information it is the routine, since samples fall on any of its
 * thousands of addresses. */
const char *place_line(Profile *profile, Id place);

/* "chem::run (chem.F90:212)"; with no line information, the exact address is in the brackets. */
const char *place_label(Profile *profile, Id place);

typedef VEC(Id) Places;

/* Replaces `places` with those of the path, innermost first. Start-up frames are left out, and so
 * are MPI's own on the way to an MPI function. */
void path_places(const Profile *profile, Id path, Places *places);

typedef VEC(const char *) Names;

static inline bool path_is_cut(const Profile *profile, Id path) {
    return profile->paths.items[path].flags & PATH_CUT && profile->paths.items[path].stack != NO_ID;
}

/* The names of its places' routines, outermost first, after "..." if it is cut. */
void path_names(Profile *profile, Id path, Names *names);

/* Appends up to `most` place_label()s, innermost first, with "..." where some are left out. A
 * library's inner workings give way to the user's own frames. */
void path_backtrace(Profile *profile, Id path, size_t most, Names *lines);

#endif
