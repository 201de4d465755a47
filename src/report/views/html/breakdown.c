#include "report/views/html/breakdown.h"

#include "report/model/waiting.h"

#include <stdlib.h>

/* Past this, every rank is in one group, and only the number of sites is left to count. */
enum { LARGEST_SHIFT = 30 };

void breakdown_free(Breakdown *breakdown) {
    tally_free(&breakdown->tally);
    free(breakdown->latest.items);
    *breakdown =
        (Breakdown){breakdown->limit, breakdown->shift, .unrecorded = breakdown->unrecorded};
}

void breakdown_regroup(Breakdown *breakdown, KeyChange *change, const void *context) {
    Tally joined = {0};
    VEC_EACH (own, breakdown->tally.sums) {
        BreakdownKey key = breakdown_key(breakdown, own);
        change(context, (size_t)(own - breakdown->tally.sums.items), &key);
        cell_add(tally_keyed(&joined, &key, sizeof key), &own->sum);
    }
    breakdown_free(breakdown);
    breakdown->tally = joined;
}

static void halve(const void *context, size_t place, BreakdownKey *key) {
    (void)context, (void)place;
    *key = (BreakdownKey){key->site, key->row / 2, key->column / 2};
}

Cell *breakdown_find(Breakdown *breakdown, BreakdownKey key) {
    Tally *tally = &breakdown->tally;
    for (;; breakdown->shift++) {
        BreakdownKey group = {key.site, key.row >> breakdown->shift,
                              key.column >> breakdown->shift};
        Cell *sum = tally_keyed(tally, &group, sizeof group);
        if (!breakdown->limit || tally->sums.count <= breakdown->limit ||
            breakdown->shift == LARGEST_SHIFT) {
            VEC_GROW(breakdown->latest, (size_t)key.site + 1);
            breakdown->latest.items[key.site] =
                (LatestSum){group.row, group.column, tally->latest_row + 1};
            return sum;
        }
        breakdown_regroup(breakdown, halve, NULL);
    }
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

static void clear_unrecorded(Grid *grid, const Cell *sum, unsigned unrecorded) {
    if (unrecorded & UNRECORDED_SENT && !sum->messages_sent) {
        grid_set(grid, "messages_sent", (Figure){0});
        grid_set(grid, "bytes_sent", (Figure){0});
    }
    if (unrecorded & UNRECORDED_RECEIVED && !sum->messages_received)
        grid_set(grid, "messages_received", (Figure){0});
    if (unrecorded & UNRECORDED_RECEIVED && !sum->bytes_received)
        grid_set(grid, "bytes_received", (Figure){0});
}

void put_breakdown(Json *json, const char *name, const Breakdown *breakdown, Profile *profile,
                   const char *layout) {
    json_open(json, name, '{');
    json_put(json, "width", as_count(UINT64_C(1) << breakdown->shift));
    Grid grid = grid_within(json, "entries", layout);
    VEC_EACH (own, breakdown->tally.sums) {
        BreakdownKey key = breakdown_key(breakdown, own);
        grid_set_sum(&grid, profile, (Sum){.total = own->sum});
        grid_set(&grid, "site", as_id(key.site));
        grid_set(&grid, "row", as_id(key.row));
        grid_set(&grid, "column", as_id(key.column));
        grid_set(&grid, "transfer_ns", as_count(cell_transfer_ns(&own->sum)));
        grid_set(&grid, "compute_ns", as_count(own->sum.compute_ns));
        if (breakdown->unrecorded)
            clear_unrecorded(&grid, &own->sum, breakdown->unrecorded[key.row]);
        grid_end_row(&grid);
    }
    grid_end(&grid);
    json_close(json, '}');
}

static int falling(const void *a, const void *b) {
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

double cut_off(Weights *weights, size_t most) {
    double least = 0;
    if (weights->count > most) {
        qsort(weights->items, weights->count, sizeof(double), falling);
        least = fmax(0, weights->items[most]);
    }
    free(weights->items);
    return least;
}
