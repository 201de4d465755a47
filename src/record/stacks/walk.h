/* Walks a stack from each kind of start: an MPI call, a signal, or a system call seen from outside.
 * All of this is safe in a signal handler, keeps errno and takes little stack. */
#ifndef MPIPROF_WALK_H
#define MPIPROF_WALK_H

#include "record/stacks/walker.h"

/* The callers of a wrapper that this thread is in. */
void walk_from_entry(Walk *walk, Entry entry);

/* The same, but it may stop at a frame of the trail, which is then its last. It has two frames at
 * the least, if there are so many. */
void walk_to_trail(Walk *walk, Entry entry, CallTrail *trail);

/* From the context that this thread's signal handler was given. No read can fault. The walk is
 * empty if the thread was itself unwinding. */
void walk_interrupted(Walk *walk, const ucontext_t *context);

/* Of any thread that is in a system call, by what /proc gives. No read can fault, but the result
 * means nothing if the thread has moved meanwhile. It may take 6 KB of stack. */
void walk_blocked(Walk *walk, pid_t id, uintptr_t stack_pointer, uintptr_t address);

#endif
