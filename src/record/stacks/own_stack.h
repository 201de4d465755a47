/* Finds how much of this thread's stack can be read without asking the kernel. */
#ifndef MPIPROF_OWN_STACK_H
#define MPIPROF_OWN_STACK_H

#include "base/base.h"

#include <pthread.h>

/* All zeros is valid. */
typedef struct {
    pthread_t thread;
    uintptr_t floor, top; /* all between them stays mapped while the thread lives */
    bool is_main, at_guard;
} OwnStack;

/* Extends it down to `stack_pointer`, unless that is on another stack, such as a coroutine's.
 * Safe in a signal handler. */
void own_stack_reach(OwnStack *stack, uintptr_t stack_pointer);

#endif
