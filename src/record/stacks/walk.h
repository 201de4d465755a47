/* Walks the stack for a path that has no route yet. libunwind is asked once for the layout of the
 * frame at each return address, so a new path through known code is cheap. */
#ifndef MPIPROF_WALK_H
#define MPIPROF_WALK_H

#include "record/stacks/paths.h"
#include "record/stacks/routes.h"
#include "record/stacks/unwinder.h"

enum { MOST_STEPS = 3 * IMAGE_MAX_FRAMES + 1 };

typedef struct {
    Backtrace backtrace;
    bool repeatable; /* the steps are all that the walk depended on */
    size_t step_count;
    Step steps[MOST_STEPS];
    uint8_t kinds[MOST_STEPS];
} Walk;

void walk_stack(Walk *walk, Table *layouts, Entry entry);
void walk_forget_layouts(Table *layouts);

/* Whether libunwind alone, with nothing remembered, finds this path. */
bool walk_confirms(Ref path, Entry entry);

#endif
