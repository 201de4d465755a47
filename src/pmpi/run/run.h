/* The stages of a profiled run. */
#ifndef MPIPROF_RUN_H
#define MPIPROF_RUN_H

#include "pmpi/call.h"

/* Before MPI starts: joins the node and begins to record. Returns whether the run is profiled. */
bool run_prepare(void);

/* Once MPI has started. `world` is the group of all ranks, and must stay valid. Without
 * `has_world`, the program has only a session so far. */
void run_start(MPI_Group world, bool spawned, bool has_world);

bool run_has_begun(void);
bool run_is_active(void);

/* Inside MPI_Finalize, while MPI still works. `finalize` is booked with the wait for all ranks. */
void run_finish(Call *finalize);

/* Once the real MPI_Finalize has returned, even with an error. */
void run_await_profile(void);

/* After MPI_Finalize, or at exit for a program that uses only sessions. */
void run_close(void);

#endif
