/* Samples of a thread that runs, taken by its own signal handler. */
#ifndef MPIPROF_RUNNING_H
#define MPIPROF_RUNNING_H

#include "record/samples/thread.h"

#include <ucontext.h>

/* The caller holds the thread for these two. */
void running_begin(SampledThread *thread);
void running_end(SampledThread *thread);

void running_take_signal(const ucontext_t *context, bool from_timer);

#endif
