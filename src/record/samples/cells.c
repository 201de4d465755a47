#include "record/samples/cells.h"

#include <string.h>

enum { BUCKET_BITS = 13 };

/* Cells are only ever pushed on the front of a chain, which needs no lock. */
static Ref buckets[1 << BUCKET_BITS];

static Ref *bucket_of(const ImageSampleKey *key) {
    uint64_t words[sizeof *key / sizeof(uint64_t)], hash = 0;
    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < LENGTH(words); i++)
        hash = scatter((hash >> 32 | hash << 32) ^ words[i]);
    return &buckets[hash >> (64 - BUCKET_BITS)];
}

static SampleCell *find_or_add(const ImageSampleKey *key, Need need) {
    Ref *bucket = bucket_of(key), first = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    for (Ref ref = first; ref;) {
        SampleCell *cell = record_at(ref);
        if (!memcmp(&cell->counts.key, key, sizeof *key))
            return cell;
        ref = cell->next_in_bucket;
    }
    SampleCell head = {.counts.key = *key, .next_in_bucket = first};
    SampleCell *cell = store_add(RECORD_SAMPLE_CELL, &head, sizeof head, sizeof head, need);
    while (cell && !__atomic_compare_exchange_n(bucket, &cell->next_in_bucket, ref_of(cell), true,
                                                __ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
        continue;
    return cell;
}

SampleCell *sample_cell(const ImageSampleKey *key) { return find_or_add(key, SPARE); }

SampleCell *sample_cell_or_fold(const ImageSampleKey *key) {
    ImageSampleKey folded = {
        .thread = key->thread, .activity = key->activity, .file = key->file & ~(Ref)FILE_REF_MASK};
    SampleCell *cell = sample_cell(key);
    if (!cell)
        NOTE_ONCE("The samples filled their part of MPIPROF_MEMORY, so some have no routine.");
    return cell ? cell : find_or_add(&folded, ESSENTIAL);
}
