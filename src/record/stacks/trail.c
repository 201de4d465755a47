#include "record/stacks/trail.h"

#include "base/process.h"

static bool is_allowed;

void trails_open(void) { is_allowed = !is_under_memcheck(); }

/* An old slot may now lie in one of the gaps that AddressSanitizer leaves in frames. */
__attribute__((no_sanitize_address)) void trail_check(CallTrail *trail) {
    if (!trail->count)
        return;
    size_t intact = (size_t)(first_mismatch(trail->steps) - trail->steps);
    while (trail->frames[trail->count - 1].steps_beyond > intact)
        trail->count--;
}

/* A function that calls another on a stack of its own may have unwind tables that lead back. */
static bool is_on_own_stack(Walk *walk) {
    OwnStack *own = &walk->own_stack;
    uintptr_t lowest = walk->frames->pointer.at;
    own_stack_reach(own, lowest);
    if (lowest < own->floor)
        return false;
    for (const WalkedFrame *frame = walk->frames; frame < walk->frames + walk->count; frame++)
        if (frame->stack_pointer < lowest || frame->stack_pointer > own->top)
            return false;
    return true;
}

/* The steps are compared from the outside in, up to a slot that no frame may be using. Only the
 * thread's own stack is sure to be there still, and memcheck would call such a slot undefined. */
static bool can_be_checked(Walk *walk) {
    return (walk->outer || (is_allowed && steps_reach_thread_start(walk))) && is_on_own_stack(walk);
}

void trail_keep(CallTrail *trail, Walk *walk) {
    trail->count = 0;
    if (!can_be_checked(walk))
        return;
    const WalkedFrame *frame = walk->frames + walk->count - 1;
    uint8_t kinds[MOST_STEPS_OVER]; /* of no use, since any change counts */
    TrailFrame *kept = trail->frames + walk->outer;
    for (size_t steps = walk->outer ? kept->steps_beyond : 0, more;; steps += more) {
        *kept++ = (TrailFrame){frame->stack_pointer, frame->address, frame->pointer.at, steps};
        if (frame == walk->frames) {
            trail->steps[steps] = END_STEP;
            break;
        }
        if (!(more = steps_write_over(--frame, trail->steps + steps, kinds)))
            return;
    }
    trail->count = (size_t)(kept - trail->frames);
}
