/* Stacks of our own. The program's may be a fiber's or a signal handler's, with little room. */
#ifndef MPIPROF_SIDE_STACK_H
#define MPIPROF_SIDE_STACK_H

#include "base/base.h"

/* Calls `function` on a stack of at least `bytes`. Returns false, without calling it, if there is
 * no memory for one. Stacks are kept and shared, so only a call that finds none free makes a system
 * call. It takes no lock, may be nested, and can be unwound through. */
bool on_side_stack(size_t bytes, void (*function)(void *context), void *context);

/* The same with signals blocked and the thread not to be cancelled, as a signal handler needs it.
 * glibc unblocks its own two signals whenever it sets a mask, so those may still come. Keeps errno.
 */
bool on_side_stack_alone(size_t bytes, void (*function)(void *context), void *context);

#endif
