#include "report/views/compare/counters.h"

#include "base/events.h"
#include "report/model/labels.h"
#include "report/views/compare/lists.h"
#include "report/views/print/counters.h"

#include <stdlib.h>
#include <string.h>

/* A change in a region is listed from this share of the counter's total on. */
static const double LEAST_SHARE = 0.02;

typedef struct {
    const char *counter, *part; /* the part is "outside MPI", "in MPI", "all" or a region */
    bool is_region;
    Figure counts[2];
    double weight;
} Change;

typedef VEC(Change) Changes;

static Profile *profile_of(const Comparison *comparison, size_t run) {
    return comparison->runs[run].summary->profile;
}

static const Counters *counters_of(const Comparison *comparison, size_t run) {
    return &comparison->runs[run].summary->counters;
}

/* An IPM log has no counts apart from MPI, so the other run's are then taken whole too. */
static bool is_split(const Comparison *comparison) {
    return !(comparison->absent & ABSENT_COUNTS_IN_MPI);
}

static CountSum main_side(const Comparison *comparison, const CounterSum *sum) {
    return is_split(comparison) ? sum->outside : count_sum_whole(sum);
}

static Figure per_rank(const Comparison *comparison, size_t run, Id counter, CountSum sum) {
    double count =
        ratio((double)count_value(&sum), counters_of(comparison, run)->over_ranks[counter].ranks);
    Figure figure = as_real(UNIT_COUNT, count);
    figure.text = count_text(profile_of(comparison, run), counter, count, count_is_estimate(&sum));
    return known_if(count_is_known(&sum), figure);
}

static void add_totals(const Comparison *comparison, const Id *ids, Changes *changes) {
    const char *name = profile_of(comparison, 0)->counters.items[ids[0]];
    Change outside = {.counter = name, .part = is_split(comparison) ? "outside MPI" : "all"};
    Change in_mpi = {.counter = name, .part = "in MPI"};
    for (size_t run = 0; run < 2; run++) {
        const CounterSum *sum = &counters_of(comparison, run)->whole[ids[run]];
        outside.counts[run] = per_rank(comparison, run, ids[run], main_side(comparison, sum));
        in_mpi.counts[run] = per_rank(comparison, run, ids[run], sum->in_mpi);
    }
    *VEC_ADD(*changes) = outside;
    if (is_split(comparison))
        *VEC_ADD(*changes) = in_mpi;
}

static void add_regions(const Comparison *comparison, const Id *ids, Changes *changes) {
    Index labels = {0};
    size_t first = changes->count;
    double total = 0;
    for (size_t run = 0; run < 2; run++) {
        Profile *profile = profile_of(comparison, run);
        const Counters *counters = counters_of(comparison, run);
        total = fmax(total, per_rank(comparison, run, ids[run],
                                     main_side(comparison, &counters->whole[ids[run]]))
                                .real);
        for (Id region = 0; region < profile->regions.count; region++) {
            const CounterSum *sum = counters_row(counters, counters->own, region) + ids[run];
            const char *label = region_label(profile, region);
            size_t place = first + index_add(&labels, label, strlen(label));
            if (place == changes->count)
                *VEC_ADD(*changes) = (Change){
                    .counter = profile->counters.items[ids[run]], .part = label, .is_region = true};
            changes->items[place].counts[run] =
                per_rank(comparison, run, ids[run], main_side(comparison, sum));
        }
    }
    for (size_t i = first; i < changes->count; i++) {
        Change *change = &changes->items[i];
        change->weight = ratio(fabs(change->counts[1].real - change->counts[0].real), total);
    }
    index_free(&labels);
}

static void add_ipc(const Comparison *comparison, Changes *changes) {
    Change change = {.counter = IPC_NAME, .part = is_split(comparison) ? "outside MPI" : "all"};
    for (size_t run = 0; run < 2; run++) {
        const Counters *counters = counters_of(comparison, run);
        if (counters->pair.cycles == NO_ID)
            return;
        CounterSum both[] = {
            {.outside = main_side(comparison, &counters->whole[counters->pair.instructions])},
            {.outside = main_side(comparison, &counters->whole[counters->pair.cycles])}};
        change.counts[run] = ipc_figure(profile_of(comparison, run), (IpcPair){0, 1}, both, false);
    }
    *VEC_ADD(*changes) = change;
}

static int largest_first(const void *left, const void *right) {
    const Change *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return strcmp(a->counter, b->counter) ?: strcmp(a->part, b->part);
}

static Changes find_changes(const Comparison *comparison) {
    const Profile *a = profile_of(comparison, 0), *b = profile_of(comparison, 1);
    Changes changes = {0}, regions = {0};
    for (Id ids[2] = {0}; ids[0] < a->counters.count; ids[0]++)
        for (ids[1] = 0; ids[1] < b->counters.count; ids[1]++)
            if (events_are_same(a->counters.items[ids[0]], b->counters.items[ids[1]])) {
                add_totals(comparison, ids, &changes);
                add_regions(comparison, ids, &regions);
                break;
            }
    add_ipc(comparison, &changes);
    if (regions.count)
        qsort(regions.items, regions.count, sizeof(Change), largest_first);
    VEC_EACH (change, regions)
        *VEC_ADD(changes) = *change;
    free(regions.items);
    return changes;
}

bool share_counters(const Comparison *comparison) {
    Changes changes = find_changes(comparison);
    free(changes.items);
    return changes.count;
}

void put_counter_changes(const Comparison *comparison, size_t top, FILE *out) {
    Changes changes = find_changes(comparison);
    if (!changes.count)
        return;
    fputs("\nCounters (mean per rank; regions without their children)\n", out);
    Grid grid = grid_start(out, FORMAT_TEXT, "change|A|B|<counter|>where");
    size_t regions = 0;
    VEC_EACH (change, changes) {
        if (change->is_region && (change->weight < LEAST_SHARE || regions++ >= top))
            break;
        const Figure *a = &change->counts[0], *b = &change->counts[1];
        GRID_PUT(&grid, as_text(a->type && b->type ? relative_change(a->real, b->real).text : "-"),
                 dash_unless(a->type, *a), dash_unless(b->type, *b), as_text(change->counter),
                 as_text(change->part));
    }
    grid_end(&grid);
    free(changes.items);
}

void add_counter_changes(const Comparison *comparison, Grid *grid) {
    Changes changes = find_changes(comparison);
    VEC_EACH (change, changes) {
        grid_set(grid, "by", as_text(change->is_region ? "region_counter" : "counter"));
        grid_set(grid, "name", as_text(change->part));
        grid_set(grid, "counter", as_text(change->counter));
        grid_set(grid, "count_a", change->counts[0]);
        grid_set(grid, "count_b", change->counts[1]);
        grid_end_row(grid);
    }
    free(changes.items);
}
