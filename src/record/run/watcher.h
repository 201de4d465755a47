/* A thread in each rank that mostly sleeps. It takes readings for the timeline, writes the periodic
 * snapshots and notices stalls, and never calls MPI. */
#ifndef MPIPROF_WATCHER_H
#define MPIPROF_WATCHER_H

#include <stdbool.h>

bool watcher_start(void);
void watcher_stop(void);

#endif
