/* This rank's use of CPU and memory, and its timeline. */
#ifndef MPIPROF_USAGE_H
#define MPIPROF_USAGE_H

#include "record/store.h"

void usage_start(void);

/* Time in the queue for a core counts from here: start-up is crowded on any machine. */
void usage_restart_queue(void);

/* Brings the image's header up to date, unless the rank has ended. Safe in a signal handler. */
void usage_update(void);

/* Adds a reading. When the timeline fills up it keeps every second one, and returns true: readings
 * must then come half as often. */
bool usage_take_reading(Ticks now);

/* Makes `end` the moment of the last reading. */
void usage_end_timeline(Ticks end);

#endif
