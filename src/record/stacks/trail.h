/* The latest path that was walked from an MPI call. The next one mostly differs from it in two or
 * three frames, so its walk stops where it meets a part of the trail that is still on the stack. */
#ifndef MPIPROF_TRAIL_H
#define MPIPROF_TRAIL_H

#include "record/stacks/steps.h"

typedef struct {
    uintptr_t stack_pointer, address, pointer_slot;
    size_t steps_beyond; /* that lead from it to the outermost frame */
} TrailFrame;

/* Both arrays start with the outermost. All zeros is an empty one. */
struct CallTrail {
    size_t count;
    TrailFrame frames[IMAGE_MAX_FRAMES];
    Step steps[MOST_STEPS_OVER * IMAGE_MAX_FRAMES + 1];
};

void trails_open(void);

/* Drops the frames beyond which the stack has changed. */
void trail_check(CallTrail *trail);

/* The stack pointer below which no walk can meet it. */
INLINE uintptr_t trail_lowest(const CallTrail *trail) {
    return trail && trail->count ? trail->frames[trail->count - 1].stack_pointer : UINTPTR_MAX;
}

/* Whether a walk would go on from `frame` as the trail does. Drops the frames that it has passed.
 */
INLINE bool trail_meets(CallTrail *trail, const WalkedFrame *frame) {
    for (; trail->count; trail->count--) {
        const TrailFrame *known = &trail->frames[trail->count - 1];
        if (known->stack_pointer >= frame->stack_pointer)
            return known->stack_pointer == frame->stack_pointer &&
                   known->address == frame->address && frame->pointer.kind == PLACE_SLOT &&
                   known->pointer_slot == frame->pointer.at;
    }
    return false;
}

/* Makes it the trail of `walk`, or empty if steps cannot tell that path. */
void trail_keep(CallTrail *trail, Walk *walk);

#endif
