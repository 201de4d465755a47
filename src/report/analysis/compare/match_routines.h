/* Matches the routines that samples fell in, between builds. */
#ifndef MPIPROF_MATCH_ROUTINES_H
#define MPIPROF_MATCH_ROUTINES_H

#include "report/analysis/compare/items.h"

typedef struct RoutineMatcher RoutineMatcher;

/* Needs only the tables of the runs' profiles. */
RoutineMatcher *routine_matcher_new(Comparison *comparison);
void routine_matcher_add_rank(RoutineMatcher *matcher, size_t run, const RankDetail *detail);
/* Fills the items BY_ROUTINE, once it is known whether to leave out queueing. Frees the matcher. */
void routine_matcher_finish(RoutineMatcher *matcher);

#endif
