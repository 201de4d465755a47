/* Memory, growing arrays and interning for the report code. */
#ifndef MPIPROF_CONTAINERS_H
#define MPIPROF_CONTAINERS_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
/* Appends a zeroed item and gives its address. */
#define VEC_ADD(vec) (VEC_GROW(vec, (vec).count + 1), &(vec).items[(vec).count - 1])
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec).items) *item = (vec).items; item && item < (vec).items + (vec).count;   \
         item++)
void *vec_grow(void *items, size_t *count, size_t *capacity, size_t wanted, size_t size);

typedef uint32_t Id;
#define NO_ID UINT32_MAX

/* Numbers distinct byte strings 0, 1, 2, ... in the order first seen; all zeros is an empty one.
 * A struct used as a key must have no padding. */
typedef struct {
    VEC(struct IndexKey) keys;
    struct IndexSlot *slots;
    size_t slot_count;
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

uint64_t hash_bytes(const void *data, size_t bytes);

#endif
