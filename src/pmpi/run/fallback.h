/* The end of a run whose ranks cannot reduce their profiles through MPI. */
#ifndef MPIPROF_FALLBACK_H
#define MPIPROF_FALLBACK_H

/* For when the reduction cannot run: delivers the profile of the snapshots, if all their ranks
 * have finished and no other node is doing so. */
void deliver_from_snapshots(void);

#endif
