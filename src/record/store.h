/* This rank's image, and the cap on all memory that grows with the detail recorded. */
#ifndef MPIPROF_STORE_H
#define MPIPROF_STORE_H

#include "base/base.h"
#include "record/image.h"

/* Room past the cap for what keeps totals exact: threads, function names, overflow cells. */
#define STORE_RESERVE ((size_t)8 << 20)

typedef enum {
    SPARE, /* gets half the cap, so that days of samples leave room for the detail of MPI calls */
    DETAIL,
    ESSENTIAL
} Need;

extern HIDDEN ImageHeader *image;

/* `memory` is zeroed and holds cap + STORE_RESERVE bytes. */
void store_open(void *memory, size_t cap);

/* Appends a record: a copy of `head`, which starts with a Record, then zeros up to `bytes`.
 * Returns NULL if there is no room. It takes no lock, and is safe in a signal handler. */
void *store_add(RecordType type, const void *head, size_t head_bytes, size_t bytes, Need need);

/* Appends a record that ends in text, which starts at `text_offset`. */
void *store_add_text(RecordType type, const void *head, size_t text_offset, const char *text,
                     Need need);
void store_fact(FactKind kind, const char *text);

/* Tells the reader of something that limits the profile, once. */
#define NOTE_ONCE(sentence)                                                                        \
    do {                                                                                           \
        static bool noted;                                                                         \
        if (!noted && !__atomic_exchange_n(&noted, true, __ATOMIC_RELAXED))                        \
            store_fact(FACT_NOTE, sentence);                                                       \
    } while (0)

/* Zeroed private memory that counts against the cap; NULL past it. */
void *store_allocate(size_t bytes);
void store_release(void *memory, size_t bytes);

/* The same, but never released, and safe in a signal handler. */
void *store_allocate_lasting(size_t bytes, Need need);

/* To the estimate of what profiling has cost this rank. */
INLINE void store_add_cost(Ticks cost) {
    __atomic_add_fetch(&image->cost_other, cost, __ATOMIC_RELAXED);
}

INLINE Ref ref_of(const void *record) {
    return record ? (Ref)((const char *)record - (const char *)image) : 0;
}

INLINE void *record_at(Ref ref) { return (char *)image + ref; }

/* A list of records that only grows, and takes no lock. */
INLINE Ref list_head(const Ref *list) { return __atomic_load_n(list, __ATOMIC_ACQUIRE); }

/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes to both */
INLINE Ref list_push(Ref *list, const void *record, Ref *its_next) {
    Ref added = ref_of(record);
    while (!__atomic_compare_exchange_n(list, its_next, added, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return added;
}

/* Iterates over the records. Other threads may add more meanwhile. */
INLINE const Record *store_next(const Record *previous) {
    size_t offset = previous ? ref_of(previous) + previous->bytes : sizeof *image;
    return offset < __atomic_load_n(&image->used, __ATOMIC_ACQUIRE) ? record_at((Ref)offset) : NULL;
}

#endif
