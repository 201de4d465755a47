/* What the walks need to be told about the program's code. */
#ifndef MPIPROF_STACKS_H
#define MPIPROF_STACKS_H

#include "base/base.h"

/* Comes before any walk. Returns NULL, or why the paths of MPI calls will have only their last
 * frame. */
const char *stacks_open(void);

/* Tells whether code that a walk has met is no longer loaded, and forgets it. */
bool stacks_drop_unloaded(void);

#endif
