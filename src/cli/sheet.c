#include "cli/sheet.h"

#include <stdlib.h>
#include <string.h>

enum { TEXT_ROWS = 40 };

typedef struct SheetKey SheetKey;
typedef struct SheetColumn {
    const char *name;
    bool is_for_people;
} SheetColumn;

static const Key sheet_keys[SHEET_KEYS] = {KEY_RANK, KEY_NODE, KEY_REGION};

static size_t key_place(const Sheet *sheet, const char *name) {
    size_t place = 0;
    while (place < SHEET_KEYS && place < sheet->key_count && sheet_keys[place] != key_named(name))
        place++;
    return place;
}

static size_t parse_key(const Sheet *sheet, const char *name) {
    if (key_place(sheet, name) == sheet->key_count)
        cli_usage_error("'%s' is not a key of --of %s", name, option_text(sheet->arguments, "of"));
    return key_place(sheet, name);
}

/* Its place among the shown ones, or their count. */
static size_t shown_place(const Sheet *sheet, const char *name) {
    size_t place = 0;
    while (place < sheet->shown_keys.count &&
           sheet->shown_keys.items[place] != key_place(sheet, name))
        place++;
    return place;
}

static void show_key(void *context, const char *name) {
    Sheet *sheet = context;
    size_t key = parse_key(sheet, name);
    if (shown_place(sheet, name) == sheet->shown_keys.count)
        *VEC_ADD(sheet->shown_keys) = key;
}

static void add_condition(Sheet *sheet, const char *text) {
    const char *pattern;
    SheetKey *key = &sheet->keys[parse_key(sheet, condition_key(text, &pattern).text)];
    const KeyMap *map = key->map;
    if (!key->accepted)
        key->accepted = allocate(map->value_count, sizeof *key->accepted);
    if (!key_accept(map, pattern, key->accepted))
        cli_warn("no %s matches '%s'", key_info[map->key].name, pattern);
}

void sheet_open(Sheet *sheet, const Arguments *arguments, bool has_regions) {
    *sheet = (Sheet){arguments, .key_count = SHEET_KEYS - !has_regions, .sort_column = SIZE_MAX};
    option_format(arguments);
    VEC_EACH (given, arguments->options)
        if (!strcmp(given->option->name, "by"))
            each_in_list(given->value, show_key, sheet);
    if (!sheet->shown_keys.count)
        show_key(sheet, has_regions ? "rank" : "node");
    sheet->profile = cli_open(arguments->operands[0]);
    for (size_t i = 0; i < SHEET_KEYS && i < sheet->key_count; i++)
        sheet->keys[i].map = key_map_new(sheet->profile, sheet_keys[i]);
    VEC_EACH (given, arguments->options)
        if (!strcmp(given->option->name, "where"))
            add_condition(sheet, given->value);
}

void sheet_close(Sheet *sheet) {
    for (size_t i = 0; i < sheet->key_count; i++) {
        key_map_free(sheet->keys[i].map);
        free(sheet->keys[i].accepted);
    }
    free(sheet->shown_keys.items);
    free(sheet->columns.items);
    free(sheet->shown_columns.items);
    index_free(&sheet->rows);
    profile_free(sheet->profile);
}

void sheet_add_column(Sheet *sheet, const char *name, bool is_for_people) {
    *VEC_ADD(sheet->columns) = (SheetColumn){name, is_for_people};
}

/* SIZE_MAX for a key in --by. */
static size_t parse_column(const Sheet *sheet, const char *name) {
    for (size_t i = 0; i < sheet->columns.count; i++)
        if (!strcmp(sheet->columns.items[i].name, name))
            return i;
    if (shown_place(sheet, name) == sheet->shown_keys.count)
        cli_usage_error("'%s' is not a column of this table, nor one of the keys in --by", name);
    return SIZE_MAX;
}

static void show_column(void *context, const char *name) {
    Sheet *sheet = context;
    for (size_t i = 0; !strcmp(name, "all") && i < sheet->columns.count; i++)
        *VEC_ADD(sheet->shown_columns) = i;
    size_t column = strcmp(name, "all") ? parse_column(sheet, name) : SIZE_MAX;
    if (column != SIZE_MAX)
        *VEC_ADD(sheet->shown_columns) = column;
}

void sheet_choose_columns(Sheet *sheet) {
    const char *chosen = option_text(sheet->arguments, "columns");
    const char *order = option_text(sheet->arguments, "sort");
    bool is_text = option_format(sheet->arguments) == FORMAT_TEXT;
    if (order && (sheet->sort_column = parse_column(sheet, order)) == SIZE_MAX)
        sheet->sort_key = shown_place(sheet, order);
    if (chosen)
        each_in_list(chosen, show_column, sheet);
    for (size_t i = 0; !chosen && i < sheet->columns.count; i++)
        if (!is_text || sheet->columns.items[i].is_for_people || i == sheet->sort_column)
            *VEC_ADD(sheet->shown_columns) = i;
}

Id sheet_row(Sheet *sheet, int32_t rank, Id region) {
    Id sources[SOURCE_COUNT] = {[SOURCE_RANK] = (Id)rank, [SOURCE_REGION] = region};
    for (const SheetKey *key = sheet->keys; key < sheet->keys + sheet->key_count; key++)
        if (key->accepted && !key->accepted[key_slot(key_value(key->map, sources))])
            return NO_ID;
    Id values[SHEET_KEYS] = {0};
    for (size_t i = 0; i < sheet->shown_keys.count; i++)
        values[i] = key_value(sheet->keys[sheet->shown_keys.items[i]].map, sources);
    return index_add(&sheet->rows, values, sizeof values);
}

static const KeyMap *shown_map(const Sheet *sheet, size_t place) {
    return sheet->keys[sheet->shown_keys.items[place]].map;
}

static Id value_at(const Sheet *sheet, Id row, size_t place) {
    return ((const Id *)index_key(&sheet->rows, row))[place];
}

typedef struct {
    Id row;
    Figure figure; /* by which it is sorted, if any */
} Line;

static int compare_lines(const void *left, const void *right, void *context) {
    const Sheet *sheet = context;
    const Line *a = left, *b = right;
    int result = compare_figures(b->figure, a->figure);
    for (size_t i = 0; !result && i <= sheet->shown_keys.count; i++) {
        size_t place = i ? i - 1 : sheet->sort_key;
        result = key_compare(shown_map(sheet, place), value_at(sheet, a->row, place),
                             value_at(sheet, b->row, place));
    }
    return result;
}

static Grid start_grid(const Sheet *sheet) {
    const char *layout = "";
    for (size_t i = 0; i < sheet->shown_keys.count; i++)
        layout = profile_format(sheet->profile, "%s|>%s", layout,
                                key_info[shown_map(sheet, i)->key].name);
    VEC_EACH (column, sheet->shown_columns)
        layout =
            profile_format(sheet->profile, "%s|%s", layout, sheet->columns.items[*column].name);
    Grid grid = grid_start(stdout, option_format(sheet->arguments), layout + 1);
    grid.in_full = true;
    return grid;
}

static void put_keys(Grid *grid, const Sheet *sheet, Id row) {
    for (size_t i = 0; i < sheet->shown_keys.count; i++) {
        const KeyMap *map = shown_map(sheet, i);
        Id value = value_at(sheet, row, i);
        GRID_PUT(grid, map->key == KEY_RANK ? as_id(value) : as_text(map->labels[key_slot(value)]));
    }
}

void sheet_print(Sheet *sheet, SheetFigure *figure, void *context) {
    bool is_text = option_format(sheet->arguments) == FORMAT_TEXT;
    size_t count = index_count(&sheet->rows);
    size_t top = option_count(sheet->arguments, "top", is_text ? TEXT_ROWS : 0);
    size_t shown = top && top < count ? top : count;
    Line *lines = allocate(count, sizeof *lines);
    for (Id row = 0; row < count; row++)
        lines[row] =
            (Line){row, sheet->sort_column == SIZE_MAX ? (Figure){0}
                                                       : figure(context, row, sheet->sort_column)};
    qsort_r(lines, count, sizeof *lines, compare_lines, sheet);
    cli_warn_if_partial(sheet->profile);
    Grid grid = start_grid(sheet);
    for (const Line *line = lines; line < lines + shown; line++) {
        put_keys(&grid, sheet, line->row);
        VEC_EACH (column, sheet->shown_columns)
            GRID_PUT(&grid, figure(context, line->row, *column));
    }
    grid_end(&grid);
    if (is_text && shown < count)
        printf("... and %s more; --top 0 shows all rows\n", grouped_digits(count - shown).text);
    free(lines);
}
