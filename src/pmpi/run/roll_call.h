/* How the ranks of a job find each other, and learn whether all have the profiler. Until that is
 * certain we may not enter a collective of our own: it would hang, or be matched with one of the
 * program's. It is settled within MPI_Init, and every rank has the same node_verdict() from then
 * on.
 *
 * A yes always arrives as an MPI message, which is sent only to a rank that is known to be waiting
 * for it. No file, error or silence can be taken for one. */
#ifndef MPIPROF_ROLL_CALL_H
#define MPIPROF_ROLL_CALL_H

#include <stdbool.h>

/* Before MPI starts. It is a promise to take the roll call. */
void roll_call_prepare(void);

/* Once the image has its rank: joins the node, starts the watcher and names the profile. For a rank
 * that has only a session, and so cannot send on MPI_COMM_WORLD. */
void roll_call_attend(void);

/* Once MPI_COMM_WORLD exists: does the same if that is still to do, and takes the roll call. */
void roll_call_take(void);

#endif
