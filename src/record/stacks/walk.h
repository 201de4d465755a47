/* Walks a stack by the layouts of its frames, which are learnt once for each span of code.
 * All of this is safe in a signal handler, keeps errno and takes little stack. */
#ifndef MPIPROF_WALK_H
#define MPIPROF_WALK_H

#include "record/stacks/entry.h"
#include "record/stacks/own_stack.h"
#include "record/stacks/span.h"

/* A register's value is read only if a frame needs it. */
typedef struct {
    PlaceKind kind;
    uintptr_t at; /* the address of a slot, or the value of a sum */
} Location;

typedef struct {
    uintptr_t address; /* a return address, or one more than that of an interrupted instruction */
    const Span *span;
    uintptr_t stack_pointer;
    uintptr_t return_slot; /* where `address` was read */
    Location pointer;      /* its frame pointer */
} WalkedFrame;

/* For paths.c: a frame of the previous walk, and its node in the tree. */
typedef struct {
    uintptr_t address;
    const Span *span;
    Ref stack;
    uint32_t hash; /* of this frame and its callers */
} InternedFrame;

/* For one thread at a time. All zeros is valid. */
struct Walk {
    size_t count;
    bool cut;         /* the outermost frame has callers that are missing */
    bool out_of_room; /* because of the memory cap */
    bool trusting;    /* it reads the stack unchecked, and so goes by the unwind tables alone */
    bool has_registers;
    bool interned_cut;
    size_t interned_count;
    uintptr_t after_calls[8]; /* by hash: addresses that were lately seen to follow a call */
    OwnStack own_stack;
    Memory memory;
    uintptr_t registers[REGISTER_COUNT];      /* of the innermost frame */
    WalkedFrame frames[IMAGE_MAX_FRAMES + 1]; /* innermost first */
    InternedFrame interned[IMAGE_MAX_FRAMES]; /* outermost first */
};

/* The callers of a wrapper that this thread is in. */
void walk_from_entry(Walk *walk, Entry entry);

/* From the context that this thread's signal handler was given. No read can fault. */
void walk_interrupted(Walk *walk, const ucontext_t *context);

/* Of any thread that is in a system call, by what /proc gives. No read can fault, but the result
 * means nothing if the thread has moved meanwhile. */
void walk_blocked(Walk *walk, uintptr_t stack_pointer, uintptr_t address);

#endif
