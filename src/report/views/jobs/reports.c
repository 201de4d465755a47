#include "report/views/jobs/reports.h"

#include "report/views/banner/page.h"

#include <stdlib.h>

enum { BRIEF_CLAIMS = 10 };

static Grid start_grid(const SurveyReport *report, const char *layout) {
    Grid grid = grid_start(report->out, report->format, layout);
    grid.width = report->width;
    grid.in_full = true;
    return grid;
}

static void print_table(const SurveyReport *report) {
    const Usage *table = report->survey->tables.items;
    char *layout = usage_layout(table, &report->columns, report->format == FORMAT_TEXT);
    Grid grid = start_grid(report, layout);
    size_t more = fill_usage(&grid, table, &report->columns, report->top);
    grid_end(&grid);
    if (more && report->format == FORMAT_TEXT)
        fprintf(report->out, "... and %s more; --top 0 shows all rows\n",
                grouped_digits(more).text);
    free(layout);
}

/* With a title, a list that has no rows is left out. */
static void print_claims(const SurveyReport *report, const ClaimList *list, size_t top,
                         const char *title) {
    Grid grid =
        start_grid(report, report->format == FORMAT_TEXT ? list->text_layout : list->layout);
    size_t more = list->fill(&grid, report->survey, top);
    if (title && grid.cells.count == grid.columns.count)
        grid.json.out = NULL;
    else if (title)
        fprintf(report->out, "\n%s\n", title);
    grid_end(&grid);
    if (more && report->format == FORMAT_TEXT)
        fprintf(report->out, "... and %s more; --of %s --top 0 shows all rows\n",
                grouped_digits(more).text, list->name);
}

static Brief share_of(const Survey *survey, const char *column) {
    Figure figure =
        usage_figure(usage_column_named(column), &survey->total, survey->total.rows.items);
    return figure.type == FIGURE_ABSENT ? brief("n/a") : brief("%.1f%%", figure.real);
}

static void print_total(const Survey *survey, FILE *out) {
    Brief first = utc_date(survey->first_start), last = utc_date(survey->last_start);
    Brief days = !survey->first_start            ? brief("%s", "")
                 : strcmp(first.text, last.text) ? brief(" from %s to %s", first.text, last.text)
                                                 : brief(" on %s", first.text);
    page_paragraph(out, "Jobs      ", "%s%s, which held %s core-hours at an efficiency of %s",
                   grouped_digits(survey_jobs(survey)).text, days.text,
                   human_hours(as_hours((double)survey->total.held_ns).real).text,
                   share_of(survey, "efficiency_percent").text);
    page_paragraph(out, "Lost      ",
                   "an estimated %s to waiting, %s to I/O and %s to idle threads",
                   share_of(survey, "wait_percent").text, share_of(survey, "io_percent").text,
                   share_of(survey, "idle_percent").text);
    Caveats caveats = survey_caveats(survey);
    VEC_EACH (caveat, caveats) {
        page_paragraph(out, caveat == caveats.items ? "Note      " : "          ", "%s", *caveat);
        free(*caveat);
    }
    free(caveats.items);
    fputc('\n', out);
}

static void print_json(const SurveyReport *report) {
    Json json = {.out = report->out};
    json_open(&json, NULL, '{');
    put_survey(&json, report->survey);
    put_usage(&json, "rows", report->survey->tables.items, &report->columns, report->top);
    json_break(&json);
    json_close(&json, '}');
    fputc('\n', report->out);
}

void survey_print(const SurveyReport *report) {
    if (report->format == FORMAT_JSON) {
        print_json(report);
        return;
    }
    if (survey_jobs(report->survey))
        print_total(report->survey, report->out);
    print_table(report);
    for (const ClaimList *list = claim_lists; list < claim_lists + CLAIM_LIST_COUNT; list++)
        print_claims(report, list, BRIEF_CLAIMS, list->title);
}

void survey_print_part(const SurveyReport *report, const ClaimList *list) {
    if (list)
        print_claims(report, list, report->top, NULL);
    else
        print_table(report);
}
