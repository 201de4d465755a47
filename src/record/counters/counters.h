/* MPIPROF_COUNTERS: events counted on each of the program's threads, by region and apart from MPI.
 * These are its ties to the rest of the recorder; all do nothing while it is off. */
#ifndef MPIPROF_COUNTERS_H
#define MPIPROF_COUNTERS_H

#include "record/recorder.h"

/* After MPI has started, on the thread that started it. What comes between the two is read as
 * usual, and thrown away. */
void counters_open(void);
void counters_start(void);

void counters_stop(void);
void counters_disown(void); /* in a forked child */
bool counters_are_on(void);

void counters_thread_changed(ProgramThread *thread); /* it has begun, or is about to end */

void counters_call_begins(void);
void counters_call_ends(void);
void counters_region_changes(Ticks now); /* before the calling thread enters or leaves one */

/* Brings the image up to date for all threads. Safe in a signal handler. */
void counters_gather(void);

#endif
