/* How a job's nodes come by one name for the profile, and so one directory for their snapshots. */
#ifndef MPIPROF_DIRECTORY_H
#define MPIPROF_DIRECTORY_H

#include "record/job/marks.h"

/* A rank calls one of these three, after which its node is named. When all ranks can talk through
 * MPI, rank 0 chooses and the others follow. Otherwise they seek each other by a signpost. */
void output_choose(bool spawned);
void output_follow(const char *xml, Privacy privacy, int64_t clock_shift_ns);
void output_seek(bool spawned);

/* The name for the XML: the chosen one, or another if that can no longer be. It also sets
 * output_privacy for that place. */
const char *output_final_name(void);

/* False if the user chose the file's name. Rank 0 knows, and so does any rank after a no. */
bool output_has_default_name(void);

/* Once the XML is written: removes the snapshots and their directory, unless they are to be kept.
 */
void output_clean_up(void);
void output_keep_snapshots(void);

/* For a node that did not write the XML, and may not share the directory of the one that did. */
void output_clean_up_own(void);

/* Leaves nothing of a job that was too short to keep. Safe in a signal handler. */
void output_discard(void);

#endif
