#include "cli/table_output.h"

#include "base/text.h"
#include "report/analysis/query/keys.h"
#include "report/model/scan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { GAP = 2, NARROWEST_KEY = 24 };

static const char *key_heading(const Query *query, size_t position) {
    return key_info[query->keys[position]].name;
}

/* Text shows a unit with each time, so a heading drops its "_s" unless it would then name another
 * column. */
static Brief text_heading(const Column *column) {
    Brief heading = brief("%.*s", (int)strlen(column->name) - 2, column->name);
    return column_named(column->subject, heading.text) == column ? heading
                                                                 : brief("%s", column->name);
}

static Brief human_figure(const Column *column, const Query *query, const Row *row) {
    Figure figure = column_figure(column, query, row);
    if (figure.type == FIGURE_ABSENT)
        return brief("-");
    switch (column->unit) {
    case UNIT_COUNT:
        return grouped_digits(figure.whole);
    case UNIT_RANK:
        return brief("%" PRIu64, figure.whole);
    case UNIT_NS:
        return human_time(figure.real);
    case UNIT_BYTES:
        return human_bytes(figure.real);
    case UNIT_BYTES_PER_S:
        return human_rate(figure.real, 1e9);
    default:
        return human_percent(figure.real, 100);
    }
}

static void widen(size_t *width, const char *text) {
    size_t needed = text_width(text);
    if (needed > *width)
        *width = needed;
}

/* 0 if the output is not a terminal. */
static size_t terminal_width(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

/* Takes from the widest key until the table fits. */
static void narrow_keys(const Table *table, size_t *widths) {
    size_t keys = table->query->key_count, total = 0;
    for (size_t i = 0; i < keys + table->columns.count; i++)
        total += widths[i] + (i ? GAP : 0);
    for (size_t room = terminal_width(); room && total > room; total--) {
        size_t *widest = widths;
        for (size_t i = 1; i < keys; i++)
            if (widths[i] > *widest)
                widest = &widths[i];
        if (*widest <= NARROWEST_KEY)
            return;
        --*widest;
    }
}

/* Keys first, and then columns. */
static size_t *measure(const Table *table) {
    const Query *query = table->query;
    size_t *widths = allocate(query->key_count + table->columns.count, sizeof *widths);
    size_t *width = widths;
    for (size_t i = 0; i < query->key_count; i++, width++) {
        widen(width, key_heading(query, i));
        VEC_EACH (row, table->query->rows)
            widen(width, query_label(query, row, i));
    }
    VEC_EACH (column, table->columns) {
        widen(width, text_heading(*column).text);
        VEC_EACH (row, table->query->rows)
            widen(width, human_figure(*column, query, row).text);
        width++;
    }
    narrow_keys(table, widths);
    return widths;
}

/* With no row, the headings. */
static void put_text_line(const Table *table, const size_t *widths, const Row *row) {
    const Query *query = table->query;
    for (size_t i = 0; i < query->key_count; i++) {
        printf("%*s", i ? GAP : 0, "");
        /* The end of a site, a path or a region says the most. */
        put_column(stdout, row ? query_label(query, row, i) : key_heading(query, i), *widths++,
                   query->keys[i] == KEY_COMM ? KEEP_BOTH : KEEP_END);
    }
    VEC_EACH (column, table->columns)
        printf("%*s", (int)*widths++ + GAP,
               (row ? human_figure(*column, query, row) : text_heading(*column)).text);
    putchar('\n');
}

static void print_text(const Table *table) {
    size_t *widths = measure(table);
    put_text_line(table, widths, NULL);
    VEC_EACH (row, table->query->rows)
        put_text_line(table, widths, row);
    free(widths);
}

static Brief exact_figure(const Column *column, Figure figure) {
    if (figure.type == FIGURE_WHOLE)
        return column->unit == UNIT_NS ? exact_seconds(figure.whole)
                                       : brief("%" PRIu64, figure.whole);
    return column->unit == UNIT_NS ? brief("%.9f", figure.real / 1e9) : brief("%.3f", figure.real);
}

static void key_field(Records *records, const Query *query, const Row *row, size_t position) {
    Key key = query->keys[position];
    const char *name = key_heading(query, position);
    if (!row || row->values[position] == VALUE_ABSENT)
        field_literal(records, name, NULL);
    else if ((key == KEY_RANK || key == KEY_PARTNER || key == KEY_THREAD) &&
             (int32_t)row->values[position] >= 0)
        field_literal(records, name, query_label(query, row, position));
    else
        field_text(records, name, query_label(query, row, position));
}

static void row_fields(Records *records, void *context, size_t index) {
    const Table *table = context;
    const Query *query = table->query;
    const Row *row = index == HEADINGS ? NULL : &query->rows.items[index];
    for (size_t i = 0; i < query->key_count; i++)
        key_field(records, query, row, i);
    VEC_EACH (column, table->columns) {
        Figure figure = row ? column_figure(*column, query, row) : (Figure){0};
        field_literal(records, (*column)->name,
                      figure.type == FIGURE_ABSENT ? NULL : exact_figure(*column, figure).text);
    }
}

void print_table(Table *table, Format format) {
    if (format == FORMAT_TEXT)
        print_text(table);
    else
        print_records(format, table->query->rows.count, row_fields, table);
}

typedef struct {
    Table *table;
    Format format;
    size_t printed;
} Stream;

static void print_rank(void *context, RankDetail *detail) {
    Stream *stream = context;
    Query *query = stream->table->query;
    uint64_t whole_ns = query->time_ns;
    query->rows.count = 0;
    query_add_rank(query, detail);
    query->time_ns = whole_ns;
    sort_rows(query, NULL, 0);
    if (terminal_width())
        progress_clear();
    for (size_t row = 0; row < query->rows.count; row++)
        print_record(stream->format, !stream->printed++, row_fields, stream->table, row);
}

bool stream_table(Table *table, Format format) {
    start_records(format, row_fields, table);
    if (!profile_scan(table->query->profile, print_rank, &(Stream){table, format, 0}))
        return false;
    end_records(format);
    return true;
}
