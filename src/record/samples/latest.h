/* Keeps in the image where a thread has been of late, for `mpiprof status`. The caller holds the
 * thread. Safe in a signal handler. */
#ifndef MPIPROF_LATEST_H
#define MPIPROF_LATEST_H

#include "record/samples/thread.h"

/* The sample stands for the `time` up to `now`. */
void latest_note(SampledThread *thread, Ref stack, Activity activity, Lapse time, Ticks now);

#endif
