/* The call-site table: every distinct (function, backtrace) of this rank, hashed. */
#ifndef MPIPROF_PATHS_H
#define MPIPROF_PATHS_H

#include "base/functions.h"
#include "record/store.h"

typedef struct {
    struct {
        uint16_t flags; /* PathFlag */
        uint16_t frame_count;
    } path;
    ImageFrame frames[IMAGE_MAX_FRAMES]; /* innermost first */
} Backtrace;

/* Finds or adds the path. Past the memory cap it gives the function's overflow path. */
Ref paths_intern(FunctionId function, Backtrace *backtrace);

/* An overflow path has any backtrace. */
bool paths_has_backtrace(Ref path, const Backtrace *backtrace);

Ref paths_overflow(FunctionId function);
FunctionId paths_function(Ref path);

/* Whether MPI's own code, such as its Fortran layer, made this call for its own ends. */
bool paths_is_internal(FunctionId function, uintptr_t caller);

#endif
