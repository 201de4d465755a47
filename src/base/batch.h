/* Whose job it is, and what its scheduler calls it. A profile keeps these among its settings. */
#ifndef MPIPROF_BATCH_H
#define MPIPROF_BATCH_H

#include "base/base.h"

typedef enum {
    BATCH_USER,
    BATCH_ACCOUNT,
    BATCH_PARTITION,
    BATCH_JOB_ID,
    BATCH_JOB_NAME,
    BATCH_FACT_COUNT
} BatchFact;

/* As tables and JSON name them. */
extern const char *const batch_fact_names[BATCH_FACT_COUNT];

/* These look among entries of the form NAME=VALUE, and give NULL for none or an empty one. */
const char *batch_fact(const char *const *entries, size_t count, BatchFact fact);
const char *entry_value(const char *const *entries, size_t count, const char *name);
const char *own_job_id(void);

/* Whether the variable of that name tells one of the facts. */
bool is_batch_variable(const char *name);

/* The effective user's name, or else number. $USER may be another's, so outside Slurm the first
 * call asks the name service: keep it to one rank of a job, or at most one of each node. */
const char *own_user_name(void);

#endif
