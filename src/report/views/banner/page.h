/* Paragraphs and tables that fit the page. All text is raw bytes, and is escaped here. */
#ifndef MPIPROF_PAGE_H
#define MPIPROF_PAGE_H

#include "report/views/print/grid.h"

enum { PAGE_WIDTH = 100 };

/* A line of `mark` across the page, with `title` in it unless that is empty. */
void page_rule(FILE *out, char mark, const char *title);

/* Wraps the text, indented to the width of `label`, which starts the first line. */
void page_paragraph(FILE *out, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Never cuts the path: a long one goes on over lines that end in a backslash, as in a shell. */
void page_path(FILE *out, const char *label, const char *path);

/* A table of text for grid_print(). */
static inline Grid grid_new(const char *layout) { return grid_start(NULL, FORMAT_TEXT, layout); }
/* Prints a blank line, the title unless it is NULL, and the table; or nothing if it has no rows.
 * Frees the grid. */
void grid_print(Grid *grid, FILE *out, const char *title);

#endif
