/* The one way to sum cells: first within a rank, by the numbers of rows, and then over ranks. */
#ifndef MPIPROF_TALLY_H
#define MPIPROF_TALLY_H

#include "report/model/parcel.h"

#include <string.h>

/* One rank's sum for a row. */
typedef struct {
    Id row;
    uint32_t awaited; /* for tally_nest() */
    Cell sum;         /* its key is that of the first cell */
} RankSum;

/* The rank that is being read. All zeros is an empty one. */
typedef struct {
    VEC(RankSum) sums;      /* in the order in which the rank first had their rows */
    VEC(uint32_t) place;    /* by row: in `sums`, plus one */
    Index keys;             /* by row, if the rows come from tally_keyed() */
    const void *latest_key; /* that it had last */
    Id latest_row;
} Tally;

/* NULL if the rank does not have the row. */
static inline Cell *tally_of(const Tally *tally, Id row) {
    bool has_row = row < tally->place.count && tally->place.items[row];
    return has_row ? &tally->sums.items[tally->place.items[row] - 1].sum : NULL;
}

size_t tally_add_row(Tally *tally, Id row, const Cell *cell); /* one that it does not have */

/* Returns the place of the row's sum in `sums`. The cell must not be one of them. */
static inline size_t tally_add(Tally *tally, Id row, const Cell *cell) {
    Cell *sum = tally_of(tally, row);
    if (!sum)
        return tally_add_row(tally, row, cell);
    cell_add(sum, cell);
    return tally->place.items[row] - 1;
}

/* The sum for a key of any one type, to add to. It gives each new key the next row. */
static inline Cell *tally_keyed(Tally *tally, const void *key, size_t bytes) {
    if (!tally->sums.count || memcmp(tally->latest_key, key, bytes) != 0) {
        tally->latest_row = index_add(&tally->keys, key, bytes);
        tally->latest_key = index_key(&tally->keys, tally->latest_row);
        if (tally->latest_row == tally->sums.count)
            tally_add_row(tally, tally->latest_row, &(Cell){0});
    }
    return &tally->sums.items[tally->place.items[tally->latest_row] - 1].sum;
}

/* Adds each sum to those of all its ancestors. A root's parent is NO_ID. */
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

static inline void join_sum(Parcel *parcel, Sum *sum) {
    JOIN_FIELD(parcel, sum->time);
    JOIN_FIELD(parcel, sum->total);
}

#endif
