/* Takes the time that ranks queued for a core out of runs that differ in it, since the program is
 * not to blame for that. What the profile cannot tell is kept as doubt. */
#ifndef MPIPROF_SHARED_CORES_H
#define MPIPROF_SHARED_CORES_H

#include "report/analysis/compare/items.h"

/* From this share of a run on, queueing matters; so does such a difference in the rest. */
#define NOTABLE_QUEUEING 0.05

/* Of one run. All zeros is an empty one. */
typedef struct {
    Spread least_own, most_own; /* bounds on each rank's compute without queueing */
    double compute_ns, asleep_ns;
    Spread queued;
    double busiest_ns, busiest_queued_ns; /* the most compute, and the least queueing within it */
} Crowding;

/* The summary must have had the rank. */
void crowding_add_rank(Crowding *crowding, const Summary *summary, const RankDetail *detail);

/* `crowdings` is by run. Routines are left to their samples, which tell their own queueing. */
void comparison_weigh_queueing(Comparison *comparison, const Crowding *crowdings, bool corrects);

#endif
