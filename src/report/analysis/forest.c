#include "report/analysis/forest.h"

#include <stdlib.h>

typedef struct {
    Branch branch;
    Id id;
} Sibling;

static int by_parent_then_weight(const void *first, const void *second) {
    const Sibling *a = first, *b = second;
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
    Sibling *siblings = allocate(count, sizeof *siblings);
    size_t *sizes = allocate(count, sizeof *sizes), *next_place = allocate(count, sizeof(size_t));
    for (size_t id = count; id--;) {
        siblings[id] = (Sibling){branches[id], (Id)id};
        sizes[id]++;
        if (branches[id].parent != NO_ID)
            sizes[branches[id].parent] += sizes[id];
    }
    qsort(siblings, count, sizeof *siblings, by_parent_then_weight);
    Id *order = allocate(count, sizeof *order);
    size_t next_root = 0;
    for (const Sibling *sibling = siblings; sibling < siblings + count; sibling++) {
        Id parent = sibling->branch.parent;
        size_t *place = parent == NO_ID ? &next_root : &next_place[parent];
        order[*place] = sibling->id;
        next_place[sibling->id] = *place + 1;
        *place += sizes[sibling->id];
    }
    free(siblings);
    free(sizes);
    free(next_place);
    return order;
}
