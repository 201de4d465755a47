#include "record/store.h"

#include "base/pages.h"
#include "base/side_stack.h"
#include "record/image_memory.h"

#include <stdlib.h>
#include <string.h>

ImageHeader *image;

static size_t cap, charged;
static size_t reserved; /* runs ahead of image->used while records are being written */

void store_open(void *memory, size_t bytes) {
    image = memory;
    image->used = reserved = charged = sizeof *image;
    cap = bytes;
    store_add(RECORD_LAYOUT, &THIS_IMAGE_LAYOUT, sizeof(ImageLayout), sizeof(ImageLayout),
              ESSENTIAL);
}

static bool charge(size_t bytes, Need need) {
    size_t limit = need == ESSENTIAL ? cap + STORE_RESERVE : need == DETAIL ? cap : cap / 2;
    if (__atomic_load_n(&charged, __ATOMIC_RELAXED) + bytes > limit)
        return false;
    if (__atomic_add_fetch(&charged, bytes, __ATOMIC_RELAXED) <= limit)
        return true;
    __atomic_sub_fetch(&charged, bytes, __ATOMIC_RELAXED);
    return false;
}

/* Snapshots must see only whole records. A writer that is held up, perhaps by the signal handler
 * that is now writing the next record, publishes that one too when it has finished. */
static void publish_whole_records(void) {
    uint64_t used = __atomic_load_n(&image->used, __ATOMIC_SEQ_CST);
    while (used < __atomic_load_n(&reserved, __ATOMIC_SEQ_CST)) {
        uint32_t bytes =
            __atomic_load_n(&((Record *)record_at((Ref)used))->bytes, __ATOMIC_SEQ_CST);
        if (!bytes)
            return;
        if (__atomic_compare_exchange_n(&image->used, &used, used + bytes, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST))
            used += bytes;
    }
}

static Record *reserve(size_t bytes) {
    size_t start = __atomic_load_n(&reserved, __ATOMIC_SEQ_CST);
    do
        if (!image_memory_reaches(start + bytes))
            return NULL;
    while (!__atomic_compare_exchange_n(&reserved, &start, start + bytes, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST));
    return record_at((Ref)start);
}

static void *append(RecordType type, const void *head, size_t head_bytes, const char *text,
                    size_t bytes, Need need) {
    bytes = (bytes + IMAGE_ALIGNMENT - 1) & ~(size_t)(IMAGE_ALIGNMENT - 1);
    Record *record = charge(bytes, need) ? reserve(bytes) : NULL;
    if (!record)
        return NULL;
    record->type = type;
    memcpy(record + 1, (const Record *)head + 1, head_bytes - sizeof *record);
    if (*text)
        memcpy((char *)record + head_bytes, text, strlen(text) + 1);
    __atomic_store_n(&record->bytes, (uint32_t)bytes, __ATOMIC_SEQ_CST);
    publish_whole_records();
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

typedef struct {
    size_t bytes;
    void *memory;
} Allocation;

static void allocate_zeroed(void *context) {
    Allocation *allocation = context;
    allocation->memory = calloc(1, allocation->bytes);
}

/* A thread's first allocation makes an arena, and under UCX's hooks that takes 4 KB of stack. */
void *store_allocate(size_t bytes) {
    enum { STACK_BYTES = 192 << 10 };
    if (!charge(bytes, DETAIL))
        return NULL;
    KEEP_ERRNO;
    Allocation allocation = {bytes, NULL};
    on_side_stack(STACK_BYTES, allocate_zeroed, &allocation);
    if (!allocation.memory)
        __atomic_sub_fetch(&charged, bytes, __ATOMIC_RELAXED);
    return allocation.memory;
}

void *store_allocate_lasting(size_t bytes, Need need) {
    enum { LINE_BYTES = 64, BLOCK_BYTES = 128 << 10 };
    static size_t *block; /* starts with how much of it is taken */
    bytes = (bytes + LINE_BYTES - 1) & -(size_t)LINE_BYTES;
    if (!charge(bytes, need))
        return NULL;
    if (bytes > BLOCK_BYTES / 4)
        return map_pages(bytes, 0);
    size_t *current = __atomic_load_n(&block, __ATOMIC_ACQUIRE);
    size_t taken = current ? __atomic_fetch_add(current, bytes, __ATOMIC_RELAXED) : BLOCK_BYTES;
    if (taken + bytes <= BLOCK_BYTES)
        return (char *)current + taken;
    /* If two threads come here at once, one block is left with pages that were never touched. */
    if (!(current = map_pages(BLOCK_BYTES, 0)))
        return NULL;
    *current = LINE_BYTES + bytes;
    __atomic_store_n(&block, current, __ATOMIC_RELEASE);
    return (char *)current + LINE_BYTES;
}

void store_release(void *memory, size_t bytes) {
    KEEP_ERRNO;
    if (memory)
        __atomic_sub_fetch(&charged, bytes, __ATOMIC_RELAXED);
    free(memory);
}
