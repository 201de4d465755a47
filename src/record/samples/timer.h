/* Timers that signal a thread when it has run for a while, and only between its system calls. */
#ifndef MPIPROF_TIMER_H
#define MPIPROF_TIMER_H

#include "record/samples/thread.h"

#include <ucontext.h>

/* From now on `on_expiry` runs on the thread whose timer has expired, with all signals blocked.
 * Returns why that cannot be made safe here, or NULL. */
const char *timers_open(void (*on_expiry)(const ucontext_t *context));

/* Whether timers leave out the time in the kernel. */
bool timers_count_user_time(void);

bool timer_create_for(SampledThread *thread);
void timer_destroy(SampledThread *thread);

/* It expires once. Safe in a signal handler. */
void timer_set(const SampledThread *thread, uint64_t cpu_ns);

#endif
