/* The stack slots that a walk read, in order, and what they held. */
#ifndef MPIPROF_STEPS_H
#define MPIPROF_STEPS_H

#include "record/stacks/entry.h"

typedef struct {
    const uintptr_t *slot;
    uintptr_t expected;
} Step;

typedef enum {
    STEP_RETURN,  /* a return address: another value is another path */
    STEP_POINTER, /* a frame pointer: another value only moves the slots that follow */
    STEP_TOP,     /* a realigned frame's top: another distance is another route to the same path */
    STEP_END      /* never matches, so that the fast loop needs no count */
} StepKind;

/* Of a walk from an entry. 0 if it depended on more than steps can tell. */
size_t steps_count(const Walk *walk);
void steps_write(const Walk *walk, Step *steps, uint8_t *kinds);

#endif
