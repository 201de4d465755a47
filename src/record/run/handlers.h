/* Runs the program's signal handlers, and knows whether a thread is still in one. A handler that
 * leaves by longjmp or an exception does not return to us. */
#ifndef MPIPROF_HANDLERS_H
#define MPIPROF_HANDLERS_H

#include "record/run/signals.h"

/* False if, without us, the kernel would have had no stack for it and ended the process. */
bool handler_has_room(int signal, Action action, const ucontext_t *context);

void handler_run(int signal, Action action, siginfo_t *info, ucontext_t *context);

/* The signal whose handler this thread is in, the outermost of several; or 0. In a handler of ours,
 * pass its context to ask about the code that was interrupted. */
int signal_being_handled(const ucontext_t *interrupted);

/* signal_reset(), if this thread is in the handler for that signal: its usual way to die. */
bool handler_resets(int signal, struct sigaction *old);

/* Whether abort() raised the signal. It ends the process once the handler has returned. */
bool raised_by_abort(int signal, const siginfo_t *info, const ucontext_t *context);

/* Calls `function` on a stack with room, and with all signals blocked. Keeps errno. */
void run_undisturbed(void (*function)(void *argument), void *argument);

#endif
