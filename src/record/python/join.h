/* Joins a thread's Python frames with its native ones. */
#ifndef MPIPROF_PYTHON_JOIN_H
#define MPIPROF_PYTHON_JOIN_H

#include "record/python/chain.h"
#include "record/python/outline.h"
#include "record/stacks/paths.h"
#include "record/table.h"

/* What a Walk needs once it has met Python. */
typedef struct PythonWalk {
    struct PythonCall *last_call, *newest_call; /* these three are for calls.c */
    Table calls;
    Chain chain;
    Outline outline;
    JoinedWalk joined;
} PythonWalk;

#endif
