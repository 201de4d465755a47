/* Names the routine behind a loss that no late rank causes, where the samples leave no doubt. */
#ifndef MPIPROF_MAIN_ROUTINE_H
#define MPIPROF_MAIN_ROUTINE_H

#include "report/analysis/findings/cases.h"

/* Both give a node of heaps.code, or NO_ID. */

/* What the long passes of a run that slows down have more of than the short ones, beyond what a
 * slower machine would explain, by so many standard `errors`. `lost_ns` is the wall time that it
 * loses. */
Id growing_routine(const Summary *summary, double lost_ns, double errors);

/* What ranks that take turns do between receiving and passing on. */
Id routine_in_turn(const Summary *summary, const Case *one);

#endif
