/* The one way to sum cells: first within a rank, by the numbers of rows, and then over ranks. */
#ifndef MPIPROF_TALLY_H
#define MPIPROF_TALLY_H

#include "report/model/detail.h"
#include "report/model/spread.h"

/* One rank's sum for a row. */
typedef struct {
    Id row;
    Cell sum; /* its key is that of the first cell */
} RankSum;

/* The rank that is being read. All zeros is an empty one. */
typedef struct {
    VEC(RankSum) sums;   /* in the order in which the rank first had their rows */
    VEC(uint32_t) place; /* by row: in `sums`, plus one */
} Tally;

/* Returns the place of the row's sum in `sums`. */
size_t tally_add(Tally *tally, Id row, const Cell *cell);

/* Adds each sum to those of all its ancestors. A row's parent is lower than itself, or NO_ID. */
void tally_nest(Tally *tally, const Id *parents);

void tally_clear(Tally *tally); /* for the next rank */
void tally_free(Tally *tally);

/* A row's sum over the ranks that have it. */
typedef struct {
    Cell total; /* its key means nothing */
    Spread time;
} Sum;

static inline void sum_add_rank(Sum *sum, int32_t rank, const Cell *own) {
    cell_add(&sum->total, own);
    spread_add(&sum->time, rank, own->time_ns);
}

#endif
