/* Pairs the files of several runs, which may have run in other directories and on other dates. */
#ifndef MPIPROF_MATCH_FILES_H
#define MPIPROF_MATCH_FILES_H

#include "report/analysis/compare/items.h"

/* Fills the items BY_FILE, once it is known whether to leave out queueing. */
void comparison_match_files(Comparison *comparison);

#endif
