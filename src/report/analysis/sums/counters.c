#include "report/analysis/sums/counters.h"

#include <stdlib.h>

static CounterSum *new_rows(const Profile *profile, size_t rows) {
    return allocate(rows * profile->counters.count, sizeof(CounterSum));
}

Counters counters_new(const Profile *profile) {
    return (Counters){profile, ipc_pair(profile), new_rows(profile, 1),
                      new_rows(profile, profile->regions.count),
                      .over_ranks = allocate(profile->counters.count, sizeof(Spread))};
}

static void add_count(CounterSum *row, const RegionCount *count) {
    CounterSum more = counter_sum_of(count);
    counter_sum_add(&row[count->counter], &more);
}

void counter_row_add_rank(CounterSum *row, const RankDetail *detail) {
    VEC_EACH (count, detail->counts)
        add_count(row, count);
}

static void add_row(const Counters *counters, CounterSum *sum, const CounterSum *more) {
    for (size_t i = 0; i < counters->profile->counters.count; i++)
        counter_sum_add(&sum[i], &more[i]);
}

void counters_add_rank(Counters *counters, const RankDetail *detail) {
    if (!detail->counts.count)
        return;
    CounterSum *own = new_rows(counters->profile, 1);
    counter_row_add_rank(own, detail);
    add_row(counters, counters->whole, own);
    VEC_EACH (count, detail->counts)
        if (count->region != NO_ID)
            add_count(counters_row(counters, counters->own, count->region), count);
    for (size_t i = 0; i < counters->profile->counters.count; i++)
        if (own[i].parts && count_is_known(&own[i].outside))
            spread_add(&counters->over_ranks[i], detail->rank, count_value(&own[i].outside));
    double ipc = ipc_of(counters->pair, own, false);
    if (!isnan(ipc))
        spread_add(&counters->ipc, detail->rank, whole_number(ipc * IPC_SCALE + 0.5));
    free(own);
}

static void join_side(Parcel *parcel, CountSum *sum) {
    JOIN_FIELD(parcel, sum->count);
    JOIN_FIELD(parcel, sum->enabled_ns);
    JOIN_FIELD(parcel, sum->missed_ns);
    JOIN_FIELD(parcel, sum->unseen_ns);
}

static void join_sums(Parcel *parcel, CounterSum *sums, size_t count) {
    for (CounterSum *sum = sums; sum < sums + count; sum++) {
        join_side(parcel, &sum->outside);
        join_side(parcel, &sum->in_mpi);
        JOIN_FIELD(parcel, sum->parts);
    }
}

void counters_join(Counters *counters, Parcel *parcel) {
    size_t count = counters->profile->counters.count;
    parcel_agree(parcel, count);
    join_sums(parcel, counters->whole, count);
    join_sums(parcel, counters->own, count * counters->profile->regions.count);
    for (size_t i = 0; i < count; i++)
        JOIN_FIELD(parcel, counters->over_ranks[i]);
    JOIN_FIELD(parcel, counters->ipc);
}

/* For each region, the first that has its name. */
static Id *first_namesakes(const Profile *profile) {
    Id *first = allocate(profile->regions.count, sizeof *first);
    Id *by_name = allocate(profile->regions.count, sizeof *by_name);
    Index names = {0};
    for (Id id = 0; id < profile->regions.count; id++) {
        size_t known = index_count(&names);
        Id name = index_add(&names, &profile->regions.items[id].name, sizeof(const char *));
        if (name == known)
            by_name[name] = id;
        first[id] = by_name[name];
    }
    index_free(&names);
    free(by_name);
    return first;
}

/* A region within one of its own name counts once for that name. */
void counters_finish(Counters *counters) {
    const Profile *profile = counters->profile;
    if (!profile->counters.count)
        return;
    counters->inclusive = new_rows(profile, profile->regions.count);
    counters->by_name = new_rows(profile, profile->regions.count);
    Id *first = first_namesakes(profile);
    Id *last_added = allocate(profile->regions.count, sizeof *last_added); /* plus one */
    for (Id id = 0; id < profile->regions.count; id++) {
        const CounterSum *own = counters_row(counters, counters->own, id);
        for (Id outer = id; outer != NO_ID; outer = profile->regions.items[outer].parent) {
            add_row(counters, counters_row(counters, counters->inclusive, outer), own);
            if (last_added[first[outer]] != id + 1)
                add_row(counters, counters_row(counters, counters->by_name, first[outer]), own);
            last_added[first[outer]] = id + 1;
        }
    }
    free(last_added);
    free(first);
}

void counters_free(Counters *counters) {
    free(counters->whole);
    free(counters->own);
    free(counters->over_ranks);
    free(counters->inclusive);
    free(counters->by_name);
}
