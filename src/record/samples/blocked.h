/* Samples of threads that are asleep in the kernel, taken from outside by the watcher.
 *
 * For how long a thread has been blocked follows from the kernel's counters: it is the time that
 * has passed, less that on a core and that in the queue for one. Looks only have to tell where, so
 * they are frequent only while there is such time to place. */
#ifndef MPIPROF_BLOCKED_H
#define MPIPROF_BLOCKED_H

#include "record/samples/thread.h"

/* The caller holds the thread for these two. */
void blocked_begin(SampledThread *thread, bool newborn);
void blocked_end(SampledThread *thread);

/* Looks at the threads that are due, and returns the nanoseconds until the next round. */
uint64_t blocked_round(void);

void blocked_close(void); /* after the last round */

#endif
