#include "record/stacks/check.h"

#include "record/stacks/spans.h"
#include "record/stacks/unwinder.h"
#include "record/store.h"

bool libunwind_confirms(Ref path, Entry entry) {
    uintptr_t addresses[IMAGE_MAX_FRAMES];
    bool cut, interrupted = false;
    size_t count = unwinder_backtrace(entry.stack_pointer, addresses, LENGTH(addresses), &cut);
    Ref next = ((const ImagePath *)record_at(path))->stack;
    for (size_t i = 0; next && i < count; i++) {
        const ImageStack *stack = record_at(next);
        const Span *span = spans_find(addresses[i] + interrupted, interrupted, true);
        if (!span)
            return false;
        ImageFrame frame = span_frame(span, addresses[i] + interrupted);
        if (stack->frame.offset != frame.offset || stack->frame.module != frame.module)
            return false;
        /* libunwind does not know where a coroutine ends. */
        if (!stack->caller)
            return span->kind == SPAN_OUTERMOST ? !stack->cut : i + 1 == count && stack->cut == cut;
        interrupted = span->kind == SPAN_SIGNAL;
        next = stack->caller;
    }
    return !next;
}
