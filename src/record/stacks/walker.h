/* The core of every walk: from a frame to its callers, by the layouts of their spans. */
#ifndef MPIPROF_WALKER_H
#define MPIPROF_WALKER_H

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

typedef struct JoinedWalk JoinedWalk;

/* For one thread at a time. All zeros is valid. */
struct Walk {
    size_t count;
    size_t outer;     /* frames beyond these, which it has in common with `trail` */
    CallTrail *trail; /* at which to stop, or NULL */
    bool cut;         /* the outermost frame has callers that are missing */
    bool out_of_room; /* because of the memory cap */
    bool trusting;    /* it reads the stack unchecked, and so goes by the unwind tables alone */
    bool has_registers;
    bool interned_cut;
    size_t hashed_count, interned_count; /* the second have their stacks */
    uintptr_t after_calls[8];  /* by hash: addresses that were lately seen to follow a call */
    const JoinedWalk *joined;  /* of a sample under Python: what stands for it; or else NULL */
    struct PythonWalk *python; /* NULL until it has met Python */
    OwnStack own_stack;
    Memory memory;
    uintptr_t registers[REGISTER_COUNT];      /* of the innermost frame */
    WalkedFrame frames[IMAGE_MAX_FRAMES + 1]; /* innermost first */
    InternedFrame interned[IMAGE_MAX_FRAMES]; /* outermost first */
};

/* Goes outward from one of the walk's frames, which has all but its span. */
void walker_go(Walk *walk, WalkedFrame *frame, bool interrupted);

bool walker_register(Walk *walk, const WalkedFrame *frame, unsigned number, uintptr_t *value);

/* The register by which the last frame is located, if the walk was cut there; or else the stack
 * pointer, which is never missing. */
unsigned walker_missing_register(const Walk *walk);

bool walker_is_return_address(Walk *walk, uintptr_t address);

#endif
