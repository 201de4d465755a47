#include "report/views/print/grid.h"

#include <stdlib.h>
#include <string.h>

typedef struct GridColumn {
    const char *heading, *field;
    const Column *source; /* of that name, if there is one */
    Key key;              /* the same */
    bool is_text;
    Shortening shortening;
    size_t width;
    Figure figure; /* of the row under way */
} GridColumn;

static void add_columns(Grid *grid, const char *layout) {
    static const char marks[] = {[KEEP_START] = '<', [KEEP_END] = '>', [KEEP_BOTH] = '^'};
    char *rest = grid->layout = format_text("%s", layout);
    for (char *field; (field = strsep(&rest, "|"));) {
        const char *mark = memchr(marks, *field, sizeof marks);
        const char *heading = strsep(&field, "=") + !!mark, *name = field ? field : heading;
        *VEC_ADD(grid->columns) =
            (GridColumn){heading,         name, column_named(OF_BOTH, name),
                         key_named(name), mark, .shortening = mark ? mark - marks : KEEP_START};
    }
}

static Brief human_figure(Figure figure, bool in_full) {
    if (figure.type == FIGURE_ABSENT)
        return brief(in_full ? "-" : "n/a");
    switch (figure.unit) {
    case UNIT_COUNT:
        return in_full ? grouped_digits(figure.whole) : human_count(figure.real);
    case UNIT_NS:
        return human_time(figure.real);
    case UNIT_BYTES:
        return in_full || figure.real > 0 ? human_bytes(figure.real) : brief("-");
    case UNIT_BYTES_PER_S:
        return human_rate(figure.real, 1e9);
    case UNIT_HOURS:
        return human_hours(figure.real);
    case UNIT_PERCENT:
        return brief("%.1f%%", figure.real);
    case UNIT_RATIO:
        return figure.real < 100 ? brief("%.2f", figure.real) : human_count(figure.real);
    default:
        return exact_figure(figure);
    }
}

static void put_figure(Grid *grid, Figure figure) {
    const GridColumn *column = &grid->columns.items[grid->next];
    Json *json = &grid->json;
    bool is_first = !grid->next++, is_last = !(grid->next %= grid->columns.count);
    if (grid->format == FORMAT_TEXT) {
        char *cell =
            format_text("%*s%s", figure.type == FIGURE_TEXT ? (int)figure.whole : 0, "",
                        figure.text ? figure.text : human_figure(figure, grid->in_full).text);
        *VEC_ADD(grid->cells) = cell;
    } else if (grid->format == FORMAT_CSV) {
        if (figure.type == FIGURE_TEXT)
            put_csv(json->out, figure.text);
        else if (figure.type != FIGURE_ABSENT)
            fputs(exact_figure(figure).text, json->out);
        fputc(is_last ? '\n' : ',', json->out);
    } else {
        json->needs_line = is_first && !json->is_packed;
        if (is_first)
            json_open(json, NULL, json->is_packed ? '[' : '{');
        json_put(json, json->is_packed ? NULL : column->heading, figure);
        if (is_last)
            json_close(json, json->is_packed ? ']' : '}');
    }
}

Grid grid_within(Json *json, const char *key, const char *layout) {
    Grid grid = {.json = *json, .format = FORMAT_JSON, .is_member = key};
    json->needs_comma = true;
    add_columns(&grid, layout);
    if (json->is_packed) {
        json_open(&grid.json, key, '{');
        json_open(&grid.json, "fields", '[');
        VEC_EACH (column, grid.columns)
            json_put(&grid.json, NULL, as_text(column->heading));
        json_close(&grid.json, ']');
    }
    json_open(&grid.json, json->is_packed ? "rows" : key, '[');
    return grid;
}

Grid grid_start(FILE *out, Format format, const char *layout) {
    if (format == FORMAT_JSON)
        return grid_within(&(Json){.out = out}, NULL, layout);
    Grid grid = {.json.out = out, .format = format, .gap = 2};
    add_columns(&grid, layout);
    VEC_EACH (column, grid.columns)
        put_figure(&grid, as_text(column->heading));
    return grid;
}

void grid_put(Grid *grid, const Figure *figures, size_t count) {
    for (size_t i = 0; i < count; i++)
        put_figure(grid, figures[i]);
}

void grid_add(Grid *grid, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        put_figure(grid, as_text(texts[i]));
}

void grid_set(Grid *grid, const char *field, Figure figure) {
    VEC_EACH (column, grid->columns)
        if (*column->field == *field && !strcmp(column->field, field))
            column->figure = figure;
}

void grid_set_row(Grid *grid, const Query *query, const Row *row) {
    VEC_EACH (column, grid->columns) {
        if (column->source)
            column->figure = column_figure(column->source, query, row);
        for (size_t i = 0; i < query->key_count; i++)
            if (query->keys[i] == column->key)
                column->figure = key_figure(query, row, i);
    }
}

void grid_set_sum(Grid *grid, Profile *profile, Sum sum) { grid_set_calls(grid, profile, sum, 0); }

void grid_set_calls(Grid *grid, Profile *profile, Sum sum, unsigned unrecorded) {
    grid_set_row(grid, &(Query){.profile = profile}, &(Row){.sum = sum, .unrecorded = unrecorded});
}

void grid_end_row(Grid *grid) {
    VEC_EACH (column, grid->columns)
        put_figure(grid, column->figure);
}

/* Takes from the widest column of text until the table fits, and then from the widest of all. */
static void fit_columns(Grid *grid) {
    size_t total = grid->gap * (grid->columns.count - 1), narrowest = grid->in_full ? 24 : 8;
    for (size_t i = 0; i < grid->cells.count; i++) {
        size_t *width = &grid->columns.items[i % grid->columns.count].width;
        size_t needed = text_width(grid->cells.items[i]);
        needed = grid->width && needed > grid->width ? grid->width : needed;
        total += less_by(needed, *width);
        *width += less_by(needed, *width);
    }
    for (; grid->width && total > grid->width; total--) {
        GridColumn *widest = NULL, *spare = NULL;
        VEC_EACH (column, grid->columns) {
            if (!grid->in_full && (!widest || column->width > widest->width))
                widest = column;
            if (column->is_text && column->width > (spare ? spare->width : narrowest))
                spare = column;
        }
        if (!spare && !widest)
            return;
        (spare ? spare : widest)->width--;
    }
}

static void print_line(const Grid *grid, char *const *cell) {
    size_t owed = 0; /* spaces, written only if something follows them */
    VEC_EACH (column, grid->columns) {
        size_t width = text_width(*cell), spare = less_by(column->width, width);
        owed += column->is_text ? 0 : spare;
        if (width) {
            fprintf(grid->json.out, "%*s", (int)owed, "");
            owed = column->width - spare -
                   put_shortened(grid->json.out, *cell, column->width, column->shortening);
        }
        owed += grid->gap + (column->is_text ? spare : 0);
        cell++;
    }
    fputc('\n', grid->json.out);
}

void grid_end(Grid *grid) {
    if (grid->format == FORMAT_JSON)
        fputs(grid->json.is_packed ? "]}" : grid->is_member ? "\n]" : "\n]\n", grid->json.out);
    fit_columns(grid);
    for (size_t first = 0; grid->json.out && first < grid->cells.count;
         first += grid->columns.count)
        print_line(grid, grid->cells.items + first);
    VEC_EACH (cell, grid->cells)
        free(*cell);
    free(grid->cells.items);
    free(grid->columns.items);
    free(grid->layout);
}
