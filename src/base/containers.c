#include "base/containers.h"

#include "base/pages.h"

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

void *vec_reserve(void *items, size_t *capacity, size_t wanted, size_t size) {
    if (wanted <= *capacity)
        return items;
    size_t larger = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    items = reallocate(items, larger, size);
    prefault((char *)items + *capacity * size, (wanted - *capacity) * size);
    *capacity = larger;
    return items;
}

uint64_t hash_bytes(const void *data, size_t bytes) {
    const unsigned char *next = data;
    uint64_t hash = 0x243f6a8885a308d3U + bytes, word;
    for (; bytes >= sizeof word; bytes -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_word(hash, word);
    }
    uint32_t half = 0;
    if (bytes >= sizeof half) {
        memcpy(&half, next, sizeof half);
        bytes -= sizeof half, next += sizeof half;
    }
    for (word = half; bytes; bytes--)
        word = word << 8 | *next++;
    return hash_word(hash, word);
}

void id_table_reserve(IdTable *table, size_t count) {
    size_t slot_count = 16;
    while (slot_count < 2 * count)
        slot_count *= 2;
    if (slot_count <= table->slot_count)
        return;
    struct IdSlot *slots = reallocate(NULL, slot_count, sizeof *slots);
    prefault(slots, slot_count * sizeof *slots);
    /* Fresh pages that were read before they were written would fault twice. */
    memset(slots, 0, slot_count * sizeof *slots);
    for (size_t old = 0; old < table->slot_count; old++) {
        if (!table->slots[old].id_plus_one)
            continue;
        size_t i = table->slots[old].hash;
        while (slots[i & (slot_count - 1)].id_plus_one)
            i++;
        slots[i & (slot_count - 1)] = table->slots[old];
    }
    free(table->slots);
    *table = (IdTable){slots, slot_count, table->count};
}

struct IndexKey {
    const void *data;
    size_t bytes;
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

static inline bool index_has_key(const void *index, Id id, const void *key) {
    const struct IndexKey *known = &((const Index *)index)->keys.items[id], *wanted = key;
    return known->bytes == wanted->bytes && same_bytes(known->data, wanted->data, known->bytes);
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
    struct IndexKey wanted = {key, bytes};
    Id id = id_table_add(&index->ids, hash_bytes(key, bytes), index_has_key, index, &wanted);
    if (id == index->keys.count) {
        wanted.data = keep_key(index, key, bytes);
        *VEC_ADD(index->keys) = wanted;
    }
    return id;
}

Id index_find(const Index *index, const void *key, size_t bytes) {
    if (!index->ids.count)
        return NO_ID;
    const struct IdSlot *slot = id_table_slot(&index->ids, (uint32_t)hash_bytes(key, bytes),
                                              index_has_key, index, &(struct IndexKey){key, bytes});
    return slot->id_plus_one - 1;
}

const void *index_key(const Index *index, Id id) { return index->keys.items[id].data; }

void index_free(Index *index) {
    for (struct IndexBlock *block = index->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    free(index->keys.items);
    free(index->ids.slots);
    *index = (Index){0};
}
