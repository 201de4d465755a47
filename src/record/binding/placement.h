/* How many of the rank's threads work, and on which CPUs they may. */
#ifndef MPIPROF_PLACEMENT_H
#define MPIPROF_PLACEMENT_H

#include "record/front.h"

void placement_start(void);  /* once MPI has started */
void placement_stop(void);   /* once the watcher has stopped */
void placement_disown(void); /* in a forked child */

/* For the watcher's rounds. It looks less often as the run goes on. */
void placement_look(uint64_t now_ns);

void placement_thread_changed(ProgramThread *thread); /* it has begun, or is about to end */

#endif
