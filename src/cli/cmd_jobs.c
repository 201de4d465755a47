/* mpiprof jobs: one view over many profiles. */
#include "cli/cli.h"
#include "cli/survey_reader.h"
#include "report/formats/open.h"
#include "report/views/jobs/reports.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_ROWS = 40, FORMAT_HTML = FORMAT_JSON + 1, SECONDS_A_DAY = 24 * 60 * 60 };

#define TEXT_COLUMNS "jobs,core_hours,percent,efficiency,wait,io,idle"

typedef struct {
    Survey survey;
    SurveyReport report;
    const UsageColumn *sort_column; /* NULL to sort by the key number `sort_key` */
    size_t sort_key;
    bool is_page, is_one_part;
    const ClaimList *list; /* that part, or NULL for the table */
} Request;

static Usage *table_of(const Request *request) { return request->survey.tables.items; }

static JobKey parse_key(const char *name) {
    JobKey key = job_key_named(name);
    if (key == JOB_KEY_COUNT)
        cli_usage_error("'%s' is not a key", name);
    return key;
}

static bool is_among_keys(const Request *request, JobKey key) {
    return usage_key_position(table_of(request), key) < table_of(request)->key_count;
}

static void add_key(void *request, const char *name) {
    Usage *table = table_of(request);
    if (!is_among_keys(request, parse_key(name)))
        table->keys[table->key_count++] = parse_key(name);
}

static void show_column(Request *request, const UsageColumn *column) {
    VEC_EACH (shown, request->report.columns)
        if (*shown == column)
            return;
    *VEC_ADD(request->report.columns) = column;
}

static void add_column(void *request, const char *name) {
    if (!strcmp(name, "all"))
        for (const UsageColumn *column = usage_columns; column->name; column++)
            show_column(request, column);
    else if (usage_column_named(name))
        show_column(request, usage_column_named(name));
    else if (!is_among_keys(request, job_key_named(name)))
        cli_usage_error("'%s' is not a column", name);
}

/* The start of that day, or with `is_end` its end; or a moment, which is the same either way. */
static uint64_t option_moment(const Arguments *arguments, const char *name, bool is_end) {
    static const char *const forms[] = {"%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"};
    const char *text = option_text(arguments, name);
    for (size_t i = 0; text && i < LENGTH(forms); i++) {
        struct tm parts = {0};
        const char *end = strptime(text, forms[i], &parts);
        int day = parts.tm_mday;
        time_t seconds = end && !*end ? timegm(&parts) : -1;
        if (seconds >= 0 && parts.tm_mday == day && seconds < (time_t)(INT64_MAX / NS_PER_SECOND))
            return (uint64_t)(seconds + (is_end && !i ? SECONDS_A_DAY : 0)) * NS_PER_SECOND;
    }
    if (text)
        cli_usage_error("--%s takes a date such as 2026-03-01 or 2026-03-01T14:05, not '%s'", name,
                        text);
    return 0;
}

static void parse_selection(Request *request, const Arguments *arguments) {
    Survey *survey = &request->survey;
    VEC_GROW(survey->tables, 1);
    VEC_EACH (given, arguments->options) {
        if (!strcmp(given->option->name, "by"))
            each_in_list(given->value, add_key, request);
        if (strcmp(given->option->name, "where") != 0)
            continue;
        const char *pattern;
        JobKey key = parse_key(condition_key(given->value, &pattern).text);
        *VEC_ADD(survey->conditions) = (JobCondition){key, pattern, false};
    }
    if (!table_of(request)->key_count)
        add_key(request, "program");
    survey->since = option_moment(arguments, "since", false);
    survey->before = option_moment(arguments, "until", true);
}

/* Days read best in their own order, unless only the top is wanted. */
static void parse_order(Request *request, const Arguments *arguments) {
    bool by_day = table_of(request)->keys[0] == JOB_KEY_DATE && !option_count(arguments, "top", 0);
    const char *name = option_text(arguments, "sort") ?: by_day ? "date" : "core_hours";
    request->sort_column = usage_column_named(name);
    request->sort_key = usage_key_position(table_of(request), job_key_named(name));
    if (!request->sort_column && !is_among_keys(request, job_key_named(name)))
        cli_usage_error("--sort takes a column or one of the keys in --by, not '%s'", name);
}

static void parse_form(Request *request, const Arguments *arguments) {
    const char *path = option_text(arguments, "output"),
               *chosen = option_text(arguments, "columns");
    int format =
        option_choice(arguments, "format", (const char *[]){"text", "csv", "json", "html", NULL});
    int part = option_choice(arguments, "of",
                             (const char *[]){"usage", claim_lists[0].name, claim_lists[1].name,
                                              claim_lists[2].name, NULL});
    request->is_page = format == FORMAT_HTML ||
                       (!option_text(arguments, "format") && path && !fnmatch("*.html", path, 0));
    request->is_one_part = option_text(arguments, "of") || format == FORMAT_CSV;
    request->list = part ? &claim_lists[part - 1] : NULL;
    request->report.format = request->is_page ? FORMAT_JSON : (Format)format;
    request->report.top = option_count(arguments, "top", format == FORMAT_TEXT ? TEXT_ROWS : 0);
    each_in_list(chosen ?: format == FORMAT_TEXT ? TEXT_COLUMNS : "all", add_column, request);
    if (!chosen && request->sort_column)
        show_column(request, request->sort_column);
}

static void read_profiles(Survey *survey, const Arguments *arguments) {
    ProfileSearch search = {0};
    for (char **name = arguments->operands; *name; name++) {
        char *existing = existing_xml(*name);
        if (!search_for_profiles(&search, existing ? existing : *name))
            cli_fail("%s: %s", *name, strerror(errno));
        free(existing);
    }
    size_t read = survey_read(survey, &search);
    profile_search_free(&search);
    survey_finish(survey);
    progress_clear();
    VEC_EACH (line, survey->unread)
        cli_warn("%s", *line);
    if (!read)
        cli_fail("found no profile%s", survey->unread.count ? " that can be read" : "");
    bool all_matched = true;
    VEC_EACH (condition, survey->conditions) {
        if (!condition->has_matched)
            cli_warn("no %s matches '%s'", job_key_name(condition->key), condition->pattern);
        all_matched &= condition->has_matched;
    }
    if (all_matched && !survey_jobs(survey))
        cli_warn("none of the %s profiles is of such a job", grouped_digits(read).text);
}

static void print_survey(Request *request) {
    SurveyReport *report = &request->report;
    struct winsize terminal = {0};
    if (report->out == stdout)
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal);
    report->width = terminal.ws_col;
    report->survey = &request->survey;
    VEC_EACH (table, request->survey.tables)
        usage_sort(table, request->sort_column, request->is_page ? 0 : request->sort_key);
    if (request->is_page)
        survey_write_page(&request->survey, report->out);
    else if (request->is_one_part)
        survey_print_part(report, request->list);
    else
        survey_print(report);
}

static int run(const Arguments *arguments) {
    Request request = {0};
    parse_selection(&request, arguments);
    parse_order(&request, arguments);
    parse_form(&request, arguments);
    if (request.is_page)
        survey_plan_page(&request.survey);
    request.report.out = cli_start_private_output(option_text(arguments, "output"));
    read_profiles(&request.survey, arguments);
    print_survey(&request);
    cli_finish_output();
    free(request.report.columns.items);
    survey_free(&request.survey);
    return EXIT_SUCCESS;
}

static void list_keys_and_columns(void) {
    puts("\nKeys:");
    for (JobKey key = 0; key < JOB_KEY_COUNT; key++)
        printf("  %-19s %s\n", job_key_name(key), job_key_help(key));
    puts("\nColumns:");
    for (const UsageColumn *column = usage_columns; column->name; column++)
        printf("  %-19s %s\n", column->name, column->help);
}

const Command command_jobs = {
    .name = "jobs",
    .usage = "DIRECTORY... [--by KEY[,KEY]...] [OPTION]...",
    .summary = "sum core-hours and losses over many profiles, and find what recurs",
    .details =
        "It reads every *.xml, *.xml.gz and *.partial in the directories and below them, and\n"
        "any file that is named. One that cannot be read gets a line, and is left out.\n",
    .options =
        (const Option[]){
            {"by", "KEY,...", "one row for each combination of these (default program)", 0},
            {"where", "KEY=VALUE", "count only such jobs; VALUE may be a glob", 0},
            {"since", "DATE", "only jobs that started on that day, in UTC, or later", 0},
            {"until", "DATE", "only jobs that started on that day or earlier", 0},
            {"sort", "COLUMN|KEY", "largest first, or in the key's order (default core_hours)", 0},
            {"top", "N", "only the first N rows; 0 for all (default 40 in text, else all)", 0},
            {"columns", "COLUMN,...", "the columns after the keys, or all", 0},
            {"of", "usage|findings|slow_nodes|outliers", "only that table; csv has usage", 0},
            {"format", "text|csv|json|html", "html is one page that works offline (default text)",
             0},
            {"output", "FILE", "write to FILE; a name that ends in .html gives the page", 'o'},
            {0}},
    .more_help = list_keys_and_columns,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = run,
};
