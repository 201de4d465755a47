/* The counters that two runs both have, in `mpiprof diff`. Counts are means over the ranks. */
#ifndef MPIPROF_COMPARE_COUNTERS_H
#define MPIPROF_COMPARE_COUNTERS_H

#include "report/analysis/compare/items.h"
#include "report/views/print/grid.h"

bool share_counters(const Comparison *comparison);

/* The totals, and the `top` regions whose counts changed the most. */
void put_counter_changes(const Comparison *comparison, size_t top, FILE *out);

/* Rows with the fields by, name, counter, count_a and count_b. */
void add_counter_changes(const Comparison *comparison, Grid *grid);

#endif
