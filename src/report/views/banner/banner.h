/* The text report: the same at the end of a run and from `mpiprof report`. Whatever the names in
 * the profile, no line is wider than 100 columns. */
#ifndef MPIPROF_BANNER_H
#define MPIPROF_BANNER_H

#include "report/analysis/summary.h"

#include <stdio.h>

/* About one screen. It ends with profile->location, unless that is empty. */
void banner_print(const Summary *summary, FILE *out);

/* Everything that the summary holds. */
void banner_print_full(const Summary *summary, FILE *out);

/* The banner's findings and figures, for scripts. */
void banner_print_json(const Summary *summary, FILE *out);

#endif
