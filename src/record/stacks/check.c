#include "record/stacks/check.h"

#include "record/stacks/spans.h"
#include "record/stacks/unwinder.h"
#include "record/store.h"

typedef struct {
    uintptr_t addresses[IMAGE_MAX_FRAMES];
    size_t count, taken;
    bool cut;
    const Span *span; /* of the frame that was taken last */
} Backtrace;

/* Takes libunwind's next frame, and tells whether it is that of `stack`. */
static bool next_is(Backtrace *trace, const ImageStack *stack) {
    bool interrupted = trace->span && trace->span->kind == SPAN_SIGNAL;
    uintptr_t address = trace->addresses[trace->taken++] + interrupted;
    if (!(trace->span = spans_find(address, interrupted, true)))
        return false;
    ImageFrame frame = span_frame(trace->span, address);
    return stack->frame.offset == frame.offset && stack->frame.module == frame.module;
}

static bool has_same_frames(Backtrace *trace, Ref next) {
    while (next && trace->taken < trace->count) {
        const ImageStack *stack = record_at(next);
        if (!next_is(trace, stack))
            return false;
        /* libunwind does not know where a coroutine ends. */
        if (!stack->caller)
            return trace->span->kind == SPAN_OUTERMOST
                       ? !stack->cut
                       : trace->taken == trace->count && stack->cut == trace->cut;
        next = stack->caller;
    }
    return !next;
}

/* A script's path has lines that libunwind cannot know, and lacks the interpreter's frames. */
static bool has_native_frames_in_order(Backtrace *trace, Ref next) {
    while (next) {
        const ImageStack *stack = record_at(next);
        if (stack->kind == FRAME_NATIVE && trace->taken == trace->count)
            return trace->cut;
        if (stack->kind != FRAME_NATIVE || next_is(trace, stack))
            next = stack->caller;
    }
    return true;
}

bool libunwind_confirms(Ref path, Entry entry, bool is_from_python) {
    Backtrace trace = {0};
    trace.count = unwinder_backtrace(entry.stack_pointer, trace.addresses, LENGTH(trace.addresses),
                                     &trace.cut);
    Ref stack = ((const ImagePath *)record_at(path))->stack;
    return is_from_python ? has_native_frames_in_order(&trace, stack)
                          : has_same_frames(&trace, stack);
}
