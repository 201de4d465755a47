/* Turns a walk from an MPI call into steps. */
#ifndef MPIPROF_STEPS_H
#define MPIPROF_STEPS_H

#include "record/stacks/step.h"
#include "record/stacks/walker.h"

/* Of a whole walk from an entry. 0 if it depended on more than steps can tell. */
size_t steps_count(const Walk *walk);
void steps_write(const Walk *walk, Step *steps, uint8_t *kinds);

size_t steps_over_odd_frame(const Span *span);

/* The steps from a frame to its caller: the return address; before it, the frame pointer if that
 * locates the frame; and between them the top, if the frame is realigned. 0 for any other frame. */
enum { MOST_STEPS_OVER = 3 };
INLINE size_t steps_over(const WalkedFrame *frame) {
    return LIKELY(frame->span->is_plain) ? 1 + (frame->span->layout.top.base == FRAME_POINTER)
                                         : steps_over_odd_frame(frame->span);
}

INLINE uintptr_t write_step(Step *step, uint8_t *kind, StepKind which, uintptr_t address) {
    const uintptr_t *slot = (const uintptr_t *)address;
    *kind = (uint8_t)which;
    *step = (Step){slot, *slot};
    return *slot;
}

/* Returns how many. */
INLINE size_t steps_write_over(const WalkedFrame *frame, Step *steps, uint8_t *kinds) {
    size_t count = steps_over(frame);
    if (count > 1) {
        uintptr_t pointer = write_step(steps, kinds, STEP_POINTER, frame->pointer.at);
        if (count > 2)
            write_step(steps + 1, kinds + 1, STEP_TOP,
                       pointer + (uintptr_t)frame->span->layout.top.offset);
    }
    if (count)
        write_step(steps + count - 1, kinds + count - 1, STEP_RETURN, frame[1].return_slot);
    return count;
}

/* Whether the walk ends where libc began the thread, and so not in a coroutine. */
bool steps_reach_thread_start(const Walk *walk);

#endif
