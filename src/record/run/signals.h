/* Puts a handler of ours in front of the signals that can end a run. The program, its runtime and
 * MPI keep their own, whether they come before us or after. All of it is safe in a handler. */
#ifndef MPIPROF_SIGNALS_H
#define MPIPROF_SIGNALS_H

#include "base/signal_mask.h"

#include <stdbool.h>

typedef void Handler(int signal, siginfo_t *info, void *context);

/* As the kernel has it, which is all that the program can read back. */
typedef struct {
    union {
        Handler *handler;
        sighandler_t disposition;
    };
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} Action;

void signals_watch(Handler *ours);
void signals_restore(void);

/* Between these two the kernel holds the program's own action, so sigaction() and its like need no
 * imitating: the real ones run. */
void signal_call_begins(int signal);
void signal_call_ends(int signal);

/* Gives the signal its default action, with ours in front all the while. False if ours is not. */
bool signal_reset(int signal, struct sigaction *old);

/* The program's action for a signal that has just come. One that serves once is reset. */
Action signal_take_action(int signal);

/* Has the signal come again, to no handler, when ours returns. */
void signal_die_on_return(int signal, siginfo_t *info, ucontext_t *context);

const char *signal_name(int signal);

/* Whether the processor raises it, for an instruction that cannot go on. */
bool signal_is_fault(int signal);

Action kernel_action(int signal);
void set_kernel_action(int signal, Action action);

#endif
