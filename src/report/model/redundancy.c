#include "report/model/redundancy.h"

#include <math.h>

/* Whole numbers give the same result on every processor. */
typedef unsigned __int128 Wide;

static Wide square(uint64_t ns) { return (Wide)ns * ns; }

static double as_squares(Wide squares) {
    return squares >> 63 ? whole_squares((double)squares) : (double)(int64_t)squares;
}

/* Of one call; or of the shortest, the longest and one more. */
static double time_squares_of(const Cell *cell) {
    if (cell->calls == 1)
        return as_squares(square(cell->time_ns));
    uint64_t extremes_ns = cell->shortest_ns + cell->longest_ns;
    uint64_t rest_ns = cell->time_ns > extremes_ns ? cell->time_ns - extremes_ns : 0;
    return as_squares(square(cell->shortest_ns) + square(cell->longest_ns) + square(rest_ns));
}

static double compute_squares_of(const Cell *cell) { return as_squares(square(cell->compute_ns)); }

static bool has_few_calls(const Cell *cell) { return cell->calls >= 1 && cell->calls <= 3; }

uint64_t cell_redundancies(const Cell *cell) {
    if (!has_few_calls(cell))
        return 0;
    return (cell->shortest_ns == cell->time_ns) * QUANTITY_BIT(QUANTITY_CALL_shortest) |
           (cell->longest_ns == cell->time_ns) * QUANTITY_BIT(QUANTITY_CALL_longest) |
           (cell->time_squares == time_squares_of(cell)) *
               QUANTITY_BIT(QUANTITY_CALL_time_squares) |
           (cell->compute_squares == compute_squares_of(cell)) *
               QUANTITY_BIT(QUANTITY_CALL_compute_squares);
}

void cell_fill_in(Cell *cell, uint64_t quantities) {
    if (quantities & QUANTITY_BIT(QUANTITY_CALL_shortest))
        cell->shortest_ns = cell->time_ns;
    if (quantities & QUANTITY_BIT(QUANTITY_CALL_longest))
        cell->longest_ns = cell->time_ns;
    if (quantities & QUANTITY_BIT(QUANTITY_CALL_time_squares))
        cell->time_squares = time_squares_of(cell);
    if (quantities & QUANTITY_BIT(QUANTITY_CALL_compute_squares))
        cell->compute_squares = compute_squares_of(cell);
}

/* Each of up to three times is out by under 2 ns, and its square by under four times its length. */
static void round_to(double *squares, double exact, uint64_t sum_ns) {
    if (*squares && fabs(*squares - exact) <= 4 * ((double)sum_ns + 3))
        *squares = exact;
}

void cell_round_squares(Cell *cell) {
    if (has_few_calls(cell))
        round_to(&cell->time_squares, time_squares_of(cell), cell->time_ns);
    if (cell->calls == 1)
        round_to(&cell->compute_squares, compute_squares_of(cell), cell->compute_ns);
}
