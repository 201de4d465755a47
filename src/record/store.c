#include "record/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

ImageHeader *image;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t cap, charged;

void store_open(void *memory, size_t bytes) {
    image = memory;
    image->used = charged = sizeof *image;
    cap = bytes;
    store_add(RECORD_LAYOUT, &THIS_IMAGE_LAYOUT, sizeof(ImageLayout), sizeof(ImageLayout),
              ESSENTIAL);
}

static bool charge(size_t bytes, Need need) {
    size_t limit = need == ESSENTIAL ? cap + STORE_RESERVE : cap;
    if (__atomic_load_n(&charged, __ATOMIC_RELAXED) + bytes > limit)
        return false;
    if (__atomic_add_fetch(&charged, bytes, __ATOMIC_RELAXED) <= limit)
        return true;
    __atomic_sub_fetch(&charged, bytes, __ATOMIC_RELAXED);
    return false;
}

static void *append(RecordType type, const void *head, size_t head_bytes, const char *text,
                    size_t bytes, Need need) {
    bytes = (bytes + IMAGE_ALIGNMENT - 1) & ~(size_t)(IMAGE_ALIGNMENT - 1);
    if (!charge(bytes, need))
        return NULL;
    pthread_mutex_lock(&lock);
    char *record = record_at((Ref)image->used);
    memcpy(record, head, head_bytes);
    memcpy(record + head_bytes, text, strlen(text));
    *(Record *)record = (Record){type, (uint32_t)bytes};
    /* Snapshots take no lock, and must see only whole records. */
    __atomic_store_n(&image->used, image->used + bytes, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&lock);
    return record;
}

void *store_add(RecordType type, const void *head, size_t head_bytes, size_t bytes, Need need) {
    return append(type, head, head_bytes, "", bytes, need);
}

void *store_add_text(RecordType type, const void *head, size_t text_offset, const char *text,
                     Need need) {
    return append(type, head, text_offset, text, text_offset + strlen(text) + 1, need);
}

void store_fact(FactKind kind, const char *text) {
    store_add_text(RECORD_FACT, &(ImageFact){.kind = kind}, offsetof(ImageFact, text), text,
                   ESSENTIAL);
}

void *store_allocate(size_t bytes) {
    if (!charge(bytes, DETAIL))
        return NULL;
    KEEP_ERRNO;
    void *memory = calloc(1, bytes);
    if (!memory)
        __atomic_sub_fetch(&charged, bytes, __ATOMIC_RELAXED);
    return memory;
}

void store_release(void *memory, size_t bytes) {
    KEEP_ERRNO;
    if (memory)
        __atomic_sub_fetch(&charged, bytes, __ATOMIC_RELAXED);
    free(memory);
}

const Record *store_next(const Record *previous) {
    size_t offset = previous ? ref_of(previous) + previous->bytes : sizeof *image;
    return offset < __atomic_load_n(&image->used, __ATOMIC_ACQUIRE) ? record_at((Ref)offset) : NULL;
}
