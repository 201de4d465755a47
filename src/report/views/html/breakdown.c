#include "report/views/html/breakdown.h"

#include <stdlib.h>

/* Past this, every rank is in one group, and only the number of sites is left to count. */
enum { LARGEST_SHIFT = 30 };

void breakdown_regroup(Breakdown *breakdown, KeyChange *change, const void *context) {
    Tally joined = {0};
    VEC_EACH (own, breakdown->tally.sums) {
        BreakdownKey key = breakdown_key(breakdown, own);
        change(context, (size_t)(own - breakdown->tally.sums.items), &key);
        cell_add(tally_keyed(&joined, &key, sizeof key), &own->sum);
    }
    tally_free(&breakdown->tally);
    breakdown->tally = joined;
}

static void halve(const void *context, size_t place, BreakdownKey *key) {
    (void)context, (void)place;
    *key = (BreakdownKey){key->site, key->row / 2, key->column / 2};
}

void breakdown_add(Breakdown *breakdown, BreakdownKey key, const Cell *cell) {
    key = (BreakdownKey){key.site, key.row >> breakdown->shift, key.column >> breakdown->shift};
    cell_add(tally_keyed(&breakdown->tally, &key, sizeof key), cell);
    for (; breakdown->limit && breakdown->tally.sums.count > breakdown->limit &&
           breakdown->shift < LARGEST_SHIFT;
         breakdown->shift++)
        breakdown_regroup(breakdown, halve, NULL);
}

static int by_falling_time(const void *left, const void *right) {
    const RankSum *a = left, *b = right;
    if (a->sum.time_ns != b->sum.time_ns)
        return a->sum.time_ns > b->sum.time_ns ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

static void drop_row_past(const void *count, size_t place, BreakdownKey *key) {
    key->row = place < *(const size_t *)count ? key->row : NO_ID;
}

void breakdown_keep_heaviest(Breakdown *breakdown, size_t count) {
    if (breakdown->tally.sums.count <= count)
        return;
    qsort(breakdown->tally.sums.items, breakdown->tally.sums.count, sizeof(RankSum),
          by_falling_time);
    breakdown_regroup(breakdown, drop_row_past, &count);
}
