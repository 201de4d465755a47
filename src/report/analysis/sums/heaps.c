#include "report/analysis/sums/heaps.h"

#include "report/model/census.h"
#include "report/model/waiting.h"

#include <stdlib.h>

Heaps heaps_new(const Profile *profile) {
    return (Heaps){.code = code_tree_new(profile),
                   .calls = allocate(profile->paths.count, sizeof(PathCalls)),
                   .busiest_work_ns = census_of(profile).busiest_work_ns};
}

void heaps_free(Heaps *heaps) {
    code_tree_free(&heaps->code);
    free(heaps->heaps.items);
    index_free(&heaps->keys);
    free(heaps->calls);
    own_times_free(&heaps->own_times);
}

static HeapKey key_of(Heaps *heaps, const Rank *rank, const Sample *sample) {
    bool is_in_pass = sample->before != NO_ID && sample->passes;
    return (HeapKey){code_of_path(&heaps->code, sample->path),
                     sample->before,
                     (uint8_t)(is_in_pass * sample->span),
                     (uint8_t)sample->waited,
                     is_busiest(heaps, rank),
                     sample->works_before_poll};
}

static void add_to_heap(Heaps *heaps, const Heap *more) {
    Heap *heap = VEC_FOR_KEY(heaps->heaps, heaps->keys, more->key);
    heap->key = more->key;
    heap->path = more->path;
    heap->time_ns += more->time_ns;
    heap->weighed_ns += more->weighed_ns;
    heap->samples += more->samples;
    heap->passes += more->passes;
}

static void add_to_calls(PathCalls *sum, const Cell *cell, bool of_busiest) {
    sum->wait_ns += (double)cell->wait_ns;
    sum->spent_ns += (double)cell->time_ns + (double)cell->compute_ns;
    if (cell->key.size == SIZE_EMPTY_POLL) {
        *(of_busiest ? &sum->busiest_polled_ns : &sum->others_polled_ns) +=
            (double)cell_useful_ns(cell);
        return;
    }
    sum->calls += (double)cell->calls;
    sum->compute_ns += (double)cell->compute_ns;
    sum->compute_squares += cell->compute_squares;
}

void heaps_add_rank(Heaps *heaps, const RankDetail *detail) {
    const Rank *rank = rank_of(heaps->code.profile, detail);
    VEC_EACH (cell, detail->cells)
        add_to_calls(&heaps->calls[cell->key.path], cell, is_busiest(heaps, rank));
    VEC_EACH (sample, detail->samples) {
        if (sample->is_dormant || !sample->time_ns)
            continue;
        add_to_heap(heaps, &(Heap){.key = key_of(heaps, rank, sample),
                                   .path = sample->path,
                                   .time_ns = (double)sample->time_ns,
                                   .weighed_ns = sample->weight * (double)sample->time_ns,
                                   .samples = (double)sample->samples,
                                   .passes = (double)sample->passes / WHOLE_PASS});
        heaps->samples += sample->weight ? (double)sample->samples : 0;
    }
    own_times_add_rank(&heaps->own_times, &heaps->code, detail);
}

/* Each side numbers the code as it meets it, so a heap travels with its path instead. */
void heaps_join(Heaps *heaps, Parcel *parcel) {
    size_t paths = parcel->profile->paths.count;
    PARCEL_ROWS (heap, parcel, heaps->heaps) {
        carry_id(parcel, &heap.path, paths);
        carry_optional_id(parcel, &heap.key.before, paths);
        heap.key.span = (uint8_t)carry_number(parcel, heap.key.span, SPAN_BINS);
        heap.key.waited = (uint8_t)carry_number(parcel, heap.key.waited, WAITED_BINS);
        heap.key.is_busiest = (uint8_t)carry_number(parcel, heap.key.is_busiest, 2);
        heap.key.works_before_poll = (uint8_t)carry_number(parcel, heap.key.works_before_poll, 2);
        JOIN_FIELD(parcel, heap.time_ns);
        JOIN_FIELD(parcel, heap.weighed_ns);
        JOIN_FIELD(parcel, heap.samples);
        JOIN_FIELD(parcel, heap.passes);
        parcel_require(parcel, !heap.key.span || heap.key.before != NO_ID);
        if (!is_unpacking(parcel))
            continue;
        heap.key.code = code_of_path(&heaps->code, heap.path);
        add_to_heap(heaps, &heap);
    }
    for (Id path = 0; path < paths; path++) {
        JOIN_FIELD(parcel, heaps->calls[path].calls);
        JOIN_FIELD(parcel, heaps->calls[path].wait_ns);
        JOIN_FIELD(parcel, heaps->calls[path].spent_ns);
        JOIN_FIELD(parcel, heaps->calls[path].compute_ns);
        JOIN_FIELD(parcel, heaps->calls[path].compute_squares);
        JOIN_FIELD(parcel, heaps->calls[path].busiest_polled_ns);
        JOIN_FIELD(parcel, heaps->calls[path].others_polled_ns);
    }
    JOIN_FIELD(parcel, heaps->samples);
    own_times_join(&heaps->own_times, &heaps->code, parcel);
}

const Heap *heap_of(Heaps *heaps, const Rank *rank, const Sample *sample) {
    HeapKey key = key_of(heaps, rank, sample);
    Id id = index_find(&heaps->keys, &key, sizeof key);
    return id == NO_ID ? NULL : &heaps->heaps.items[id];
}
