/* Tells the calls that MPI's own code, such as its Fortran layer, makes for its own ends. */
#ifndef MPIPROF_INTERNAL_H
#define MPIPROF_INTERNAL_H

#include "base/functions.h"
#include "record/stacks/walk.h"

/* The exported function that the frame is in, or "". */
const char *frame_symbol(const WalkedFrame *frame);

bool call_is_internal(FunctionId function, const Walk *walk);

#endif
