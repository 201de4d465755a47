#include "report/analysis/tally.h"

#include <stdlib.h>

size_t tally_add(Tally *tally, Id row, const Cell *cell) {
    if (row >= tally->place.count)
        VEC_GROW(tally->place, (size_t)row + 1);
    uint32_t *place = &tally->place.items[row];
    if (*place) {
        cell_add(&tally->sums.items[*place - 1].sum, cell);
        return *place - 1;
    }
    RankSum first = {row, *cell}; /* `cell` may be one of the sums, which growth would move */
    if (tally->sums.count == tally->sums.capacity)
        VEC_GROW(tally->sums, tally->sums.count + 1);
    else
        tally->sums.count++;
    tally->sums.items[tally->sums.count - 1] = first;
    *place = (uint32_t)tally->sums.count;
    return *place - 1;
}

static int by_falling_row(const void *a, const void *b) {
    return (*(const Id *)a < *(const Id *)b) - (*(const Id *)a > *(const Id *)b);
}

void tally_nest(Tally *tally, const Id *parents) {
    VEC(Id) rows = {0};
    for (size_t i = 0; i < tally->sums.count; i++) {
        Id row = *VEC_ADD(rows) = tally->sums.items[i].row;
        if (parents[row] != NO_ID)
            tally_add(tally, parents[row], &(Cell){0});
    }
    if (rows.count)
        qsort(rows.items, rows.count, sizeof(Id), by_falling_row);
    VEC_EACH (row, rows)
        if (parents[*row] != NO_ID)
            tally_add(tally, parents[*row], &tally->sums.items[tally->place.items[*row] - 1].sum);
    free(rows.items);
}

void tally_clear(Tally *tally) {
    VEC_EACH (own, tally->sums)
        tally->place.items[own->row] = 0;
    tally->sums.count = 0;
}

void tally_free(Tally *tally) {
    free(tally->sums.items);
    free(tally->place.items);
}
