/* Names for frames. libdw does the work, in a process of its own. */
#ifndef MPIPROF_SYMBOLS_H
#define MPIPROF_SYMBOLS_H

#include "report/model/profile.h"

/* Gives symbols to the frames that have no line yet. `debug_paths` is NULL or a NULL-terminated
 * list of more files and directories in which to look for a module's build ID. Where libdw fails it
 * adds a note to the profile, and frames stay as module+offset. */
void profile_resolve_symbols(Profile *profile, const char *const *debug_paths);

/* How each note on missing names starts. */
#define NO_NAMES_NOTE "Names could not be looked up"

#endif
