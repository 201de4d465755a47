/* A stretch is a thread's time from one MPI call that can wait to the next. Its samples are booked
 * at once, so that snapshots have them, and move to other cells when that next call and those that
 * follow it at once, its burst, have returned: see base/passes.h. The caller holds the thread. Safe
 * in a signal handler. */
#ifndef MPIPROF_STRETCH_H
#define MPIPROF_STRETCH_H

#include "record/samples/thread.h"

typedef struct {
    Ref stack;
    Activity activity;
    uint32_t count; /* 0 for time that no look at the thread stands behind */
    Lapse time, cpu;
    Ref file; /* as in ImageSampleKey */
} Sample;

/* Whether samples come from the thread's timer, not from the watcher. */
INLINE bool is_running(Activity activity, Ref file) {
    return activity == ACTIVITY_COMPUTE || file & FILE_WHILE_RUNNING;
}

void stretch_add(SampledThread *thread, Sample sample);

/* Makes it the thread's latest sample too. */
void stretch_add_seen(SampledThread *thread, Sample sample, Ticks now);

/* On the thread itself. */
void stretch_call_begins(SampledThread *thread, bool can_wait);

/* Moves the samples if the burst that ended their stretch is over. */
void stretch_review(SampledThread *thread);

/* No further call will come. */
void stretch_abandon(SampledThread *thread);

#endif
