/* A hash table of pointers that grows within the memory cap. Callers compare the keys. */
#ifndef MPIPROF_TABLE_H
#define MPIPROF_TABLE_H

#include "base/base.h"

typedef struct {
    uint64_t hash;
    void *item;
} TableSlot;

typedef struct {
    TableSlot *slots;
    uint32_t mask, count;
    uint8_t shift; /* the top bits of a hash pick its slot */
} Table;

extern const TableSlot table_no_slots[2];
#define EMPTY_TABLE                                                                                \
    { (TableSlot *)table_no_slots, 0, 0, 63 }

typedef bool TableMatch(const void *item, const void *key);

INLINE void *table_find(const Table *table, uint64_t hash, TableMatch *matches, const void *key) {
    for (size_t i = hash >> table->shift;; i = (i + 1) & table->mask) {
        const TableSlot *slot = &table->slots[i];
        if (UNLIKELY(!slot->item))
            return NULL;
        if (LIKELY(slot->hash == hash && matches(slot->item, key)))
            return slot->item;
    }
}

/* Makes room for one more item, if the cap allows. */
bool table_reserve(Table *table);
void table_add(Table *table, uint64_t hash, void *item); /* after table_reserve() */
void table_clear(Table *table);

#endif
