#include "report/analysis/tally.h"

#include <stdlib.h>
#include <string.h>

size_t tally_add(Tally *tally, Id row, const Cell *cell) {
    if (row >= tally->place.count)
        VEC_GROW(tally->place, (size_t)row + 1);
    uint32_t *place = &tally->place.items[row];
    if (*place) {
        cell_add(&tally->sums.items[*place - 1].sum, cell);
        return *place - 1;
    }
    RankSum first = {row, 0, *cell}; /* `cell` may be one of the sums, which growth would move */
    if (tally->sums.count == tally->sums.capacity)
        VEC_GROW(tally->sums, tally->sums.count + 1);
    else
        tally->sums.count++;
    tally->sums.items[tally->sums.count - 1] = first;
    *place = (uint32_t)tally->sums.count;
    return *place - 1;
}

Cell *tally_keyed(Tally *tally, const void *key, size_t bytes) {
    if (tally->sums.count && !memcmp(index_key(&tally->keys, tally->latest), key, bytes))
        return tally_of(tally, tally->latest);
    Id row = tally->latest = index_add(&tally->keys, key, bytes);
    if (row == tally->sums.count)
        tally_add(tally, row, &(Cell){0});
    return tally_of(tally, row);
}

/* A sum goes to its parent once it has had all of its own children. */
void tally_nest(Tally *tally, const Id *parents) {
    for (size_t i = 0; i < tally->sums.count; i++) {
        Id parent = parents[tally->sums.items[i].row];
        if (parent == NO_ID)
            continue;
        size_t place = tally_add(tally, parent, &(Cell){0});
        tally->sums.items[place].awaited++;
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
