#include "record/table.h"

#include "record/store.h"

const TableSlot table_no_slots[2];

static size_t slot_count(const Table *table) { return (size_t)table->mask + 1; }

static void release_slots(Table *table) {
    if (table->slots != table_no_slots)
        store_release(table->slots, slot_count(table) * sizeof(TableSlot));
}

void table_add(Table *table, uint64_t hash, void *item) {
    size_t i = hash >> table->shift;
    while (table->slots[i & table->mask].item)
        i++;
    table->slots[i & table->mask] = (TableSlot){hash, item};
    table->count++;
}

bool table_reserve(Table *table) {
    enum { FEWEST_SLOTS = 256 };
    if (2 * ((size_t)table->count + 1) <= slot_count(table))
        return true;
    size_t count = table->mask ? 2 * slot_count(table) : FEWEST_SLOTS;
    Table larger = {store_allocate(count * sizeof(TableSlot)), (uint32_t)(count - 1), 0,
                    (uint8_t)__builtin_clzll(count - 1)};
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < slot_count(table); i++)
        if (table->slots[i].item)
            table_add(&larger, table->slots[i].hash, table->slots[i].item);
    release_slots(table);
    *table = larger;
    return true;
}

void table_clear(Table *table) {
    release_slots(table);
    *table = (Table)EMPTY_TABLE;
}
