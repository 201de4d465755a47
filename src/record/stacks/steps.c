#include "record/stacks/steps.h"

#include "record/stacks/walk.h"

#include <gnu/libc-version.h>

const uintptr_t never_one;

static bool is_in_libc(const WalkedFrame *frame) {
    const LoadedModule *module = frame->span->module;
    return (uintptr_t)gnu_get_libc_version - module->code_start <
           module->code_end - module->code_start;
}

/* Only the program's entry point calls libc's start-up code, and only clone() calls libc's thread
 * function. So the frames beyond the innermost of those follow from it, and need no steps. */
static size_t frames_to_compare(const Walk *walk) {
    const WalkedFrame *frames = walk->frames;
    size_t count = walk->count, kept = count;
    if (walk->cut)
        return count + walk->out_of_room;
    if (!count || frames[count - 1].span->kind != SPAN_OUTERMOST)
        return count + 1; /* with the return address of zero */
    size_t most_dropped = is_in_libc(&frames[count - 1]) ? 1 : 2;
    while (kept > 1 && count - kept < most_dropped && is_in_libc(&frames[kept - 2]))
        kept--;
    return kept;
}

bool steps_reach_thread_start(const Walk *walk) { return frames_to_compare(walk) < walk->count; }

size_t steps_over_odd_frame(const Span *span) {
    const FrameLayout *layout = &span->layout;
    Place pointer = layout->kept[0];
    if (span->kind != SPAN_DESCRIBED || !place_is(layout->return_address, PLACE_SLOT, TOP) ||
        !(place_is(pointer, PLACE_SLOT, TOP) || place_is(pointer, PLACE_SLOT, FRAME_POINTER)))
        return 0;
    return place_is(layout->top, PLACE_SUM, FRAME_POINTER)    ? 2
           : place_is(layout->top, PLACE_SLOT, FRAME_POINTER) ? 3
                                                              : 0;
}

size_t steps_count(const Walk *walk) {
    size_t count = 1, frames = frames_to_compare(walk);
    for (size_t i = 1; i < frames; i++) {
        size_t more = steps_over(&walk->frames[i - 1]);
        if (!more)
            return 0;
        count += more;
    }
    return count;
}

void steps_write(const Walk *walk, Step *steps, uint8_t *kinds) {
    write_step(steps, kinds, STEP_RETURN, walk->frames->return_slot);
    for (size_t i = 1, frames = frames_to_compare(walk), written = 1; i < frames; i++)
        written += steps_write_over(&walk->frames[i - 1], steps + written, kinds + written);
}
