/* Halfway through the run, convection sets in on rank 1. It is built with -O3, so the wrappers are
 * inlined or left by a jump. fixed: the ranks share that work. twin: it never sets in. */
#include "comms.h"

/* As if it were in a file of its own. */
#define APART static __attribute__((noinline))

enum { STEPS = 100, COLUMN = 300000 };

static double state = 1, total;

static void relax(int columns) {
    double value = state;
    for (int i = 0; i < columns * COLUMN; i++)
        value = 0.999999 * value + 1e-7;
    state = value;
}

APART void dynamics(void) { relax(4); }

APART void convection(int columns) { relax(columns); }

APART void diagnostics(void) { relax(1); }

APART void physics(bool is_wet) {
    convection(!is_wet ? 1 : is_variant("fixed") ? 13 : rank ? 25 : 1);
}

APART void begin_sum(const double *part, MPI_Request *request) {
    MPI_Iallreduce(part, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, request);
}

APART void end_sum(MPI_Request *request) { MPI_Wait(request, MPI_STATUS_IGNORE); }

int main(int argc, char **argv) {
    comm_start(argc, argv);
    for (int step = 0; step < STEPS; step++) {
        dynamics();
        physics(!is_variant("twin") && step >= STEPS / 2);
        double part = state;
        MPI_Request request;
        begin_sum(&part, &request);
        diagnostics();
        end_sum(&request);
    }
    comm_stop(total);
}
