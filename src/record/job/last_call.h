/* When a rank aborts or crashes, Hydra and Slurm kill the job's other nodes without warning. So the
 * rank leaves a mark and lingers a moment, in which the others see it and write their snapshots. */
#ifndef MPIPROF_LAST_CALL_H
#define MPIPROF_LAST_CALL_H

#include "record/job/node.h"

/* The mark of a job that is ending. */
#define MARK_ENDED "ended"

/* For a rank that is about to die, once its node's snapshot is written and the mark is set. Safe in
 * a signal handler. */
void last_call(RankState state, int code);

/* For the watcher's rounds. */
void last_call_listen(void);

#endif
