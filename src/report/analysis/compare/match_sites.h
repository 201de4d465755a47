/* Matches call sites between builds, in which lines and addresses move. */
#ifndef MPIPROF_MATCH_SITES_H
#define MPIPROF_MATCH_SITES_H

#include "report/analysis/compare/items.h"

/* Adds the items BY_SITE, from the runs' summaries. */
void comparison_match_sites(Comparison *comparison);

#endif
