/* The lists that `mpiprof diff` and `mpiprof scaling` print. */
#ifndef MPIPROF_COMPARE_LISTS_H
#define MPIPROF_COMPARE_LISTS_H

#include "base/text.h"
#include "report/analysis/compare/items.h"
#include "report/views/print/grid.h"

/* Some of the times of one grouping. Where there are routines, they have the compute, and a site
 * only its time in MPI: the call that ends a stretch of compute is not its cause. */
typedef struct {
    Grouping grouping;
    TimeKinds kinds;
    const char *name;
} List;

List list_by(const Comparison *comparison, Grouping grouping);

/* The compute on the way to each site. It is measured, so it shows what too few samples cannot. */
extern const List stretches;

/* Begins the list's table, whose last column, after those in `figures`, holds the labels. */
Grid list_start(FILE *out, List list, const char *figures);
void list_add_label(Grid *grid, List list, const Item *item);

/* The item's time in one run, or a dash if that run lacks it. */
Figure list_time(List list, const Amounts *amounts);

Brief signed_time(double ns); /* "+1.20 s" */

Brief relative_change(double before, double after); /* "+12.5%", "x 30", "new" or "none" */

#endif
