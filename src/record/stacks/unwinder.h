/* All use of libunwind: walking the stack, and learning how each frame is laid out. */
#ifndef MPIPROF_UNWINDER_H
#define MPIPROF_UNWINDER_H

#include "base/base.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>

/* How to find a frame's top, which is its caller's stack pointer. */
typedef enum {
    FRAME_FIXED,     /* a fixed distance above the stack pointer */
    FRAME_POINTED,   /* a fixed distance above the frame pointer: its size may vary */
    FRAME_REALIGNED, /* stored at a fixed distance from the frame pointer */
    FRAME_OUTERMOST,
    FRAME_NO_DATA,  /* there is no unwind data, so its callers could only be guessed */
    FRAME_IRREGULAR /* only libunwind can step over it, as with a signal frame */
} FrameShape;

/* Holds wherever the stack is, for every frame with one return address. */
typedef struct {
    FrameShape shape;
    int64_t top;          /* the distance that `shape` speaks of */
    int64_t return_slot;  /* from the top */
    int64_t pointer_slot; /* where it saves the frame pointer: from the top if FRAME_FIXED */
    bool saves_pointer;
} FrameLayout;

typedef struct {
    unw_context_t context;
    unw_cursor_t cursor;
} Unwinder;

/* Loads libunwind with local scope, as its _Unwind_* must not replace libgcc's.
 * Returns NULL, or the reason that it failed. */
const char *unwinder_load(void);
bool unwinder_is_loaded(void);
void unwinder_forget_code(void);

/* Calls `walk` with an unwinder at the innermost frame. */
void unwinder_run(void (*walk)(Unwinder *unwinder, void *context), void *context);

/* Moves outward to the frame with this address and stack pointer. */
bool unwinder_seek(Unwinder *unwinder, uintptr_t address, uintptr_t stack_pointer);
FrameLayout unwinder_layout(Unwinder *unwinder);

/* Gives the addresses of the frames beyond this one. `cut` tells if more were left out. */
size_t unwinder_callers(Unwinder *unwinder, uintptr_t *addresses, size_t room, bool *cut);

/* A return address as stored, without the signature that aarch64 may add. */
INLINE uintptr_t plain_address(uintptr_t stored) {
#if defined(__aarch64__)
    register uintptr_t link __asm__("x30") = stored;
    __asm__("hint 7" : "+r"(link)); /* xpaclri */
    return link;
#else
    return stored;
#endif
}

#endif
