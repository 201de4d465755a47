/* The counters of MPIPROF_COUNTERS, summed over ranks. */
#ifndef MPIPROF_SUMS_COUNTERS_H
#define MPIPROF_SUMS_COUNTERS_H

#include "report/model/counts.h"
#include "report/model/parcel.h"

/* Spreads hold instructions per cycle as whole numbers. */
enum { IPC_SCALE = 1000000 };

/* Each array of CounterSums has one for each of the profile's counters, for each of its rows. */
typedef struct {
    const Profile *profile;
    IpcPair pair;
    CounterSum *whole;
    CounterSum *own;    /* by innermost region */
    Spread *over_ranks; /* by counter; this and the next are of the counts outside MPI */
    Spread ipc;

    /* These come from counters_finish(). */
    CounterSum *inclusive; /* by region, with its children */
    CounterSum *by_name;   /* the same for all regions of a name, under the first of them */
} Counters;

Counters counters_new(const Profile *profile);
void counters_add_rank(Counters *counters, const RankDetail *detail);
void counters_join(Counters *counters, Parcel *parcel);
void counters_finish(Counters *counters);
void counters_free(Counters *counters);

static inline CounterSum *counters_row(const Counters *counters, CounterSum *rows, size_t row) {
    return rows + row * counters->profile->counters.count;
}

/* Adds all of a rank's counts to a row. */
void counter_row_add_rank(CounterSum *row, const RankDetail *detail);

#endif
