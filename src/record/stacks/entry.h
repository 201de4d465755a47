/* Where the program's stack meets a wrapper's. */
#ifndef MPIPROF_ENTRY_H
#define MPIPROF_ENTRY_H

#include "record/stacks/registers.h"

/* The wrapper's frame record (saved frame pointer, return address) and its caller's stack. */
typedef struct {
    const uintptr_t *record;
    uintptr_t stack_pointer;
} Entry;

#define THIS_ENTRY ((Entry){__builtin_frame_address(0), (uintptr_t)__builtin_dwarf_cfa()})

typedef struct CallTrail CallTrail;
typedef struct Walk Walk;

#endif
