/* Tables over many jobs: their digests, filtered and summed by any keys. */
#ifndef MPIPROF_USAGE_H
#define MPIPROF_USAGE_H

#include "report/analysis/jobs/digest.h"
#include "report/analysis/query/figure.h"

/* The first keys are the BatchFacts. */
typedef enum {
    JOB_KEY_PROGRAM = BATCH_FACT_COUNT,
    JOB_KEY_JOB,
    JOB_KEY_DATE,
    JOB_KEY_NODE,
    JOB_KEY_COUNT
} JobKey;

const char *job_key_name(JobKey key);
const char *job_key_help(JobKey key);
JobKey job_key_named(const char *name); /* JOB_KEY_COUNT if there is none */

/* One run. Its labels outlast its digest, equal ones have equal addresses, and one that was not
 * recorded is empty. */
typedef struct {
    const Digest *digest;
    const char *labels[JOB_KEY_COUNT]; /* but for the node */
    const char **nodes;                /* beside the digest's; NULL for one that is filtered out */
} Job;

typedef struct {
    const char *labels[JOB_KEY_COUNT]; /* in the order of the table's keys */
    uint64_t jobs, partial;
    uint64_t known; /* a bit for each Amount that any of its jobs records */
    const char *last_job;
    unsigned __int128 wall_ns, amounts[AMOUNT_COUNT];
    /* The cores' time in those that record each part of it, from AMOUNT_HELD on. */
    unsigned __int128 bases[AMOUNT_LOST_IDLE - AMOUNT_HELD + 1];
} UsageRow;

/* Set the keys, and leave the rest zero. With no keys, one row holds the total. */
typedef struct {
    JobKey keys[JOB_KEY_COUNT];
    size_t key_count;
    VEC(UsageRow) rows;
    unsigned __int128 held_ns; /* of all rows */
    Index index;
} Usage;

void usage_add(Usage *usage, const Job *job);
void usage_free(Usage *usage);

/* key_count if the table does not have the key. */
size_t usage_key_position(const Usage *usage, JobKey key);

typedef struct UsageColumn UsageColumn;
struct UsageColumn {
    const char *name, *heading; /* the heading is for people, and may be NULL */
    Figure (*figure)(const UsageColumn *column, const Usage *usage, const UsageRow *row);
    Amount amount;
    Unit unit;
    const char *help;
};

extern const UsageColumn usage_columns[];                /* ends with one that has no name */
const UsageColumn *usage_column_named(const char *name); /* NULL if there is none */

static inline Figure usage_figure(const UsageColumn *column, const Usage *usage,
                                  const UsageRow *row) {
    return column->figure(column, usage, row);
}

/* Shown as "(absent)" to people. */
Figure label_figure(const char *label);

/* By `column`, largest first, or if that is NULL by the key number `first_key`. The keys break
 * ties. No job may be added afterwards. */
void usage_sort(Usage *usage, const UsageColumn *column, size_t first_key);

#endif
