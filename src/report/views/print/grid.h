/* The one way to print a table, as text, CSV or JSON. All text is raw bytes, and is escaped here.
 *
 * A layout names the columns: "<Region=name|Entries=entries|calls". What follows a '=' is the field
 * that the column shows, if that differs from its heading. A heading that starts with '<', '>' or
 * '^' is that of text, which is set left and shortened to fit, keeping its start, its end or both.
 */
#ifndef MPIPROF_GRID_H
#define MPIPROF_GRID_H

#include "report/analysis/query/columns.h"
#include "report/views/print/json.h"

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON } Format;

typedef struct {
    Json json; /* its `out` serves all formats */
    Format format;
    bool is_member;
    /* For text. */
    size_t width, gap; /* a width of 0 is no limit */
    bool in_full;      /* counts have all digits, and figures are never cut to fit */
    VEC(char *) cells; /* row by row, from the headings on */

    char *layout;
    VEC(struct GridColumn) columns;
    size_t next; /* the column for grid_put() */
} Grid;

/* JSON is an array of objects. Text is printed by grid_end(), and the others row by row. */
Grid grid_start(FILE *out, Format format, const char *layout);
/* As a member of an object. Packed JSON is {"fields": ["a", "b"], "rows": [[1, 2], ...]}. */
Grid grid_within(Json *json, const char *key, const char *layout);
void grid_end(Grid *grid);

/* Fills a row in the order of its columns; it ends after the last. */
void grid_put(Grid *grid, const Figure *figures, size_t count);
#define GRID_PUT(grid, ...)                                                                        \
    grid_put(grid, (Figure[]){__VA_ARGS__}, sizeof((Figure[]){__VA_ARGS__}) / sizeof(Figure))
void grid_add(Grid *grid, const char *const *texts, size_t count);
#define GRID_ADD(grid, ...)                                                                        \
    grid_add(grid, (const char *[]){__VA_ARGS__},                                                  \
             sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

/* Or by its fields, of which it takes those that it shows. Text must last until the row ends. */
void grid_set(Grid *grid, const char *field, Figure figure);
/* Sets every field that is named for a key of the query, or for a column of `mpiprof table`. */
void grid_set_row(Grid *grid, const Query *query, const Row *row);
void grid_set_sum(Grid *grid, Profile *profile, Sum sum);
/* The same where some of it may be unrecorded: see cell_unrecorded(). */
void grid_set_calls(Grid *grid, Profile *profile, Sum sum, unsigned unrecorded);
void grid_end_row(Grid *grid);

#endif
