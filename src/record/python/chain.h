/* Reads the chain of a thread's Python frames. */
#ifndef MPIPROF_PYTHON_CHAIN_H
#define MPIPROF_PYTHON_CHAIN_H

#include "record/python/codes.h"

/* From 3.12 on, every other frame may be a mark. */
enum { MOST_PYTHON_FRAMES = 2 * IMAGE_MAX_FRAMES };

typedef struct {
    uintptr_t code, instruction; /* as the frame holds them */
    Ref function;                /* 0 for a mark */
    uint32_t line;               /* 0 if the frame is not to be shown */
    int32_t copy;
    bool is_mark;
    bool is_entry; /* the outermost of those that one call of the interpreter's loop is running */
} PythonFrame;

typedef struct {
    size_t count;
    bool cut;           /* there are more frames than these */
    bool out_of_room;   /* because of the memory cap */
    bool follows_death; /* code has been freed since the chain before this one was read */
    uint64_t freed;     /* codes_freed(), before they were read */
    uintptr_t thread_state;
    PythonFrame frames[MOST_PYTHON_FRAMES]; /* innermost first */
    Memory memory;
    CodeNames names;
} Chain;

/* These leave no frames if the thread has none, or they cannot be read. The first is for an MPI
 * call, and the second for any thread at any moment; its `stack` may be NULL. */
void chain_read_own(Chain *chain);
void chain_read_any(Chain *chain, pthread_t thread, const Memory *stack);

INLINE size_t most_python_frames(void) {
    return python.layout.entry_mark == ENTRY_HAS_OWNER ? MOST_PYTHON_FRAMES : IMAGE_MAX_FRAMES;
}

/* An index takes only half of the word. */
INLINE uintptr_t instruction_mask(void) {
    return python.layout.code.instructions ? UINTPTR_MAX : UINT32_MAX;
}

/* The rest read directly. They are for an MPI call. */

INLINE uintptr_t own_word(uintptr_t address) {
    return __atomic_load_n((const uintptr_t *)address, __ATOMIC_ACQUIRE);
}

/* The thread that ends the interpreter frees the states of the others, but not their frames. */
INLINE bool may_be_freed(uintptr_t thread_state) {
    uintptr_t survivor = own_word(python.runtime + python.layout.runtime.finalizing);
    return UNLIKELY(survivor) && survivor != thread_state;
}

INLINE uintptr_t own_innermost_frame(void) {
    uintptr_t state =
        __atomic_load_n(&python.is_proven, __ATOMIC_RELAXED) ? python.own_thread_state() : 0;
    if (!state || may_be_freed(state))
        return 0;
    uintptr_t frame = own_word(state + python.layout.thread.frame);
    if (may_be_freed(state))
        return 0;
    return python.layout.has_c_frames ? own_word(frame + python.layout.frame_in_c_frame) : frame;
}

#endif
