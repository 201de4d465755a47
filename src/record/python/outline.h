/* The native frames of a walk that matter under Python. Up to 3.10 each call in a script takes
 * several of the interpreter's, so a walk that those have filled is taken further. */
#ifndef MPIPROF_PYTHON_OUTLINE_H
#define MPIPROF_PYTHON_OUTLINE_H

#include "record/stacks/steps.h"
#include "record/stacks/walker.h"

typedef struct {
    uintptr_t address;
    const Span *span;
} OutlineFrame;

/* Of each run of the interpreter's frames it keeps the innermost, and those of the loop. */
typedef struct {
    size_t count, loops;
    bool cut;
    OutlineFrame frames[3 * IMAGE_MAX_FRAMES]; /* innermost first */
    /* For an MPI call: the steps of the frames beyond the walk's own. */
    const Step *steps;
    size_t step_count;
    bool lacks_steps;
    struct Further *further;
} Outline;

void outline_walk(Outline *outline, const Walk *walk);

#endif
