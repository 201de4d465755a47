/* How each of the user's routines differs between the ranks. The rows of routines.h will not do for
 * findings, since they go by sites and so depend on MPIPROF_SKIP. */
#ifndef MPIPROF_OWN_TIMES_H
#define MPIPROF_OWN_TIMES_H

#include "report/analysis/sums/code_tree.h"
#include "report/model/parcel.h"
#include "report/model/spread.h"

typedef struct {
    const char *routine; /* NULL for samples that are in none */
    Id path;             /* one of its samples' */
    Spread time;
    double samples;
    double rank_ns; /* of the rank that is being added */
} OwnTime;

typedef struct {
    VEC(OwnTime) rows;
    Index names;
} OwnTimes;

void own_times_add_rank(OwnTimes *times, CodeTree *code, const RankDetail *detail);
void own_times_join(OwnTimes *times, CodeTree *code, Parcel *parcel);
void own_times_free(OwnTimes *times);

/* The name of the innermost routine of the user's at or above the node; or NULL. */
const char *own_routine_name(const CodeTree *code, Id node);

#endif
