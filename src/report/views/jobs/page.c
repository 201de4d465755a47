/* The data that html/page/jobs.js reads. */
#include "report/views/html/embedding.h"
#include "report/views/jobs/reports.h"

#include <stdlib.h>
#include <string.h>

EMBED_PAGE(jobs_page, JOBS_PAGE);

static const Usage page_tables[] = {
    {.keys = {JOB_KEY_PROGRAM}, .key_count = 1},
    {.keys = {(JobKey)BATCH_USER}, .key_count = 1},
    {.keys = {(JobKey)BATCH_ACCOUNT}, .key_count = 1},
    {.keys = {(JobKey)BATCH_PARTITION}, .key_count = 1},
    {.keys = {JOB_KEY_NODE}, .key_count = 1},
    {.keys = {JOB_KEY_DATE}, .key_count = 1},
    {.keys = {JOB_KEY_JOB, JOB_KEY_PROGRAM, (JobKey)BATCH_USER, (JobKey)BATCH_ACCOUNT,
              (JobKey)BATCH_PARTITION, JOB_KEY_DATE},
     .key_count = 6}};

/* The table that was asked for comes last, unless it is one of them. */
void survey_plan_page(Survey *survey) {
    Usage asked = survey->tables.items[0];
    survey->tables.count = 0;
    for (const Usage *table = page_tables; table < page_tables + LENGTH(page_tables); table++) {
        *VEC_ADD(survey->tables) = *table;
        if (asked.key_count == 1 && asked.keys[0] == table->keys[0])
            asked.key_count = 0;
    }
    if (asked.key_count)
        *VEC_ADD(survey->tables) = asked;
}

void survey_write_page(const Survey *survey, FILE *out) {
    static const char *const names[] = {"jobs",
                                        "core_hours",
                                        "efficiency_percent",
                                        "wait_core_hours",
                                        "io_core_hours",
                                        "idle_core_hours",
                                        "percent",
                                        "partial"};
    UsageColumns columns = {0};
    for (size_t i = 0; i < LENGTH(names); i++)
        *VEC_ADD(columns) = usage_column_named(names[i]);
    Json json = start_page(jobs_page, out);
    put_survey(&json, survey);
    json_open(&json, "tables", '[');
    VEC_EACH (table, survey->tables)
        put_usage(&json, NULL, table, &columns, 0);
    json_close(&json, ']');
    end_page(jobs_page, &json);
    free(columns.items);
}
