/* The sampler: where each thread spends its time outside MPI. docs/architecture.md has the design.
 * These are its ties to the rest of the recorder; all do nothing while it is off. */
#ifndef MPIPROF_SAMPLER_H
#define MPIPROF_SAMPLER_H

#include "record/recorder.h"

/* After MPI has started, on the thread that started it. The rate is in samples a second. */
void sampler_start(uint64_t rate);

/* At the end of the run. The last call, MPI_Finalize, may come between these two. */
void sampler_stop(void);
void sampler_seal(void); /* once the watcher has stopped */

void sampler_disown(void); /* in a forked child */
void sampler_pause(bool paused);

void sampler_thread_changed(ProgramThread *thread); /* it has begun, or is about to end */
void sampler_gain_recorder(Recorder *own);
void sampler_lose_recorder(void);

/* For a call that begins with one of the sampler's alerts set. */
void sampler_call_begins(FunctionId function);

/* The watcher's task. Returns when it next needs a turn. */
uint64_t sampler_look(uint64_t now_ns);

#endif
