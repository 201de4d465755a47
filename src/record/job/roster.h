/* Which ranks have the profiler, by the launcher's key-value store. Each signs before MPI_Init,
 * whose own exchange then gives all of them the same roster. It needs no file and no waiting. */
#ifndef MPIPROF_ROSTER_H
#define MPIPROF_ROSTER_H

#include "base/base.h"

/* Before MPI starts. */
void roster_sign(bool is_open_mpi);

/* Once it has. Starting a session need not involve the other ranks. */
void roster_check(int world_size, bool has_world);

/* After the roll call. */
void roster_close(void);

/* False if this launcher or MPI gives none. */
bool roster_is_known(void);

/* A random number that the rank signed with, or 0 if it lacks the profiler. */
uint64_t roster_signature(int rank);

/* Whether the rank that signed so will answer the roll call. */
bool roster_expects(uint64_t signature);

/* How many ranks have signed, or 0 if that is not known. It takes a request for each rank. */
int32_t roster_count(int world_size);

/* Whether the job may outlive a rank. One that is dead would leave the others waiting in a
 * collective of ours, or make them fail, so such a job has none. */
bool job_tolerates_faults(void);

/* Differs from process to process, in any container. */
uint64_t random_number(void);

#endif
