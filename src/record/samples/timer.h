/* Timers that signal a thread when it has run for a while, and only between its system calls. */
#ifndef MPIPROF_TIMER_H
#define MPIPROF_TIMER_H

#include "record/samples/thread.h"

#include <ucontext.h>

/* Runs on the thread that got the signal, from its timer or else from delay.h, with all signals
 * blocked. */
typedef void SignalTaker(const ucontext_t *context, bool from_timer);

/* Returns why timers cannot be made safe here, or NULL. */
const char *timers_open(SignalTaker *taker);

/* Whether timers leave out the time in the kernel. */
bool timers_count_user_time(void);

bool timer_create_for(SampledThread *thread);
void timer_destroy(SampledThread *thread);

/* It expires once. Safe in a signal handler. */
void timer_set(const SampledThread *thread, uint64_t cpu_ns);

#endif
