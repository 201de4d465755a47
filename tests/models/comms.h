/* The layer between the C and C++ models and MPI. */
#ifndef MODELS_COMMS_H
#define MODELS_COMMS_H

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define LAYER static __attribute__((unused))

static int rank, ranks;
static double started;
static const char *variant;

LAYER bool is_variant(const char *word) { return !strcmp(variant, word); }

LAYER void check(int error) {
    if (error != MPI_SUCCESS)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

LAYER void comm_start(int argc, char **argv) {
    check(MPI_Init(&argc, &argv));
    variant = argc > 1 ? argv[1] : "";
    check(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
    check(MPI_Comm_size(MPI_COMM_WORLD, &ranks));
    check(MPI_Barrier(MPI_COMM_WORLD));
    started = MPI_Wtime();
}

/* The checksum keeps the compiler from dropping any work. */
LAYER void comm_stop(double checksum) {
    check(MPI_Barrier(MPI_COMM_WORLD));
    if (!rank)
        printf("seconds %.4f %g\n", MPI_Wtime() - started, checksum);
    check(MPI_Finalize());
}

LAYER double global_sum(double part) {
    double sum = 0;
    check(MPI_Reduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD));
    check(MPI_Bcast(&sum, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD));
    return sum;
}

LAYER void send_to(int partner, const double *values, int count) {
    check(MPI_Send(values, count, MPI_DOUBLE, partner, 0, MPI_COMM_WORLD));
}

LAYER void receive_from(int partner, double *values, int count) {
    check(MPI_Recv(values, count, MPI_DOUBLE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

LAYER bool has_message(int tag) {
    int flag = 0;
    check(MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE));
    return flag;
}

/* Round a ring. Even ranks send first, and odd ones receive first. */
LAYER void shift(const double *out, double *in, int count) {
    int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
    if (rank % 2 == 0) {
        send_to(next, out, count);
        receive_from(previous, in, count);
    } else {
        receive_from(previous, in, count);
        send_to(next, out, count);
    }
}

#endif
