/* Empty, hidden files in the directory of snapshots, by which a job's nodes tell each other things.
 * A mark that is seen is true. One that is not seen proves nothing: any operation here may fail, or
 * be answered from a stale cache. All of this is safe in a signal handler. */
#ifndef MPIPROF_MARKS_H
#define MPIPROF_MARKS_H

#include "record/job/node.h"

#define MARK_SUFFIX ".mark"
/* A snapshot failed, and the log was not to be told. `mpiprof jobs` looks for this one. */
#define UNSAVED_MARK "unsaved"

/* Fails, with EEXIST, if it is set already. */
bool mark_set(const char *name);
bool mark_is_set(const char *name);

/* Whether this is the job's first call with this flag of the node, and this mark. */
bool output_first_to(bool *flag, const char *mark);

/* A tally has one mark from each node, named by one of its ranks, with a number of ranks. A node
 * may post again with a larger number, and both are then visited. */
typedef void TallyVisitor(void *context, int32_t speaker, uint32_t ranks);
bool tally_post(const char *name, int32_t speaker, uint32_t ranks);
void tally_read(const char *name, TallyVisitor *visit, void *context);

/* Finds the last node to finish, with the same few operations on each. Nodes enlist in a hidden
 * directory, which only the last to leave can remove. */
typedef enum { OTHERS_REMAIN, WAS_LAST, CANNOT_TELL } Leaving;
void marks_enlist(void);
Leaving marks_leave(void);

/* Removes the snapshots and marks in a directory: those of this job, or those of all others. */
void remove_job_files(const char *directory, bool own);

#endif
