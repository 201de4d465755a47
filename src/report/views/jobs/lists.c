#include "report/views/jobs/lists.h"

#include "report/analysis/findings/kinds.h"

#include <stdlib.h>
#include <string.h>

static void extend(char **layout, const char *mark, const char *name) {
    char *longer = format_text("%s%s%s%s", *layout ? *layout : "", *layout ? "|" : "", mark, name);
    free(*layout);
    *layout = longer;
}

char *usage_layout(const Usage *usage, const UsageColumns *columns, bool for_people) {
    char *layout = NULL;
    for (const JobKey *key = usage->keys; key < usage->keys + usage->key_count; key++)
        extend(&layout, *key == JOB_KEY_JOB ? ">" : "<", job_key_name(*key));
    VEC_EACH (column, *columns)
        extend(&layout, "",
               for_people && (*column)->heading ? (*column)->heading : (*column)->name);
    return layout;
}

static size_t shown_of(size_t count, size_t top) { return top && top < count ? top : count; }

size_t fill_usage(Grid *grid, const Usage *usage, const UsageColumns *columns, size_t top) {
    size_t shown = shown_of(usage->rows.count, top);
    for (size_t i = 0; i < shown; i++) {
        const UsageRow *row = &usage->rows.items[i];
        for (size_t position = 0; position < usage->key_count; position++)
            GRID_PUT(grid, label_figure(row->labels[position]));
        VEC_EACH (column, *columns)
            GRID_PUT(grid, usage_figure(*column, usage, row));
    }
    return usage->rows.count - shown;
}

static size_t fill_findings(Grid *grid, const Survey *survey, size_t top) {
    size_t shown = shown_of(survey->recurring.rows.count, top);
    for (size_t i = 0; i < shown; i++) {
        const RecurringFinding *row = &survey->recurring.rows.items[i];
        grid_set(grid, "program", label_figure(row->program));
        grid_set(grid, "kind", as_text(finding_kinds[row->kind].key));
        grid_set(grid, "finding", as_text(finding_kinds[row->kind].name));
        grid_set(grid, "routine", known_if(*row->routine, as_text(row->routine)));
        grid_set(grid, "jobs", as_count(row->jobs));
        grid_set(grid, "of_jobs", as_count(row->of_jobs));
        grid_set(grid, "gain_core_hours", known_if(row->gain_ns, as_hours((double)row->gain_ns)));
        grid_set(grid, "gain_is_upper_bound", as_flag(finding_kinds[row->kind].is_bound));
        grid_set(grid, "example", as_text(row->example));
        grid_end_row(grid);
    }
    return survey->recurring.rows.count - shown;
}

static size_t fill_slow_nodes(Grid *grid, const Survey *survey, size_t top) {
    size_t shown = shown_of(survey->slow_nodes.rows.count, top);
    for (size_t i = 0; i < shown; i++) {
        const SlowNode *row = &survey->slow_nodes.rows.items[i];
        GRID_PUT(grid, as_text(row->name), as_real(UNIT_RATIO, row->slowdown), as_count(row->jobs),
                 as_count(row->of_jobs), as_count(row->programs), as_text(row->example));
    }
    return survey->slow_nodes.rows.count - shown;
}

static char *describe_outlier(const Outlier *row) {
    const double *own = row->run->measures, *usual = row->usual;
    Brief how = row->is_long
                    ? brief("ran %s against %s", human_time(own[MEASURE_RUN_NS]).text,
                            human_time(usual[MEASURE_RUN_NS]).text)
                    : brief("efficiency %.0f%% against %.0f%%", 100 * (1 - own[MEASURE_LOSS]),
                            100 * (1 - usual[MEASURE_LOSS]));
    return format_text("%s%s%s%s", how.text, row->cause ? ", mostly " : "",
                       row->cause ? row->cause : "",
                       row->has_other_command ? "; other arguments" : "");
}

static size_t fill_outliers(Grid *grid, const Survey *survey, size_t top) {
    size_t shown = shown_of(survey->outliers.rows.count, top);
    for (size_t i = 0; i < shown; i++) {
        const Outlier *row = &survey->outliers.rows.items[i];
        const double *own = row->run->measures;
        char *text = describe_outlier(row);
        grid_set(grid, "job", as_text(row->run->name));
        grid_set(grid, "program", label_figure(row->run->program));
        grid_set(grid, "ranks", as_count(row->run->ranks));
        grid_set(grid, "peers", as_count(row->peers));
        grid_set(grid, "run_s", as_time(own[MEASURE_RUN_NS]));
        grid_set(grid, "usual_run_s", as_time(row->usual[MEASURE_RUN_NS]));
        grid_set(grid, "efficiency_percent", as_real(UNIT_PERCENT, 100 * (1 - own[MEASURE_LOSS])));
        grid_set(grid, "usual_efficiency_percent",
                 as_real(UNIT_PERCENT, 100 * (1 - row->usual[MEASURE_LOSS])));
        grid_set(grid, "excess_core_hours", as_hours(row->excess_ns));
        grid_set(grid, "text", as_text(text));
        grid_end_row(grid);
        free(text);
    }
    return survey->outliers.rows.count - shown;
}

const ClaimList claim_lists[] = {
    {"findings", "Findings that recur",
     "program|kind|finding|routine|jobs|of_jobs|gain_core_hours|gain_is_upper_bound|example",
     "<program|<finding|>routine|jobs|of=of_jobs|core-hours to gain=gain_core_hours",
     fill_findings},
    {"slow_nodes", "Nodes that are slow across unrelated jobs",
     "node|slowdown|jobs|of_jobs|programs|example", "<node|slowdown|jobs|of|programs|>slowest in",
     fill_slow_nodes},
    {"outliers", "Runs that stand out from the others of their program and size",
     "job|program|ranks|peers|run_s|usual_run_s|efficiency_percent|usual_efficiency_percent|"
     "excess_core_hours|text",
     ">job|others=peers|<how=text", fill_outliers},
};

static void add_caveat(Caveats *caveats, uint64_t count, const char *one, const char *several,
                       const char *rest) {
    if (count)
        *VEC_ADD(*caveats) =
            format_text("%s %s%s", grouped_digits(count).text, count == 1 ? one : several, rest);
}

Caveats survey_caveats(const Survey *survey) {
    Caveats caveats = {0};
    add_caveat(&caveats, survey->total.rows.count ? survey->total.rows.items[0].partial : 0,
               "profile is partial, and counts", "profiles are partial, and count",
               " for what was recorded.");
    add_caveat(&caveats, survey->lacking[AMOUNT_LOST_WAITING], "does", "do",
               " not record waiting, so that sum is of the others.");
    add_caveat(&caveats, survey->lacking[AMOUNT_LOST_IO], "has", "have",
               " no samples, so the sums of I/O and idle threads are of the others.");
    add_caveat(&caveats, survey_jobs(survey) - index_count(&survey->runs),
               "profile is a copy of another, and counts",
               "profiles are copies of others, and count", " again.");
    add_caveat(&caveats, survey->misnamed, "profile in a spool names", "profiles in a spool name",
               " another user than the file's owner, to whom the hours go.");
    add_caveat(&caveats, survey->unread.count, "file or directory was", "files or directories were",
               " not read.");
    return caveats;
}

UsageColumns all_usage_columns(void) {
    UsageColumns columns = {0};
    for (const UsageColumn *column = usage_columns; column->name; column++)
        *VEC_ADD(columns) = column;
    return columns;
}

static Grid start_member(Json *json, const char *key, const char *layout) {
    json_break(json);
    Grid grid = grid_within(json, key, layout);
    json->needs_line = false;
    return grid;
}

void put_usage(Json *json, const char *key, const Usage *usage, const UsageColumns *columns,
               size_t top) {
    char *layout = usage_layout(usage, columns, false);
    Grid grid = start_member(json, key, layout);
    fill_usage(&grid, usage, columns, top);
    grid_end(&grid);
    free(layout);
}

static void put_total(Json *json, const Survey *survey) {
    json_open(json, "total", '{');
    json_put(json, "first_date",
             known_if(survey->first_start, as_text(utc_date(survey->first_start).text)));
    json_put(json, "last_date",
             known_if(survey->last_start, as_text(utc_date(survey->last_start).text)));
    const UsageRow *row = survey->total.rows.count ? survey->total.rows.items : &(UsageRow){0};
    for (const UsageColumn *column = usage_columns; column->name; column++)
        json_put(json, column->name, usage_figure(column, &survey->total, row));
    json_close(json, '}');
}

void put_survey(Json *json, const Survey *survey) {
    json_break(json);
    put_total(json, survey);
    Caveats caveats = survey_caveats(survey);
    json_break(json);
    json_texts(json, "notes", (const char *const *)caveats.items, caveats.count);
    json_break(json);
    json_texts(json, "unread", (const char *const *)survey->unread.items, survey->unread.count);
    VEC_EACH (caveat, caveats)
        free(*caveat);
    free(caveats.items);
    for (const ClaimList *list = claim_lists; list < claim_lists + CLAIM_LIST_COUNT; list++) {
        Grid grid = start_member(json, list->name, list->layout);
        list->fill(&grid, survey, 0);
        grid_end(&grid);
    }
}
