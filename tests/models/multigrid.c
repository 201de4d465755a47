/* Recursive W-cycles, so that one exchange is reached on over a hundred paths. Only wet cells are
 * smoothed, and rank 1 has most of them.
 * fixed: the coast is shared between the ranks. twin: an aquaplanet. */
#include "comms.h"

#include <math.h>

enum { LEVELS = 7, FINEST = 1 << 16, EDGE = 16 };

static double grids[LEVELS][FINEST], wet_share;

static void smooth(double *grid, int cells) {
    for (int i = 1; i < wet_share * (cells - 1); i++)
        grid[i] = (grid[i - 1] + grid[i + 1] + 1) / (2 + sqrt(fabs(grid[i - 1])));
}

static void transfer(const double *from, double *to, int cells) {
    for (int i = 1; i < cells; i++)
        to[i] = 0.25 * to[i - 1] + 0.5 * from[i];
}

static void relax(int level) {
    smooth(grids[level], FINEST >> level);
    shift(grids[level] + EDGE, grids[level], EDGE);
}

/* NOLINTNEXTLINE(misc-no-recursion): the model is about the paths that this makes */
static void cycle(int level) {
    relax(level);
    if (level + 1 == LEVELS)
        return;
    transfer(grids[level], grids[level + 1], FINEST >> (level + 1));
    cycle(level + 1);
    cycle(level + 1);
    transfer(grids[level + 1], grids[level], FINEST >> (level + 1));
    relax(level);
}

int main(int argc, char **argv) {
    comm_start(argc, argv);
    wet_share = is_variant("twin") ? 1 : is_variant("fixed") ? 0.6 : rank ? 1 : 0.2;
    double residual = 0;
    for (int iteration = 0; iteration < 100; iteration++) {
        cycle(0);
        residual += global_sum(grids[0][EDGE]);
    }
    comm_stop(residual);
}
