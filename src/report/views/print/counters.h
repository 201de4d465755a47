/* The counters' figures, for every table that has them. */
#ifndef MPIPROF_PRINT_COUNTERS_H
#define MPIPROF_PRINT_COUNTERS_H

#include "report/analysis/sums/counters.h"
#include "report/views/print/grid.h"

#define IPC_NAME "instructions per cycle"

typedef enum {
    SHOWS_OUTSIDE = 1,
    SHOWS_IN_MPI = 2,
    SHOWS_COUNTED = 4, /* the share of the time for which the counter had its turn */
    SHOWS_ALL = 7
} CounterAspect;

/* "cycles", "cycles_mpi", "cycles_counted_percent", "ipc" or "ipc_mpi". */
typedef struct {
    const char *name;
    Id counter; /* NO_ID for instructions per cycle */
    CounterAspect aspect;
} CounterColumn;

typedef struct {
    Profile *profile;
    IpcPair pair;
    VEC(CounterColumn) all;
    bool in_full; /* set it for counts with all their digits */
} CounterColumns;

/* Those of the profile's counters that have one of the aspects. Free `all.items`. */
CounterColumns counter_columns(Profile *profile, unsigned aspects);
/* The same without flops, for which tables of regions have a column already. */
CounterColumns region_counter_columns(Profile *profile, unsigned aspects);

/* `sums` is by counter. People see an estimate with a ~ before it. */
Figure counter_figure(const CounterColumns *columns, const CounterColumn *column,
                      const CounterSum *sums);
Figure ipc_figure(Profile *profile, IpcPair pair, const CounterSum *sums, bool in_mpi);

/* The columns as the end of a grid's layout, and their figures for its row. */
const char *counter_layout(const CounterColumns *columns);
void grid_set_counters(Grid *grid, const CounterColumns *columns, const CounterSum *sums);

/* A count as people see it: "1.23 G", "~1.23 G" or "45.6 ms". */
const char *count_text(Profile *profile, Id counter, double count, bool is_estimate);

/* A row for each counter, with its sums and its spread over ranks, and one for instructions per
 * cycle. The grid may show the fields counter, unit, outside_mpi, in_mpi, total, counted_percent,
 * ranks, min, min_rank, mean, max and max_rank. */
void grid_add_counters(Grid *grid, Profile *profile, const Counters *counters);
#define COUNTER_FIELDS                                                                             \
    "counter|unit|total|outside_mpi|in_mpi|counted_percent|ranks|min|min_rank|mean|max|max_rank"

/* What to tell a reader of estimates; NULL if there are none. */
const char *counters_caveat(const Counters *counters);

static inline bool counts_include_mpi(const Profile *profile) {
    return profile->absent & ABSENT_COUNTS_IN_MPI;
}

#endif
