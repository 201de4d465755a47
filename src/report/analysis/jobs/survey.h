/* What many jobs add up to. It keeps sums and a few numbers for each job and node, not the digests.
 * The order in which jobs are added does not matter. */
#ifndef MPIPROF_SURVEY_H
#define MPIPROF_SURVEY_H

#include "base/text.h"
#include "report/analysis/jobs/outliers.h"
#include "report/analysis/jobs/recurring.h"
#include "report/analysis/jobs/slow_nodes.h"

typedef struct {
    JobKey key;
    const char *pattern; /* the label, or a shell glob for it */
    bool has_matched;
} JobCondition;

typedef struct {
    /* Set these first. A job must match each key that has patterns, and any one of that key's. */
    VEC(JobCondition) conditions;
    uint64_t since, before; /* limits on the start; 0 for none */
    VEC(Usage) tables;

    Usage total;
    uint64_t first_start, last_start;
    uint64_t lacking[AMOUNT_COUNT]; /* jobs that do not record it */
    uint64_t misnamed;              /* jobs that name another user than their owner */
    Index runs;                     /* fewer than the jobs if some are copies */
    Recurring recurring;
    SlowNodes slow_nodes;
    Outliers outliers;
    VEC(char *) unread; /* a line for each profile that could not be read; it frees them */
    Index labels;
} Survey;

/* Unless it is NULL, `owner` is believed before the user that the profile names. */
void survey_add(Survey *survey, const char *path, const char *owner, const Digest *digest);
void survey_finish(Survey *survey);
void survey_free(Survey *survey);

static inline uint64_t survey_jobs(const Survey *survey) {
    return survey->total.rows.count ? survey->total.rows.items[0].jobs : 0;
}

/* "2026-03-01" */
Brief utc_date(uint64_t unix_ns);

#endif
