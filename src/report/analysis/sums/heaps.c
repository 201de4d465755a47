#include "report/analysis/sums/heaps.h"

#include "report/model/threads.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Measured against the median, which a few idle servers do not move. */
static uint64_t busiest_work_ns(const Profile *profile) {
    VEC(uint64_t) works = {0};
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            *VEC_ADD(works) = rank->work_ns;
    if (!works.count)
        return 0;
    qsort(works.items, works.count, sizeof *works.items, ascending);
    uint64_t most = works.items[works.count - 1], median = works.items[(works.count - 1) / 2];
    free(works.items);
    return most - (most - median) / 4;
}

Heaps heaps_new(const Profile *profile) {
    return (Heaps){.code = code_tree_new(profile),
                   .calls = allocate(profile->paths.count, sizeof(PathCalls)),
                   .busiest_work_ns = busiest_work_ns(profile)};
}

void heaps_free(Heaps *heaps) {
    code_tree_free(&heaps->code);
    free(heaps->heaps.items);
    index_free(&heaps->keys);
    free(heaps->calls);
}

static HeapKey key_of(Heaps *heaps, const Rank *rank, const Sample *sample) {
    bool is_in_pass = sample->before != NO_ID && sample->passes;
    return (HeapKey){code_of_path(&heaps->code, sample->path), sample->before,
                     (uint8_t)(is_in_pass * sample->span), (uint8_t)sample->waited,
                     is_busiest(heaps, rank)};
}

void heaps_add_rank(Heaps *heaps, const RankDetail *detail) {
    const Rank *rank = rank_of(heaps->code.profile, detail);
    VEC_EACH (cell, detail->cells) {
        PathCalls *sum = &heaps->calls[cell->key.path];
        sum->calls += cell->key.size == SIZE_EMPTY_POLL ? 0 : (double)cell->calls;
        sum->wait_ns += (double)cell->wait_ns;
        sum->spent_ns += (double)cell->time_ns + (double)cell->compute_ns;
    }
    VEC_EACH (sample, detail->samples) {
        if (sample->is_dormant || !sample->time_ns)
            continue;
        HeapKey key = key_of(heaps, rank, sample);
        Heap *heap = VEC_FOR_KEY(heaps->heaps, heaps->keys, key);
        heap->key = key;
        heap->path = sample->path;
        heap->time_ns += (double)sample->time_ns;
        heap->weighed_ns += sample->weight * (double)sample->time_ns;
        heap->samples += (double)sample->samples;
        heap->passes += (double)sample->passes / WHOLE_PASS;
        heaps->samples += sample->weight ? (double)sample->samples : 0;
    }
}

const Heap *heap_of(Heaps *heaps, const Rank *rank, const Sample *sample) {
    HeapKey key = key_of(heaps, rank, sample);
    Id id = index_find(&heaps->keys, &key, sizeof key);
    return id == NO_ID ? NULL : &heaps->heaps.items[id];
}
