/* Sums of the counters of MPIPROF_COUNTERS, and what follows from them. */
#ifndef MPIPROF_COUNTS_H
#define MPIPROF_COUNTS_H

#include "report/model/profile.h"

/* Of one counter, outside MPI or in it. */
typedef struct {
    uint64_t count;                 /* each part scaled up for the turns that it missed */
    uint64_t enabled_ns, missed_ns; /* as in a Count */
    uint64_t unseen_ns;             /* the time of the parts that never had a turn */
} CountSum;

/* Of one counter. All zeros is one that nothing recorded. */
typedef struct {
    CountSum outside, in_mpi;
    uint64_t parts;
} CounterSum;

CounterSum counter_sum_of(const RegionCount *count);
void counter_sum_add(CounterSum *sum, const CounterSum *more);

/* Both sides as one. */
CountSum count_sum_whole(const CounterSum *sum);

static inline bool count_is_estimate(const CountSum *sum) { return sum->missed_ns; }
static inline bool count_is_known(const CountSum *sum) {
    return !sum->unseen_ns || sum->unseen_ns < sum->enabled_ns;
}

/* With the parts that never had a turn taken to be like the others. */
uint64_t count_value(const CountSum *sum);

/* The two counters that give instructions per cycle; both are NO_ID if the profile lacks either. */
typedef struct {
    Id instructions, cycles;
} IpcPair;

IpcPair ipc_pair(const Profile *profile);

/* From sums by counter; NAN if it is not known. */
double ipc_of(IpcPair pair, const CounterSum *sums, bool in_mpi);

/* The counter that holds the floating-point operations of an IPM log. */
#define FLOPS_COUNTER "flops"

#endif
