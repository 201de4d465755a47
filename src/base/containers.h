/* Memory, growing arrays and interning for the report code. */
#ifndef MPIPROF_CONTAINERS_H
#define MPIPROF_CONTAINERS_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Allocation never returns NULL. Without memory it ends the innermost survive_out_of_memory(),
 * or else the process. */
void *allocate(size_t count, size_t size); /* zeroed */
void *reallocate(void *memory, size_t count, size_t size);
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *format_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
_Noreturn void out_of_memory(void);

/* Runs `work`, and returns false if memory ran out. What it had allocated is then lost. */
bool survive_out_of_memory(void (*work)(void *context), void *context);

/* A growing array; all zeros is an empty one. Growth moves the items. */
#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
/* Grows to at least `wanted` items; the new ones are zeroed. */
#define VEC_GROW(vec, wanted)                                                                      \
    ((vec).items =                                                                                 \
         vec_grow((vec).items, &(vec).count, &(vec).capacity, (wanted), sizeof *(vec).items))
/* Makes room for `wanted` items in all. */
#define VEC_RESERVE(vec, wanted)                                                                   \
    ((vec).items = vec_reserve((vec).items, &(vec).capacity, (wanted), sizeof *(vec).items))
/* Appends a zeroed item and gives its address. */
#define VEC_ADD(vec) (VEC_GROW(vec, (vec).count + 1), &(vec).items[(vec).count - 1])
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec).items) *item = (vec).items; item && item < (vec).items + (vec).count;   \
         item++)
void *vec_reserve(void *items, size_t *capacity, size_t wanted, size_t size);

static inline void *vec_grow(void *items, size_t *count, size_t *capacity, size_t wanted,
                             size_t size) {
    size_t had = *count;
    if (wanted <= had)
        return items;
    if (wanted > *capacity)
        items = vec_reserve(items, capacity, wanted, size);
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): with capacity, there are items */
    memset((char *)items + had * size, 0, (wanted - had) * size);
    *count = wanted;
    return items;
}

typedef uint32_t Id;
#define NO_ID UINT32_MAX

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_bytes(const void *data, size_t bytes);

/* Numbers distinct keys 0, 1, 2, ... in the order first seen; all zeros is an empty one. The caller
 * keeps the keys, so this is for tables that are too large to hold them twice. */
typedef struct {
    struct IdSlot {
        uint32_t hash;
        uint32_t id_plus_one; /* 0 in an empty slot */
    } * slots;
    size_t slot_count, count;
} IdTable;

typedef bool HasKey(const void *owner, Id id, const void *key);

void id_table_reserve(IdTable *table, size_t count);

static inline struct IdSlot *id_table_slot(const IdTable *table, uint32_t hash, HasKey *has_key,
                                           const void *owner, const void *key) {
    for (size_t i = hash;; i++) {
        struct IdSlot *slot = &table->slots[i & (table->slot_count - 1)];
        if (!slot->id_plus_one ||
            (slot->hash == hash && has_key(owner, slot->id_plus_one - 1, key)))
            return slot;
    }
}

static inline Id id_table_add(IdTable *table, uint64_t hash, HasKey *has_key, const void *owner,
                              const void *key) {
    if (2 * table->count >= table->slot_count)
        id_table_reserve(table, table->count + 1);
    struct IdSlot *slot = id_table_slot(table, (uint32_t)hash, has_key, owner, key);
    if (!slot->id_plus_one)
        *slot = (struct IdSlot){(uint32_t)hash, (uint32_t)++table->count};
    return slot->id_plus_one - 1;
}

/* The same for byte strings, which it copies. A struct used as a key must have no padding. */
typedef struct {
    VEC(struct IndexKey) keys;
    IdTable ids;
    struct IndexBlock *blocks;
} Index;

Id index_add(Index *index, const void *key, size_t bytes);
Id index_find(const Index *index, const void *key, size_t bytes); /* NO_ID if absent */
/* The index's own copy: aligned to 8 bytes, followed by a zero byte, and never moved. */
const void *index_key(const Index *index, Id id);
static inline size_t index_count(const Index *index) { return index->keys.count; }
void index_free(Index *index);

/* The address of the item that `index` numbers for `key`, which must be an lvalue; zeroed if new.
 */
#define VEC_FOR_KEY(vec, index, key)                                                               \
    __extension__({                                                                                \
        Id found = index_add(&(index), &(key), sizeof(key));                                       \
        VEC_GROW(vec, (size_t)found + 1);                                                          \
        &(vec).items[found];                                                                       \
    })

#endif
