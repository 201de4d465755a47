#include "report/views/html/breakdown.h"

#include "report/model/waiting.h"

#include <stdlib.h>
#include <string.h>

/* Past this, every rank is in one group, and only the number of sites is left to count. */
enum { LARGEST_SHIFT = 30 };

static void add_entry(Breakdown *breakdown, const BreakdownEntry *entry) {
    bool as_before =
        breakdown->entries.count &&
        !memcmp(&breakdown->entries.items[breakdown->latest].key, &entry->key, sizeof entry->key);
    if (!as_before)
        breakdown->latest = index_add(&breakdown->index, &entry->key, sizeof entry->key);
    if (breakdown->latest == breakdown->entries.count)
        VEC_ADD(breakdown->entries)->key = entry->key;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        breakdown->entries.items[breakdown->latest].sums[measure] += entry->sums[measure];
}

/* Sums the entries whose keys have been made equal. */
static void merge_entries(Breakdown *breakdown) {
    Breakdown merged = {.limit = breakdown->limit, .shift = breakdown->shift};
    VEC_EACH (entry, breakdown->entries)
        add_entry(&merged, entry);
    breakdown_free(breakdown);
    *breakdown = merged;
}

static void coarsen(Breakdown *breakdown) {
    breakdown->shift++;
    VEC_EACH (entry, breakdown->entries) {
        entry->key.row /= 2;
        entry->key.column /= 2;
    }
    merge_entries(breakdown);
}

void breakdown_add(Breakdown *breakdown, BreakdownKey key, const Cell *cell) {
    BreakdownEntry entry = {{key.site, key.row >> breakdown->shift, key.column >> breakdown->shift},
                            {[MEASURE_CALLS] = cell->calls,
                             [MEASURE_TIME] = cell->time_ns,
                             [MEASURE_WAIT] = cell->wait_ns,
                             [MEASURE_TRANSFER] = cell_transfer_ns(cell),
                             [MEASURE_COMPUTE] = cell_useful_ns(cell),
                             [MEASURE_MESSAGES_SENT] = cell->messages_sent,
                             [MEASURE_BYTES_SENT] = cell->bytes_sent,
                             [MEASURE_MESSAGES_RECEIVED] = cell->messages_received,
                             [MEASURE_BYTES_RECEIVED] = cell->bytes_received}};
    add_entry(breakdown, &entry);
    while (breakdown->limit && breakdown->entries.count > breakdown->limit &&
           breakdown->shift < LARGEST_SHIFT)
        coarsen(breakdown);
}

static int by_falling_time(const void *left, const void *right) {
    const BreakdownEntry *a = left, *b = right;
    if (a->sums[MEASURE_TIME] != b->sums[MEASURE_TIME])
        return a->sums[MEASURE_TIME] > b->sums[MEASURE_TIME] ? -1 : 1;
    return memcmp(&a->key, &b->key, sizeof a->key);
}

void breakdown_keep_heaviest(Breakdown *breakdown, size_t count) {
    if (breakdown->entries.count <= count)
        return;
    qsort(breakdown->entries.items, breakdown->entries.count, sizeof(BreakdownEntry),
          by_falling_time);
    for (size_t i = count; i < breakdown->entries.count; i++)
        breakdown->entries.items[i].key.row = NO_ID;
    merge_entries(breakdown);
}

void breakdown_free(Breakdown *breakdown) {
    free(breakdown->entries.items);
    index_free(&breakdown->index);
}
