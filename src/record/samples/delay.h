/* Timers on CPU time expire only at the kernel's tick. A loop that does a fixed amount of work
 * drifts past the tick, but one that is paced by the clock can keep step with it, and would always
 * be seen at the same point. So the samples of a thread that keeps reading the clock are put off by
 * a random part of a tick. That takes a perf event, which costs several times more than a timer,
 * and which the system may refuse. */
#ifndef MPIPROF_DELAY_H
#define MPIPROF_DELAY_H

#include "record/samples/thread.h"

#include <ucontext.h>

/* For the watcher, as the kernel takes milliseconds over the first event. */
void delays_provide(void);

/* For the handler of the timer's signal. Returns whether a later signal will take the sample. */
bool delay_sample(SampledThread *thread, const ucontext_t *context);

/* Whether the thread is reading the clock on a system that refuses the event. */
bool delay_is_missed(const ucontext_t *context);

/* These need the thread held too. */
bool delay_is_coming(const SampledThread *thread); /* with the watcher's next round */
void delay_note_sample(SampledThread *thread, const ucontext_t *context);
void delay_close(SampledThread *thread);

void delay_disown(const SampledThread *thread); /* in a forked child */

#endif
