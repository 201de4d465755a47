#include "report/analysis/sums/timeline.h"

#include "report/model/census.h"

#include <math.h>

/* A rank counts in a slice if it was recorded for this much of it. */
static const double LEAST_RECORDED = 0.25;

Timeline timeline_new(const Profile *profile) {
    return (Timeline){.span_ns = census_of(profile).ages.most};
}

static uint64_t between(uint64_t before, uint64_t after, double share) {
    return whole_number((double)before + share * ((double)after - (double)before));
}

/* Walks a rank's readings forwards. */
typedef struct {
    Reading before;
    const Reading *next, *end;
    Reading last;        /* at the rank's end, which may be well after its latest reading */
    uint64_t peak_bytes; /* of the readings that the latest step passed */
} Cursor;

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static bool tells_pauses(const RankDetail *detail) { return detail->readings.items[0].peak_bytes; }

static Reading last_reading(const Rank *rank, const RankDetail *detail) {
    Reading last = detail->readings.items[detail->readings.count - 1];
    uint64_t bytes_sent = 0, peak_bytes = 0;
    VEC_EACH (cell, detail->cells)
        bytes_sent += cell->bytes_sent;
    VEC_EACH (reading, detail->readings)
        peak_bytes = larger(peak_bytes, reading->peak_bytes);
    bool peaked_since = tells_pauses(detail) && rank->peak_resident_bytes > peak_bytes;
    return (Reading){.at_ns = larger(rank->wall_ns, last.at_ns),
                     .mpi_ns = larger(rank->mpi_ns, last.mpi_ns),
                     .calls = larger(rank->calls, last.calls),
                     .bytes_sent = larger(bytes_sent, last.bytes_sent),
                     .resident_bytes =
                         rank->resident_bytes ? rank->resident_bytes : last.resident_bytes,
                     .peak_bytes = peaked_since ? rank->peak_resident_bytes : 0,
                     .paused_ns = tells_pauses(detail) ? rank->paused_ns : 0};
}

static void pass(Cursor *cursor, const Reading *reading) {
    cursor->before = *reading;
    cursor->peak_bytes =
        larger(cursor->peak_bytes, larger(reading->peak_bytes, reading->resident_bytes));
}

/* Past the rank's end it gives the last reading, with that one's time. */
static Reading reading_at(Cursor *cursor, uint64_t at_ns) {
    cursor->peak_bytes = 0;
    while (cursor->next < cursor->end && cursor->next->at_ns <= at_ns)
        pass(cursor, cursor->next++);
    if (cursor->next == cursor->end && cursor->last.at_ns <= at_ns) {
        pass(cursor, &cursor->last);
        return cursor->last;
    }
    const Reading *from = &cursor->before;
    const Reading *to = cursor->next < cursor->end ? cursor->next : &cursor->last;
    double share = ratio((double)(at_ns - from->at_ns), (double)(to->at_ns - from->at_ns));
    return (Reading){.at_ns = at_ns,
                     .mpi_ns = between(from->mpi_ns, to->mpi_ns, share),
                     .calls = between(from->calls, to->calls, share),
                     .bytes_sent = between(from->bytes_sent, to->bytes_sent, share),
                     .resident_bytes = between(from->resident_bytes, to->resident_bytes, share),
                     .paused_ns = between(from->paused_ns, to->paused_ns, share)};
}

static void note_coarseness(Timeline *timeline, const Rank *rank, const RankDetail *detail) {
    uint64_t previous = rank->init_ns;
    VEC_EACH (reading, detail->readings) {
        if (reading->at_ns <= previous)
            continue;
        if (reading->at_ns - previous > timeline->coarsest_ns)
            timeline->coarsest_ns = reading->at_ns - previous;
        previous = reading->at_ns;
    }
}

/* Where the readings do not tell when a rank paused, it may have been in any slice without calls.
 */
static double paused_between(const Rank *rank, const RankDetail *detail, const Reading *start,
                             const Reading *end) {
    uint64_t span_ns = less_by(end->at_ns, start->at_ns);
    bool is_silent = end->calls == start->calls && end->mpi_ns == start->mpi_ns;
    if (!tells_pauses(detail) && is_silent && rank->paused_ns >= span_ns)
        return (double)span_ns;
    return (double)less_by(end->paused_ns, start->paused_ns);
}

static void add_activity(Slice *slice, double slice_ns, const Rank *rank, const RankDetail *detail,
                         const Reading *start, const Reading *end) {
    double paused_ns = paused_between(rank, detail, start, end);
    double recorded_ns = (double)less_by(end->at_ns, start->at_ns) - paused_ns;
    double weight = ratio((double)detail->in_mpi_ns, (double)rank->mpi_ns);
    double share = ratio(weight * (double)less_by(end->mpi_ns, start->mpi_ns), recorded_ns);
    if (recorded_ns >= LEAST_RECORDED * slice_ns)
        spread_add(&slice->mpi_ns, detail->rank, whole_number(fmin(1, share) * slice_ns));
    else
        slice->paused_ranks += paused_ns > 0;
    slice->calls += (double)less_by(end->calls, start->calls);
    slice->bytes_sent += (double)less_by(end->bytes_sent, start->bytes_sent);
    slice->paused_ns += paused_ns;
}

/* A rank that has run out of work sits in one last call, as in an ensemble or a farm of tasks. */
static bool calls_late_in_run(const Timeline *timeline, Cursor cursor) {
    uint64_t start_ns = cursor.before.at_ns, tenth_ns = timeline->span_ns / 10;
    uint64_t calls = reading_at(&cursor, start_ns + 8 * tenth_ns).calls;
    return reading_at(&cursor, start_ns + 9 * tenth_ns).calls > calls + 1;
}

MemoryCourse timeline_add_rank(Timeline *timeline, const Rank *rank, const RankDetail *detail) {
    MemoryCourse memory = {0};
    if (!detail->readings.count)
        return memory;
    note_coarseness(timeline, rank, detail);
    const Reading *first = detail->readings.items;
    Cursor cursor = {{.at_ns = rank->init_ns, .resident_bytes = first->resident_bytes},
                     first,
                     first + detail->readings.count,
                     .last = last_reading(rank, detail)};
    double slice_ns = (double)timeline->span_ns / TIMELINE_SLICES;
    bool lasts = calls_late_in_run(timeline, cursor);
    Reading start = reading_at(&cursor, rank->init_ns);
    for (unsigned i = 0; i < TIMELINE_SLICES; i++) {
        uint64_t left_ns = timeline->span_ns / TIMELINE_SLICES * (TIMELINE_SLICES - 1 - i);
        /* The last slice also takes the readings that rounding has put past the end. */
        Reading end =
            reading_at(&cursor, left_ns ? rank->init_ns + timeline->span_ns - left_ns : UINT64_MAX);
        Slice *slice = &timeline->slices[i];
        add_activity(slice, slice_ns, rank, detail, &start, &end);
        slice->lasting_calls += lasts * (double)less_by(end.calls, start.calls);
        slice->lasting_bytes += lasts * (double)less_by(end.bytes_sent, start.bytes_sent);
        if (end.at_ns > start.at_ns)
            spread_add(&slice->peak_bytes, detail->rank,
                       cursor.peak_bytes ? cursor.peak_bytes : end.resident_bytes);
        memory.bytes[i / TIMELINE_QUARTER] = end.resident_bytes;
        start = end;
    }
    return memory;
}

void timeline_join(Timeline *timeline, Parcel *parcel) {
    join_most(parcel, &timeline->coarsest_ns);
    for (Slice *slice = timeline->slices; slice < timeline->slices + TIMELINE_SLICES; slice++) {
        JOIN_FIELD(parcel, slice->mpi_ns);
        JOIN_FIELD(parcel, slice->peak_bytes);
        JOIN_FIELD(parcel, slice->calls);
        JOIN_FIELD(parcel, slice->bytes_sent);
        JOIN_FIELD(parcel, slice->paused_ns);
        JOIN_FIELD(parcel, slice->lasting_calls);
        JOIN_FIELD(parcel, slice->lasting_bytes);
        JOIN_FIELD(parcel, slice->paused_ranks);
    }
}
