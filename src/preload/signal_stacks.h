/* Alternate signal stacks. A signal needs kilobytes for the registers alone, and a thread's own
 * stack may be nearly full, so our handlers never run there. The program does not see the stack
 * that we provide, and one of its own takes that one's place. */
#ifndef MPIPROF_SIGNAL_STACKS_H
#define MPIPROF_SIGNAL_STACKS_H

#include <signal.h>
#include <stdbool.h>

/* For the calling thread. */
void signal_stack_provide(stack_t spare);

/* Returns false if the stack is in use, and so cannot be given to another thread. */
bool signal_stack_remove(void);

/* Whether the program has given the calling thread one. Safe in a signal handler. */
bool has_own_signal_stack(void);

/* A handler on an alternate stack may fill it, so no sample must come on top. These make an action
 * hold samples back while its handler runs, and hide that again. */
const struct sigaction *action_holding_samples(const struct sigaction *action,
                                               struct sigaction *copy);
void action_hide_hold(struct sigaction *action);

/* A hold that outlasted its handler would end the thread's samples, and hang another thread's
 * setuid(). These end it, if the thread may be in such a handler or if its mask has it. */
void end_hold_before_jump(void);
void end_hold_in(const sigset_t *mask);

#endif
