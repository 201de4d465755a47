#include "report/analysis/forest.h"

#include <stdlib.h>

typedef struct {
    Branch branch;
    Id id;
} Entry;

static int by_parent_then_weight(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    Id a_parent = a->branch.parent + 1, b_parent = b->branch.parent + 1; /* roots come first */
    if (a_parent != b_parent)
        return a_parent < b_parent ? -1 : 1;
    if (a->branch.weight != b->branch.weight)
        return a->branch.weight > b->branch.weight ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

/* No recursion, for a damaged profile can nest to any depth: each branch's place follows from its
 * parent's and from the sizes of its heavier siblings. */
Id *forest_order(const Branch *branches, size_t count) {
    Entry *entries = allocate(count, sizeof *entries);
    size_t *sizes = allocate(count, sizeof *sizes), *next_place = allocate(count, sizeof(size_t));
    for (size_t id = count; id--;) {
        entries[id] = (Entry){branches[id], (Id)id};
        sizes[id]++;
        if (branches[id].parent != NO_ID)
            sizes[branches[id].parent] += sizes[id];
    }
    qsort(entries, count, sizeof *entries, by_parent_then_weight);
    Id *order = allocate(count, sizeof *order);
    size_t next_root = 0;
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        Id parent = entry->branch.parent;
        size_t *place = parent == NO_ID ? &next_root : &next_place[parent];
        order[*place] = entry->id;
        next_place[entry->id] = *place + 1;
        *place += sizes[entry->id];
    }
    free(entries);
    free(sizes);
    free(next_place);
    return order;
}
