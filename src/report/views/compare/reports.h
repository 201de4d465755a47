/* What `mpiprof diff` and `mpiprof scaling` print. Both reorder the comparison's items. */
#ifndef MPIPROF_COMPARE_REPORTS_H
#define MPIPROF_COMPARE_REPORTS_H

#include "report/analysis/compare/comparison.h"

#include <stdio.h>

/* These compare run 1 with run 0. `top` limits each list; with `all`, small changes show too. */
void diff_print(Comparison *comparison, size_t top, bool all, FILE *out);
void diff_print_csv(Comparison *comparison, FILE *out);

/* The runs go from the fewest ranks to the most. With `weak`, the problem grew with the ranks. */
void scaling_print(Comparison *comparison, bool weak, size_t top, FILE *out);

#endif
