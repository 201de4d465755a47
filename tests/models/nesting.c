/* update_nest() passes a whole field to the next rank, which needs only its rim.
 * fixed: it passes the rim. twin: it passes the field only once, at the start. */
#include "comms.h"

enum { CELLS = 1 << 20, RIM = 1 << 10, ACTIVE = 1 << 14 };

static double field[CELLS], parent[CELLS];

static void advect(void) {
    for (int sweep = 0; sweep < 40; sweep++)
        for (int i = 1; i < ACTIVE; i++)
            field[i] += 0.1 * (field[i - 1] - field[i]);
}

static void update_nest(int cells) {
    shift(field, parent, cells);
    field[0] = parent[RIM - 1];
}

int main(int argc, char **argv) {
    for (int i = 0; i < CELLS; i++)
        field[i] = parent[i] = 1;
    comm_start(argc, argv);
    for (int step = 0; step < 320; step++) {
        advect();
        update_nest(is_variant("fixed") || (is_variant("twin") && step) ? RIM : CELLS);
    }
    comm_stop(global_sum(field[RIM]));
}
