/* Paragraphs and tables that fit the page. All text is raw bytes, and is escaped here. */
#ifndef MPIPROF_PAGE_H
#define MPIPROF_PAGE_H

#include "base/containers.h"
#include "base/text.h"

enum { PAGE_WIDTH = 100, GRID_MOST_COLUMNS = 16 };

/* A line of `mark` across the page, with `title` in it unless that is empty. */
void page_rule(FILE *out, char mark, const char *title);

/* Wraps the text, indented to the width of `label`, which starts the first line. */
void page_paragraph(FILE *out, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Never cuts the path: a long one goes on over lines that end in a backslash, as in a shell. */
void page_path(FILE *out, const char *label, const char *path);

typedef struct {
    size_t column_count;
    bool is_text[GRID_MOST_COLUMNS];
    Shortening shortening[GRID_MOST_COLUMNS];
    VEC(char *) cells; /* row by row, from the headings on */
} Grid;

/* Headings are separated by '|'. A column whose heading starts with '<' or '>' holds text, which is
 * set left and shortened to fit, keeping its start or its end. The others hold figures. */
Grid grid_new(const char *headings);
void grid_add(Grid *grid, const char *const *cells, size_t count);
#define GRID_ADD(grid, ...)                                                                        \
    grid_add(grid, (const char *[]){__VA_ARGS__},                                                  \
             sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))
/* Prints a blank line, the title unless it is NULL, and the table; or nothing if it has no rows.
 * Frees the grid. */
void grid_print(Grid *grid, FILE *out, const char *title);

#endif
