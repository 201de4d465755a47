#include "report/analysis/tally.h"

#include <stdlib.h>

size_t tally_add_row(Tally *tally, Id row, const Cell *cell) {
    if (row >= tally->place.count)
        VEC_GROW(tally->place, (size_t)row + 1);
    if (tally->sums.count == tally->sums.capacity)
        VEC_GROW(tally->sums, tally->sums.count + 1);
    else
        tally->sums.count++;
    RankSum *first = &tally->sums.items[tally->sums.count - 1];
    first->row = row;
    first->awaited = 0;
    first->sum = *cell;
    tally->place.items[row] = (uint32_t)tally->sums.count;
    return tally->sums.count - 1;
}

/* A sum goes to its parent once it has had all of its own children. */
void tally_nest(Tally *tally, const Id *parents) {
    for (size_t i = 0; i < tally->sums.count; i++) {
        Id parent = parents[tally->sums.items[i].row];
        if (parent == NO_ID)
            continue;
        if (!tally_of(tally, parent))
            tally_add_row(tally, parent, &(Cell){0});
        tally->sums.items[tally->place.items[parent] - 1].awaited++;
    }
    VEC_EACH (first, tally->sums)
        for (RankSum *own = first, *parent; !own->awaited && parents[own->row] != NO_ID;
             own = parent) {
            parent = &tally->sums.items[tally->place.items[parents[own->row]] - 1];
            cell_add(&parent->sum, &own->sum);
            parent->awaited--;
            own->awaited = UINT32_MAX;
        }
}

void tally_clear(Tally *tally) {
    VEC_EACH (own, tally->sums)
        tally->place.items[own->row] = 0;
    tally->sums.count = 0;
    index_free(&tally->keys);
}

void tally_free(Tally *tally) {
    free(tally->sums.items);
    free(tally->place.items);
    index_free(&tally->keys);
}
