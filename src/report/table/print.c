#include "report/table/print.h"

#include "report/table/keys.h"
#include "report/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 2, NARROWEST_KEY = 24 };

static const char *key_heading(const Query *query, size_t position) {
    return key_names[query->keys[position]].name;
}

/* Text shows a unit with each time, so its headings drop the "_s". */
static Brief text_heading(const Column *column) {
    return brief("%.*s", (int)strlen(column->name) - 2 * (column->unit == UNIT_NS), column->name);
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

/* Takes from the widest key until the table fits. */
static void narrow_keys(const Table *table, size_t *widths) {
    size_t keys = table->query->key_count, total = 0;
    for (size_t i = 0; i < keys + table->columns.count; i++)
        total += widths[i] + (i ? GAP : 0);
    for (; table->width && total > table->width; total--) {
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
static void put_text_line(FILE *out, const Table *table, const size_t *widths, const Row *row) {
    const Query *query = table->query;
    for (size_t i = 0; i < query->key_count; i++) {
        bool nested = query->keys[i] == KEY_PATH || query->keys[i] == KEY_REGION;
        fprintf(out, "%*s", i ? GAP : 0, "");
        put_column(out, row ? query_label(query, row, i) : key_heading(query, i), *widths++,
                   nested ? KEEP_END : KEEP_BOTH);
    }
    VEC_EACH (column, table->columns)
        fprintf(out, "%*s", (int)*widths++ + GAP,
                (row ? human_figure(*column, query, row) : text_heading(*column)).text);
    fputc('\n', out);
}

void print_text_table(FILE *out, const Table *table) {
    size_t *widths = measure(table);
    put_text_line(out, table, widths, NULL);
    VEC_EACH (row, table->query->rows)
        put_text_line(out, table, widths, row);
    free(widths);
}

static void put_exact(FILE *out, const Column *column, Figure figure, const char *if_absent) {
    if (figure.type == FIGURE_ABSENT)
        fputs(if_absent, out);
    else if (figure.type == FIGURE_WHOLE && column->unit == UNIT_NS)
        fputs(exact_seconds(figure.whole).text, out);
    else if (figure.type == FIGURE_WHOLE)
        fprintf(out, "%" PRIu64, figure.whole);
    else if (column->unit == UNIT_NS)
        fprintf(out, "%.9f", figure.real / 1e9);
    else
        fprintf(out, "%.3f", figure.real);
}

void print_csv_table(FILE *out, const Table *table) {
    const Query *query = table->query;
    for (size_t i = 0; i < query->key_count; i++)
        fprintf(out, "%s%s", i ? "," : "", key_heading(query, i));
    VEC_EACH (column, table->columns)
        fprintf(out, ",%s", (*column)->name);
    fputc('\n', out);
    VEC_EACH (row, table->query->rows) {
        for (size_t i = 0; i < query->key_count; i++) {
            fputs(i ? "," : "", out);
            put_csv(out, query_label(query, row, i));
        }
        VEC_EACH (column, table->columns) {
            fputc(',', out);
            put_exact(out, *column, column_figure(*column, query, row), "");
        }
        fputc('\n', out);
    }
}

static void put_json_key(FILE *out, const Query *query, const Row *row, size_t position) {
    Key key = query->keys[position];
    fprintf(out, "%s\"%s\": ", position ? ", " : "", key_heading(query, position));
    if (row->values[position] == VALUE_ABSENT)
        fputs("null", out);
    else if ((key == KEY_RANK || key == KEY_PARTNER) && (int32_t)row->values[position] >= 0)
        fputs(query_label(query, row, position), out);
    else
        put_json(out, query_label(query, row, position));
}

void print_json_table(FILE *out, const Table *table) {
    const Query *query = table->query;
    fputc('[', out);
    VEC_EACH (row, table->query->rows) {
        fputs(row == query->rows.items ? "\n  {" : ",\n  {", out);
        for (size_t i = 0; i < query->key_count; i++)
            put_json_key(out, query, row, i);
        VEC_EACH (column, table->columns) {
            fprintf(out, ", \"%s\": ", (*column)->name);
            put_exact(out, *column, column_figure(*column, query, row), "null");
        }
        fputc('}', out);
    }
    fputs("\n]\n", out);
}
