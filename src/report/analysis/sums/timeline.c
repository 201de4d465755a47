#include "report/analysis/sums/timeline.h"

#include "report/model/ages.h"

Timeline timeline_new(const Profile *profile) {
    return (Timeline){.span_ns = ranks_ages(profile).most};
}

static uint64_t between(uint64_t before, uint64_t after, double share) {
    return whole_number((double)before + share * ((double)after - (double)before));
}

/* Walks a rank's readings forwards. */
typedef struct {
    Reading before;
    const Reading *next, *end;
} Cursor;

static Reading reading_at(Cursor *cursor, uint64_t at_ns) {
    while (cursor->next < cursor->end && cursor->next->at_ns <= at_ns)
        cursor->before = *cursor->next++;
    if (cursor->next == cursor->end)
        return cursor->before;
    const Reading *from = &cursor->before, *to = cursor->next;
    double share = ratio((double)(at_ns - from->at_ns), (double)(to->at_ns - from->at_ns));
    return (Reading){.mpi_ns = between(from->mpi_ns, to->mpi_ns, share),
                     .calls = between(from->calls, to->calls, share),
                     .bytes_sent = between(from->bytes_sent, to->bytes_sent, share),
                     .resident_bytes = between(from->resident_bytes, to->resident_bytes, share)};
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

MemoryCourse timeline_add_rank(Timeline *timeline, const Rank *rank, const RankDetail *detail) {
    MemoryCourse memory = {0};
    if (!detail->readings.count)
        return memory;
    note_coarseness(timeline, rank, detail);
    const Reading *first = detail->readings.items;
    Cursor cursor = {{.at_ns = rank->init_ns, .resident_bytes = first->resident_bytes},
                     first,
                     first + detail->readings.count};
    double weight = ratio((double)detail->in_mpi_ns, (double)rank->mpi_ns);
    Reading start = reading_at(&cursor, rank->init_ns);
    for (unsigned i = 0; i < TIMELINE_SLICES; i++) {
        uint64_t at_ns = rank->init_ns + timeline->span_ns / TIMELINE_SLICES * (i + 1);
        Reading end = reading_at(&cursor, at_ns);
        Slice *slice = &timeline->slices[i];
        spread_add(&slice->mpi_ns, detail->rank,
                   whole_number(weight * (double)less_by(end.mpi_ns, start.mpi_ns)));
        spread_add(&slice->resident_bytes, detail->rank, end.resident_bytes);
        slice->calls += (double)less_by(end.calls, start.calls);
        slice->bytes_sent += (double)less_by(end.bytes_sent, start.bytes_sent);
        memory.bytes[i / TIMELINE_QUARTER] = end.resident_bytes;
        start = end;
    }
    return memory;
}
