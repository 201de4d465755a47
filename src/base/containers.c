#include "base/containers.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local jmp_buf *rescue;

void out_of_memory(void) {
    if (rescue)
        longjmp(*rescue, 1);
    fputs("mpiprof: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

bool survive_out_of_memory(void (*work)(void *context), void *context) {
    jmp_buf here;
    jmp_buf *outer = rescue;
    if (setjmp(here)) {
        rescue = outer;
        return false;
    }
    rescue = &here;
    work(context);
    rescue = outer;
    return true;
}

static void *checked(void *memory) {
    if (!memory)
        out_of_memory();
    return memory;
}

void *allocate(size_t count, size_t size) { return checked(calloc(count ? count : 1, size)); }

void *reallocate(void *memory, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes))
        out_of_memory();
    return checked(realloc(memory, bytes));
}

char *format_list(const char *format, va_list arguments) {
    char *text;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void *vec_grow(void *items, size_t *count, size_t *capacity, size_t wanted, size_t size) {
    if (wanted <= *count)
        return items;
    if (wanted > *capacity) {
        size_t larger = wanted > 2 * *capacity ? wanted : 2 * *capacity;
        items = reallocate(items, larger, size);
        *capacity = larger;
    }
    memset((char *)items + *count * size, 0, (wanted - *count) * size);
    *count = wanted;
    return items;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_bytes(const void *data, size_t bytes) {
    const unsigned char *next = data;
    uint64_t hash = 0x243f6a8885a308d3U + bytes, word;
    for (; bytes >= sizeof word; bytes -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    uint32_t half = 0;
    if (bytes >= sizeof half) {
        memcpy(&half, next, sizeof half);
        bytes -= sizeof half, next += sizeof half;
    }
    for (word = half; bytes; bytes--)
        word = word << 8 | *next++;
    return mix(hash, word);
}

struct IndexKey {
    const void *data;
    size_t bytes;
};

struct IndexSlot {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 in an empty slot */
};

struct IndexBlock {
    struct IndexBlock *previous;
    size_t used, size;
    char data[];
};

/* Most keys are a few Ids, for which a call of memcmp() costs more than the comparison. */
static inline bool same_bytes(const char *a, const char *b, size_t bytes) {
    enum { SHORT = 32 };
    if (bytes > SHORT || bytes % sizeof(Id))
        return !memcmp(a, b, bytes);
    for (size_t at = 0; at < bytes; at += sizeof(Id))
        if (memcmp(a + at, b + at, sizeof(Id)) != 0)
            return false;
    return true;
}

static inline struct IndexSlot *find_slot(const Index *index, const void *key, size_t bytes,
                                          uint32_t hash) {
    for (size_t i = hash;; i++) {
        struct IndexSlot *slot = &index->slots[i & (index->slot_count - 1)];
        if (!slot->id_plus_one)
            return slot;
        const struct IndexKey *known = &index->keys.items[slot->id_plus_one - 1];
        if (slot->hash == hash && known->bytes == bytes && same_bytes(known->data, key, bytes))
            return slot;
    }
}

static void double_slots(Index *index) {
    size_t count = index->slot_count ? 2 * index->slot_count : 16;
    struct IndexSlot *slots = allocate(count, sizeof *slots);
    for (size_t old = 0; old < index->slot_count; old++) {
        if (!index->slots[old].id_plus_one)
            continue;
        size_t i = index->slots[old].hash;
        while (slots[i & (count - 1)].id_plus_one)
            i++;
        slots[i & (count - 1)] = index->slots[old];
    }
    free(index->slots);
    index->slots = slots;
    index->slot_count = count;
}

static const void *keep_key(Index *index, const void *key, size_t bytes) {
    enum { SMALLEST_BLOCK = 256, LARGEST_BLOCK = 1 << 20 };
    size_t padded = (bytes + 8) & ~(size_t)7;
    struct IndexBlock *block = index->blocks;
    if (!block || block->size - block->used < padded) {
        size_t size = block ? 2 * block->size : SMALLEST_BLOCK;
        size = (size < LARGEST_BLOCK ? size : LARGEST_BLOCK) + padded;
        block = allocate(1, sizeof *block + size);
        block->previous = index->blocks;
        block->size = size;
        index->blocks = block;
    }
    block->used += padded;
    return memcpy(block->data + block->used - padded, key, bytes);
}

Id index_add(Index *index, const void *key, size_t bytes) {
    if (2 * index->keys.count >= index->slot_count)
        double_slots(index);
    uint32_t hash = (uint32_t)hash_bytes(key, bytes);
    struct IndexSlot *slot = find_slot(index, key, bytes, hash);
    if (!slot->id_plus_one) {
        struct IndexKey kept = {keep_key(index, key, bytes), bytes};
        *VEC_ADD(index->keys) = kept;
        *slot = (struct IndexSlot){hash, (uint32_t)index->keys.count};
    }
    return slot->id_plus_one - 1;
}

Id index_find(const Index *index, const void *key, size_t bytes) {
    if (!index->slot_count)
        return NO_ID;
    return find_slot(index, key, bytes, (uint32_t)hash_bytes(key, bytes))->id_plus_one - 1;
}

const void *index_key(const Index *index, Id id) { return index->keys.items[id].data; }

void index_free(Index *index) {
    for (struct IndexBlock *block = index->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    free(index->keys.items);
    free(index->slots);
    *index = (Index){0};
}
