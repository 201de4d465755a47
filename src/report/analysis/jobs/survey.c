#include "report/analysis/jobs/survey.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

Brief utc_date(uint64_t unix_ns) { return brief("%.10s", utc_time(unix_ns, true).text); }

static const char *keep(Survey *survey, const char *label) {
    return index_key(&survey->labels, index_add(&survey->labels, label, strlen(label)));
}

static bool fits(const char *pattern, const char *label) {
    return !strcmp(pattern, *label ? label : "(absent)") || !fnmatch(pattern, label, 0);
}

/* A run also goes by its file's name and its job's id. */
static bool matches(const JobCondition *condition, const Job *job, const char *label) {
    return fits(condition->pattern, label) ||
           (condition->key == JOB_KEY_JOB && (fits(condition->pattern, basename(label)) ||
                                              fits(condition->pattern, job->labels[BATCH_JOB_ID])));
}

static bool is_wanted(Survey *survey, const Job *job, JobKey key, const char *label) {
    bool is_asked = false, is_met = false;
    VEC_EACH (condition, survey->conditions) {
        bool met = condition->key == key && matches(condition, job, label);
        condition->has_matched |= met;
        is_asked |= condition->key == key;
        is_met |= met;
    }
    return is_met || !is_asked;
}

static bool passes_filters(Survey *survey, Job *job) {
    const Digest *digest = job->digest;
    bool has_node = false, passes = digest->started_at >= survey->since &&
                                    (!survey->before || digest->started_at < survey->before);
    for (JobKey key = 0; key < JOB_KEY_NODE; key++)
        passes &= is_wanted(survey, job, key, job->labels[key]);
    for (size_t i = 0; i < digest->nodes.count; i++) {
        const NodeShare *node = &digest->nodes.items[i];
        if (!node->amounts[AMOUNT_RANKS] || !is_wanted(survey, job, JOB_KEY_NODE, node->name))
            continue;
        job->nodes[i] = keep(survey, node->name);
        has_node = true;
    }
    return passes && has_node;
}

static void add_job(Survey *survey, const Job *job) {
    const Digest *digest = job->digest;
    if (digest->started_at && (!survey->first_start || digest->started_at < survey->first_start))
        survey->first_start = digest->started_at;
    if (digest->started_at > survey->last_start)
        survey->last_start = digest->started_at;
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++)
        survey->lacking[amount] += !digest_knows(digest, amount);
    const char *named = digest->facts[BATCH_USER];
    survey->misnamed += *named && strcmp(named, job->labels[BATCH_USER]) != 0;
    uint64_t run[] = {digest->nodes.items[0].mark, digest->wall_ns, digest->run_ns, digest->calls};
    index_add(&survey->runs, run, sizeof run);
    usage_add(&survey->total, job);
    VEC_EACH (table, survey->tables)
        usage_add(table, job);
    recurring_add(&survey->recurring, job);
    slow_nodes_add(&survey->slow_nodes, job);
    outliers_add(&survey->outliers, job);
}

void survey_add(Survey *survey, const char *path, const char *owner, const Digest *digest) {
    Job job = {digest, .nodes = allocate(digest->nodes.count, sizeof *job.nodes)};
    for (BatchFact fact = 0; fact < BATCH_FACT_COUNT; fact++)
        job.labels[fact] = keep(survey, digest->facts[fact]);
    if (owner)
        job.labels[BATCH_USER] = keep(survey, owner);
    job.labels[JOB_KEY_PROGRAM] = keep(survey, digest->program);
    job.labels[JOB_KEY_JOB] = keep(survey, path);
    job.labels[JOB_KEY_DATE] =
        keep(survey, digest->started_at ? utc_date(digest->started_at).text : "");
    if (passes_filters(survey, &job))
        add_job(survey, &job);
    free(job.nodes);
}

static int by_text(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* A node that is filtered out may have run other jobs too, which were not counted. */
static void keep_wanted_nodes(Survey *survey) {
    size_t kept = 0;
    VEC_EACH (node, survey->slow_nodes.rows)
        if (is_wanted(survey, NULL, JOB_KEY_NODE, node->name))
            survey->slow_nodes.rows.items[kept++] = *node;
    survey->slow_nodes.rows.count = kept;
}

void survey_finish(Survey *survey) {
    recurring_finish(&survey->recurring);
    slow_nodes_finish(&survey->slow_nodes);
    keep_wanted_nodes(survey);
    outliers_finish(&survey->outliers);
    if (survey->unread.count)
        qsort(survey->unread.items, survey->unread.count, sizeof(char *), by_text);
}

void survey_free(Survey *survey) {
    free(survey->conditions.items);
    VEC_EACH (table, survey->tables)
        usage_free(table);
    free(survey->tables.items);
    usage_free(&survey->total);
    recurring_free(&survey->recurring);
    slow_nodes_free(&survey->slow_nodes);
    outliers_free(&survey->outliers);
    VEC_EACH (line, survey->unread)
        free(*line);
    free(survey->unread.items);
    index_free(&survey->runs);
    index_free(&survey->labels);
}
