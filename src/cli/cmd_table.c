/* mpiprof table: any view of a profile's calls or samples. */
#include "cli/cli.h"
#include "cli/table_hardware.h"
#include "report/analysis/blame/causes.h"
#include "report/analysis/summary.h"
#include "report/model/scan.h"
#include "report/model/waiting.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TEXT_ROWS = 40, SPARE_ROWS = 1 << 15 };

static const struct {
    const char *name, *default_key, *text_columns;
} subjects[] = {
    [OF_CALLS] = {"mpi", "function", "calls,time_s,percent,wait_s,bytes_sent,bytes_received"},
    [OF_SAMPLES] = {"compute", "routine",
                    "time_s,percent,total_s,samples,caused_wait_s,max_rank_s,max_rank"},
};

typedef struct {
    Key key;
    const char *pattern;
} Condition;

typedef struct {
    Format format;
    Subject subject;
    Key keys[QUERY_MAX_KEYS];
    size_t key_count;
    VEC(Condition) conditions;
    const Column *sort_column; /* NULL to sort by the key number `sort_key` */
    size_t sort_key;
    size_t top; /* 0 for all rows */
    ColumnList columns;
    Summary *summary; /* from a scan of its own, if waiting is to be charged to the rows */
    Query *query;
    Grid grid;
    size_t dropped_rows;
    bool streams;
} Request;

static Key parse_key(const Request *request, const char *name) {
    Key key = key_named(name);
    if (key == KEY_COUNT)
        cli_usage_error("'%s' is not a key", name);
    if (!(key_info[key].subject & request->subject))
        cli_usage_error("the key '%s' needs --of %s", name, subjects[key_info[key].subject].name);
    return key;
}

/* key_count if it is not among the request's keys. */
static size_t key_position(const Request *request, Key key) {
    size_t position = 0;
    while (position < request->key_count && request->keys[position] != key)
        position++;
    return position;
}

static void add_key(void *context, const char *name) {
    Request *request = context;
    Key key = parse_key(request, name);
    if (key_position(request, key) < request->key_count)
        return;
    if (request->key_count == QUERY_MAX_KEYS)
        cli_usage_error("--by takes at most %d keys", QUERY_MAX_KEYS);
    request->keys[request->key_count++] = key;
}

static void show_column(Request *request, const Column *column) {
    VEC_EACH (shown, request->columns)
        if (*shown == column)
            return;
    *VEC_ADD(request->columns) = column;
}

static void hide_column(Request *request, const Column *column) {
    size_t kept = 0;
    VEC_EACH (shown, request->columns)
        if (*shown != column)
            request->columns.items[kept++] = *shown;
    request->columns.count = kept;
}

static void add_column(void *context, const char *name) {
    Request *request = context;
    if (!strcmp(name, "all")) {
        ColumnList all = columns_of(request->subject);
        VEC_EACH (column, all)
            show_column(request, *column);
        free(all.items);
    } else if (column_named(request->subject, name))
        show_column(request, column_named(request->subject, name));
    else if (key_position(request, key_named(name)) == request->key_count)
        cli_usage_error("'%s' is not a column", name);
}

static void add_condition(Request *request, const char *text) {
    const char *pattern;
    Key key = parse_key(request, condition_key(text, &pattern).text);
    *VEC_ADD(request->conditions) = (Condition){key, pattern};
}

/* Ranks and sizes read best in their own order, unless only the top is wanted. */
static void choose_order(Request *request, const char *name, bool wants_top) {
    if (!name) {
        bool numeric = true;
        for (size_t i = 0; i < request->key_count; i++)
            numeric &= key_is_numeric(request->keys[i]);
        bool by_keys = !wants_top && (numeric || request->keys[0] == KEY_RANK);
        request->sort_column = by_keys ? NULL : column_named(request->subject, "time_s");
        return;
    }
    request->sort_column = column_named(request->subject, name);
    request->sort_key = key_position(request, key_named(name));
    if (!request->sort_column && request->sort_key == request->key_count)
        cli_usage_error("--sort takes a column or one of the keys in --by, not '%s'", name);
}

static void parse_request(Request *request, const Arguments *arguments) {
    request->format = option_format(arguments);
    const char *const choices[] = {subjects[OF_CALLS].name, subjects[OF_SAMPLES].name, "counters",
                                   "binding", NULL};
    request->subject = option_choice(arguments, "of", choices) ? OF_SAMPLES : OF_CALLS;
    bool text = request->format == FORMAT_TEXT;
    VEC_EACH (given, arguments->options)
        if (!strcmp(given->option->name, "by"))
            each_in_list(given->value, add_key, request);
        else if (!strcmp(given->option->name, "where"))
            add_condition(request, given->value);
    if (!request->key_count)
        add_key(request, subjects[request->subject].default_key);
    const char *chosen = option_text(arguments, "columns");
    each_in_list(chosen ? chosen
                 : text ? subjects[request->subject].text_columns
                        : "all",
                 add_column, request);
    choose_order(request, option_text(arguments, "sort"), option_count(arguments, "top", 0));
    if (!chosen && request->sort_column)
        show_column(request, request->sort_column);
    request->top = option_count(arguments, "top", text ? TEXT_ROWS : 0);
}

static void keep_top_rows(Request *request) {
    Query *query = request->query;
    sort_rows(query, request->sort_column, request->sort_key);
    if (request->top && query->rows.count > request->top) {
        request->dropped_rows += query->rows.count - request->top;
        query->rows.count = request->top;
    }
}

static bool can_stream(const Request *request) {
    return request->format != FORMAT_TEXT && !request->top && !request->sort_column &&
           request->keys[request->sort_key] == KEY_RANK;
}

static void add_to_query(Request *request, RankDetail *detail) {
    if (request->query->has_causes)
        charge_samples(request->summary, detail);
    query_add_rank(request->query, detail);
}

/* Rows by rank are final at once, so they need not pile up: those that miss the top can go, and a
 * table of all can be printed during a second scan. */
static void add_rank(void *context, RankDetail *detail) {
    Request *request = context;
    Query *query = request->query;
    add_to_query(request, detail);
    if (query->rows.count <= SPARE_ROWS || key_position(request, KEY_RANK) == request->key_count)
        return;
    if (request->top && query->rows.count / 2 > request->top) {
        keep_top_rows(request);
    } else if (can_stream(request)) {
        request->streams = true;
        query->rows.count = 0;
    }
}

/* Text shows a unit with each time, so a heading drops its "_s" unless it would then name another
 * column. The end of a site, a path or a region says the most. */
static void start_grid(Request *request) {
    const char *layout = "";
    Profile *profile = request->query->profile;
    for (const Key *key = request->keys; key < request->keys + request->key_count; key++)
        layout = profile_format(profile, "%s|%c%s", layout, *key == KEY_COMM ? '^' : '>',
                                key_info[*key].name);
    VEC_EACH (column, request->columns) {
        const char *name = (*column)->name;
        Brief bare = brief("%.*s", (int)strlen(name) - 2, name);
        bool goes_bare =
            request->format == FORMAT_TEXT && column_named(OF_BOTH, bare.text) == *column;
        layout = profile_format(profile, "%s|%s", layout, goes_bare ? bare.text : name);
    }
    struct winsize terminal = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal);
    request->grid = grid_start(stdout, request->format, layout + 1);
    request->grid.width = terminal.ws_col;
    request->grid.in_full = true;
}

static void print_rows(Request *request) {
    keep_top_rows(request);
    if (request->grid.width)
        progress_clear();
    VEC_EACH (row, request->query->rows) {
        grid_set_row(&request->grid, request->query, row);
        grid_end_row(&request->grid);
    }
}

/* The first scan has checked the input, and has summed the time for the shares. */
static void print_rank(void *context, RankDetail *detail) {
    Request *request = context;
    Query *query = request->query;
    uint64_t whole_ns = query->time_ns;
    query->rows.count = 0;
    add_to_query(request, detail);
    query->time_ns = whole_ns;
    print_rows(request);
}

static void print_table(Request *request) {
    Profile *profile = request->query->profile;
    start_grid(request);
    if (request->streams)
        cli_check(profile, profile_scan(profile, print_rank, request));
    else
        print_rows(request);
    grid_end(&request->grid);
    if (request->format == FORMAT_TEXT && request->dropped_rows)
        printf("... and %s more; --top 0 shows all rows\n",
               grouped_digits(request->dropped_rows).text);
}

static bool wants_column(const Request *request, const char *name) {
    const Column *wanted = column_named(request->subject, name);
    VEC_EACH (shown, request->columns)
        if (*shown == wanted)
            return true;
    return wanted && wanted == request->sort_column;
}

static int run(const Arguments *arguments) {
    const char *subject = option_text(arguments, "of") ?: "";
    if (!strcmp(subject, "counters"))
        return table_of_counters(arguments);
    if (!strcmp(subject, "binding"))
        return table_of_binding(arguments);
    Request request = {0};
    parse_request(&request, arguments);
    Profile *profile = cli_open(arguments->operands[0]);
    bool charges =
        wants_column(&request, "caused_wait_s") || wants_column(&request, "caused_error_s");
    profile->will_rescan = charges || can_stream(&request);
    request.query = query_new(profile, request.subject, request.keys, request.key_count);
    VEC_EACH (condition, request.conditions)
        if (!query_where(request.query, condition->key, condition->pattern))
            cli_warn("no %s matches '%s'", key_info[condition->key].name, condition->pattern);
    if (request.subject == OF_SAMPLES && !(profile->flags & IMAGE_SAMPLED))
        cli_warn("%s has no samples", profile->location);
    if (wants_column(&request, "total_s"))
        query_count_callees(request.query);
    if (!request.query->has_totals && request.format == FORMAT_TEXT &&
        !option_text(arguments, "columns"))
        hide_column(&request, column_named(request.subject, "total_s"));
    if (charges && profile->flags & IMAGE_SAMPLED)
        cli_check(profile, (request.summary = summary_of(profile)));
    request.query->has_causes = request.summary && request.summary->charges;
    cli_check(profile, profile_scan(profile, add_rank, &request));
    cli_warn_if_partial(profile);
    if (request.query->missed_folded)
        cli_warn("some calls that --where left out may belong here: their detail was folded past "
                 "MPIPROF_MEMORY or MPIPROF_PARTNERS");
    print_table(&request);
    if (request.format == FORMAT_TEXT && wants_column(&request, "wait_s") &&
        waiting_caveat(profile))
        puts(waiting_caveat(profile));
    free(request.conditions.items);
    free(request.columns.items);
    summary_free(request.summary);
    query_free(request.query);
    profile_free(profile);
    return EXIT_SUCCESS;
}

static void list_keys_and_columns(void) {
    for (Subject subject = OF_CALLS; subject <= OF_SAMPLES; subject++) {
        printf("\nKeys, with --of %s:\n", subjects[subject].name);
        for (Key key = 0; key < KEY_COUNT; key++)
            if (key_info[key].subject & subject)
                printf("  %-19s %s\n", key_info[key].name, key_info[key].help);
        printf("\nColumns, with --of %s:\n", subjects[subject].name);
        ColumnList all = columns_of(subject);
        VEC_EACH (column, all)
            printf("  %-19s %s\n", (*column)->name, (*column)->help);
        free(all.items);
    }
    list_hardware_keys_and_columns();
}

const Command command_table = {
    .name = "table",
    .usage = "FILE [--by KEY[,KEY]...] [OPTION]...",
    .summary = "sum calls, time and traffic by function, site, routine, rank and more",
    .options =
        (const Option[]){
            {"of", "mpi|compute|counters|binding",
             "what to sum: MPI calls by default; compute is sampled", 0},
            {"by", "KEY,...",
             "one row for each combination of these (default function, or routine)", 0},
            {"where", "KEY=VALUE", "count only such calls; VALUE may be a short form or a glob", 0},
            {"sort", "COLUMN|KEY", "largest first, or in the key's order", 0},
            {"top", "N", "only the first N rows; 0 for all (default 40 in text, else all)", 0},
            {"columns", "COLUMN,...", "the columns after the keys, or all", 0},
            FORMAT_OPTION,
            {0}},
    .more_help = list_keys_and_columns,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
