/* A hash table of pointers that grows within the memory cap. Callers compare the keys. */
#ifndef MPIPROF_TABLE_H
#define MPIPROF_TABLE_H

#include "pmpi/base.h"

typedef struct {
    uint64_t hash;
    void *item;
} TableSlot;

typedef struct {
    TableSlot *slots;
    uint32_t mask, count;
} Table;

extern const TableSlot table_no_slots[1];
#define EMPTY_TABLE                                                                                \
    { (TableSlot *)table_no_slots, 0, 0 }

typedef bool TableMatch(const void *item, const void *key);

/* The high half of `hash` picks the slot. */
INLINE void *table_find(const Table *table, uint64_t hash, TableMatch *matches, const void *key) {
    for (uint32_t i = (uint32_t)(hash >> 32);; i++) {
        const TableSlot *slot = &table->slots[i & table->mask];
        if (UNLIKELY(!slot->item))
            return NULL;
        if (LIKELY(slot->hash == hash && matches(slot->item, key)))
            return slot->item;
    }
}

/* Makes room for one more item, if the cap allows. */
bool table_reserve(Table *table);
void table_add(Table *table, uint64_t hash, void *item); /* after table_reserve() */

/* Empties the table, and gives each item to `release`. */
void table_clear(Table *table, void (*release)(void *item));

#endif
