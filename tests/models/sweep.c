/* An implicit solve along lines that cross all 4 ranks: each rank eliminates all its rows before
 * the next can begin. Sleep stands for the work. fixed: the lines are passed on in small blocks.
 * twin: each line lies within one rank. */
#include "comms.h"

#include <unistd.h>

enum { LINES = 960, MICROSECONDS_A_LINE = 40 };

static double edge[LINES];

static void eliminate(double *lines, int count) {
    usleep(count * MICROSECONDS_A_LINE);
    for (int line = 0; line < count; line++)
        lines[line] += 1;
}

static void solve_lines(int block, bool cross_ranks) {
    for (double *lines = edge; lines < edge + LINES; lines += block) {
        if (cross_ranks && rank > 0)
            receive_from(rank - 1, lines, block);
        eliminate(lines, block);
        if (cross_ranks && rank + 1 < ranks)
            send_to(rank + 1, lines, block);
    }
}

int main(int argc, char **argv) {
    comm_start(argc, argv);
    double residual = 0;
    for (int step = 0; step < 8; step++) {
        solve_lines(is_variant("fixed") ? LINES / 24 : LINES, !is_variant("twin"));
        residual += global_sum(edge[0]);
    }
    comm_stop(residual);
}
