/* The call-site table: this rank's tree of stacks, hashed by backtrace, and the MPI
 * functions that are its leaves. */
#ifndef MPIPROF_PATHS_H
#define MPIPROF_PATHS_H

#include "base/functions.h"
#include "record/stacks/walker.h"
#include "record/store.h"

/* Readers ignore what follows the ImagePath. */
typedef struct {
    ImagePath path;
    Ref next; /* with the same stack */
    FunctionId function;
    uint32_t walks; /* see routes.c */
    Ref first_cell; /* see cells.c */
} PathRecord;

INLINE PathRecord *path_at(Ref path) { return record_at(path); }
INLINE FunctionId paths_function(Ref path) { return path_at(path)->function; }

typedef struct {
    ImageFrame frame;
    FrameKind kind;
} JoinedFrame;

/* A walk with the frames of a script among its native ones. It is empty past the memory cap. */
struct JoinedWalk {
    size_t count;
    bool cut;
    JoinedFrame frames[IMAGE_MAX_FRAMES]; /* innermost first */
};

/* Finds or adds a sample's innermost ImageStack; 0 if there is no room. It takes no lock, and is
 * safe in a signal handler. */
Ref paths_intern_walk(Walk *walk);

/* Of the backtrace. Every walk to a trail must come here, as the next one builds on it. */
uint32_t paths_hash(Walk *walk);

/* Finds or adds the ImagePath of the walk last hashed. Past the memory cap it gives the function's
 * overflow path. */
Ref paths_intern(FunctionId function, Walk *walk);
Ref paths_intern_joined(FunctionId function, const JoinedWalk *walk);

Ref paths_overflow(FunctionId function);

#endif
