/* The figures that a table can show for each row of a query. */
#ifndef MPIPROF_COLUMNS_H
#define MPIPROF_COLUMNS_H

#include "report/analysis/query/figure.h"
#include "report/analysis/query/query.h"

typedef struct {
    const char *name;
    Unit unit;
    Subject subject;   /* to which it applies */
    unsigned absent;   /* Absent: what it cannot do without */
    Quantity quantity; /* the same */
    Figure (*figure)(const Query *query, const Row *row);
    const char *help;
} Column;

typedef VEC(const Column *) ColumnList;

/* All that apply to the subject, in the order in which tables have them. Free the items. */
ColumnList columns_of(Subject subject);

/* NULL if there is none. The "_s" that ends a time's name may be left out. */
const Column *column_named(Subject subject, const char *name);

Figure column_figure(const Column *column, const Query *query, const Row *row);
/* The row's value for the query's key number `position`. */
Figure key_figure(const Query *query, const Row *row, size_t position);

int compare_figures(Figure a, Figure b); /* an absent one is the smallest */

/* Sorts the rows by `column`, largest first, or if that is NULL by the key number `first_key`.
 * The keys break ties. */
void sort_rows(Query *query, const Column *column, size_t first_key);

#endif
