/* Where the profile goes: its name, its directory of snapshots, and the marks by which the job's
 * nodes agree through that directory, with no MPI traffic. */
#ifndef MPIPROF_RUN_OUTPUT_H
#define MPIPROF_RUN_OUTPUT_H

#include "record/job/node.h"

/* Fills in the node's paths and makes the directory, unless another of its ranks has. */
void output_choose(bool spawned);

/* The name for the XML: the chosen one, or one in a spare directory if that can no longer be. */
const char *output_final_name(void);

/* Removes the snapshots and their directory. */
void output_clean_up(void);

/* Sets a mark, and fails if it is set already. These three are safe in a signal handler. */
bool output_mark(const char *name, const char *value);
bool output_read_mark(const char *name, char *value, size_t size);

/* Whether this is the job's first call with this flag of the node, and this mark. */
bool output_first_to(bool *flag, const char *mark);

/* How many ranks have a snapshot in the directory. */
int64_t output_count_ranks(void);

#endif
