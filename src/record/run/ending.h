/* Runs that end without MPI_Finalize. All of this is safe in a signal handler. */
#ifndef MPIPROF_ENDING_H
#define MPIPROF_ENDING_H

#include "record/store.h"

/* From now until ending_disarm(), this process saves the node's profile when it dies. */
void ending_arm(void);
void ending_disarm(void);

/* False in a child process, which may share this one's memory. */
bool ending_is_armed(void);

/* Records the end, unless an earlier cause is recorded, and writes a snapshot. */
void ending_now(RankState state, int code);

/* For a signal or an MPI error that the program may handle and survive. */
void ending_may_come(RankState state, int code);
void ending_averted(void);

/* A handler that leaves by longjmp never returns to us, so time has to tell that it survived. */
void ending_review(void);

#endif
