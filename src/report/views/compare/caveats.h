/* Says what makes runs hard to compare: other programs, shared cores, a lack of samples. */
#ifndef MPIPROF_CAVEATS_H
#define MPIPROF_CAVEATS_H

#include "report/analysis/compare/items.h"

#include <stdio.h>

/* Runs are called A and B, or with `by_size` after their numbers of ranks. Free the items. */
Sentences comparison_caveats(const Comparison *comparison, bool by_size);
void put_caveats(FILE *out, const Comparison *comparison, bool by_size);

#endif
