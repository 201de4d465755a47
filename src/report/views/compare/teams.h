#ifndef MPIPROF_COMPARE_TEAMS_H
#define MPIPROF_COMPARE_TEAMS_H

#include "report/analysis/compare/items.h"

#include <stdio.h>

/* What idle OpenMP threads cost two runs, and the code in which that changed by `least_ns` or more.
 * Prints nothing if neither has a team. Returns the number of such changes. */
size_t put_team_changes(const Comparison *comparison, double least_ns, size_t top, FILE *out);

#endif
