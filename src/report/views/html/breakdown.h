/* Sums of cells by site, row and column that stay small enough for a web page. */
#ifndef MPIPROF_BREAKDOWN_H
#define MPIPROF_BREAKDOWN_H

#include "report/model/profile.h"

typedef enum {
    MEASURE_CALLS,
    MEASURE_TIME,
    MEASURE_WAIT,
    MEASURE_TRANSFER,
    MEASURE_COMPUTE,
    MEASURE_MESSAGES_SENT,
    MEASURE_BYTES_SENT,
    MEASURE_MESSAGES_RECEIVED,
    MEASURE_BYTES_RECEIVED,
    MEASURE_COUNT
} Measure;

typedef struct {
    Id site, row, column;
} BreakdownKey;

typedef struct {
    BreakdownKey key;
    uint64_t sums[MEASURE_COUNT];
} BreakdownEntry;

/* All zeros is an empty one. With a `limit`, rows and columns are ranks or nodes, and neighbours
 * are put together, 2^shift at a time, to keep the entries within it. */
typedef struct {
    size_t limit;
    unsigned shift;
    VEC(BreakdownEntry) entries;
    Index index;
    Id latest; /* the entry that was added to last */
} Breakdown;

void breakdown_add(Breakdown *breakdown, BreakdownKey key, const Cell *cell);

/* Keeps the `count` entries with the most time, and sums the rest of each site in row NO_ID. */
void breakdown_keep_heaviest(Breakdown *breakdown, size_t count);

void breakdown_free(Breakdown *breakdown);

#endif
