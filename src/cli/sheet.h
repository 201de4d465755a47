/* The options of `mpiprof table` for figures that are neither calls nor samples: rows by rank, node
 * or region, with any columns. Bad options end the tool. */
#ifndef MPIPROF_SHEET_H
#define MPIPROF_SHEET_H

#include "cli/cli.h"

enum { SHEET_KEYS = 3 };

typedef struct {
    const Arguments *arguments;
    Profile *profile;
    struct SheetKey {
        KeyMap *map;
        bool *accepted; /* by value; NULL for all */
    } keys[SHEET_KEYS];
    size_t key_count;
    VEC(size_t) shown_keys;
    Index rows;
    VEC(struct SheetColumn) columns;
    VEC(size_t) shown_columns;
    size_t sort_column, sort_key; /* SIZE_MAX if it is not by a column; a place among the shown */
} Sheet;

/* Opens the profile. */
void sheet_open(Sheet *sheet, const Arguments *arguments, bool has_regions);
void sheet_close(Sheet *sheet);

void sheet_add_column(Sheet *sheet, const char *name, bool is_for_people);
void sheet_choose_columns(Sheet *sheet); /* once all are added */

/* The number of the row for these, counted from 0; NO_ID if --where leaves them out. */
Id sheet_row(Sheet *sheet, int32_t rank, Id region);

/* `column` counts all that were added. */
typedef Figure SheetFigure(void *context, Id row, size_t column);
void sheet_print(Sheet *sheet, SheetFigure *figure, void *context);

#endif
