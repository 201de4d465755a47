/* Runs that end without MPI_Finalize. All of this is safe in a signal handler. */
#ifndef MPIPROF_ENDING_H
#define MPIPROF_ENDING_H

#include "record/store.h"

/* From now until ending_disarm(), this process saves the node's profile when it dies. */
void ending_arm(void);
void ending_disarm(void);

/* False in a child process, which may share this one's memory. */
bool ending_is_armed(void);

/* Records the end and writes a snapshot. If another thread is doing so, waits for it to end the
 * process. */
void ending_now(RankState state, int code);

/* Whether the rank has ended, or this thread is in the handler of a signal that may end it. */
bool ending_is_near(void);

/* For an MPI error, after which the launcher kills us unwarned, unless the program survives it. */
void ending_may_come(RankState state, int code);
void ending_averted(void);

/* An error handler that leaves by longjmp never returns to us, so time has to tell that it
 * survived. */
void ending_review(void);

#endif
