/* Quantities of a cell that follow from its others when it has few calls. A compressed profile
 * leaves them out. */
#ifndef MPIPROF_REDUNDANCY_H
#define MPIPROF_REDUNDANCY_H

#include "report/model/detail.h"

#define QUANTITY_BIT(quantity) (UINT64_C(1) << (quantity))
#define MAY_BE_REDUNDANT                                                                           \
    (QUANTITY_BIT(QUANTITY_CALL_shortest) | QUANTITY_BIT(QUANTITY_CALL_longest) |                  \
     QUANTITY_BIT(QUANTITY_CALL_time_squares) | QUANTITY_BIT(QUANTITY_CALL_compute_squares))

/* A QUANTITY_BIT for each that cell_fill_in() would restore exactly. */
uint64_t cell_redundancies(const Cell *cell);
void cell_fill_in(Cell *cell, uint64_t quantities);

/* Times and their squares are each rounded from the clock's ticks. Where the squares follow from
 * the times but for that, this makes them follow exactly. */
void cell_round_squares(Cell *cell);

#endif
