/* Sums of cells by site, row and column that stay small enough for a web page. */
#ifndef MPIPROF_BREAKDOWN_H
#define MPIPROF_BREAKDOWN_H

#include "report/views/print/grid.h"

typedef struct {
    Id site, row, column;
} BreakdownKey;

/* The sum that a site had last. Most cells go to it too, and then need no search. */
typedef struct {
    Id row, column, place_plus_one;
} LatestSum;

/* All zeros is an empty one. With a `limit`, rows and columns are ranks or nodes, and neighbours
 * are put together, 2^shift at a time, to keep the sums within it. */
typedef struct {
    size_t limit;
    unsigned shift;
    Tally tally;
    VEC(LatestSum) latest;      /* by site */
    const unsigned *unrecorded; /* by row, from cell_unrecorded(); may be NULL */
} Breakdown;

void breakdown_free(Breakdown *breakdown); /* leaves it with no sums */

Cell *breakdown_find(Breakdown *breakdown, BreakdownKey key);

/* The sum for a key, to add to. */
static inline Cell *breakdown_sum(Breakdown *breakdown, BreakdownKey key) {
    const LatestSum *latest =
        key.site < breakdown->latest.count ? &breakdown->latest.items[key.site] : NULL;
    if (latest && latest->place_plus_one && latest->row == key.row >> breakdown->shift &&
        latest->column == key.column >> breakdown->shift)
        return &breakdown->tally.sums.items[latest->place_plus_one - 1].sum;
    return breakdown_find(breakdown, key);
}

static inline void breakdown_add(Breakdown *breakdown, BreakdownKey key, const Cell *cell) {
    cell_add(breakdown_sum(breakdown, key), cell);
}

static inline BreakdownKey breakdown_key(const Breakdown *breakdown, const RankSum *own) {
    return *(const BreakdownKey *)index_key(&breakdown->tally.keys, own->row);
}

/* Joins the sums whose keys `change` makes equal. It gets each with its place among the sums. */
typedef void KeyChange(const void *context, size_t place, BreakdownKey *key);
void breakdown_regroup(Breakdown *breakdown, KeyChange *change, const void *context);

/* Keeps the `count` sums with the most time, and joins the rest of each site in row NO_ID. */
void breakdown_keep_heaviest(Breakdown *breakdown, size_t count);

/* The layout starts with BREAKDOWN_KEY. */
#define BREAKDOWN_KEY "site|row|column|"
void put_breakdown(Json *json, const char *name, const Breakdown *breakdown, Profile *profile,
                   const char *layout);

/* For any other list that must stay small: the `weight` that at most `most` items exceed, or 0. */
#define CUT_OFF(item, vec, weight, most)                                                           \
    __extension__({                                                                                \
        Weights weights = {0};                                                                     \
        VEC_EACH (item, vec)                                                                       \
            *VEC_ADD(weights) = (weight);                                                          \
        cut_off(&weights, most);                                                                   \
    })
typedef VEC(double) Weights;
double cut_off(Weights *weights, size_t most); /* frees them */

#endif
