/* Keeps the work at the start and the end of a run apart from the program's stack and state. */
#ifndef MPIPROF_APART_H
#define MPIPROF_APART_H

/* Runs `work` on a stack of our own, since the caller's may be a fiber's. */
void with_ample_stack(void (*work)(void));

/* The same, in the C locale, with no floating-point traps and no signals from failed writes. It
 * leaves the program's state as it was. */
void with_neutral_state(void (*work)(void));

/* For a thread that has this much of its own. */
enum { END_STACK_BYTES = 1 << 20 };
void with_neutral_state_on_this_stack(void (*work)(void));

#endif
