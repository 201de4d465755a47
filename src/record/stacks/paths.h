/* The call-site table: this rank's tree of stacks, hashed by backtrace, and the MPI
 * functions that are its leaves. */
#ifndef MPIPROF_PATHS_H
#define MPIPROF_PATHS_H

#include "base/functions.h"
#include "record/stacks/entry.h"
#include "record/store.h"

/* Finds or adds a sample's innermost ImageStack; 0 if there is no room. It takes no lock, and is
 * safe in a signal handler. */
Ref paths_intern_walk(Walk *walk);

/* Finds or adds an ImagePath. Past the memory cap it gives the function's overflow path. */
Ref paths_intern(FunctionId function, Walk *walk);
uint32_t paths_times_interned(Ref path);

Ref paths_overflow(FunctionId function);
FunctionId paths_function(Ref path);

#endif
