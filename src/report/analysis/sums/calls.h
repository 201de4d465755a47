/* The sums of MPI calls: by rank, function, call site, communicator and size. */
#ifndef MPIPROF_SUMS_CALLS_H
#define MPIPROF_SUMS_CALLS_H

#include "report/analysis/summary_data.h"

void calls_start(Summary *summary);
void calls_add_rank(Summary *summary, const RankDetail *detail);
void calls_join(Summary *summary, Parcel *parcel);
void calls_finish(Summary *summary);
void calls_free(Summary *summary);

#endif
