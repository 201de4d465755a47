/* The routines, sites, functions and regions of several runs, matched up. */
#ifndef MPIPROF_COMPARISON_H
#define MPIPROF_COMPARISON_H

#include "report/analysis/compare/items.h"

/* Scans each profile once; they must have their sites, and outlive the comparison. With
 * `as_measured`, queueing for a core stays in the times. Returns NULL, or the profile whose scan
 * failed. Free the comparison either way. */
Profile *comparison_make(Comparison *comparison, Profile *const *profiles, size_t count,
                         bool as_measured);
void comparison_free(Comparison *comparison);

#endif
