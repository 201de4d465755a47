/* A model with a planted cause of waiting: culprits PATTERN [NAME=VALUE...]
 *
 * In each step every rank runs dynamics() and chemistry(), and the ranks then communicate.
 *
 *   dynamics, chemistry  their milliseconds on every rank
 *   extra                more of chemistry on the late rank
 *   late                 that rank; -1 for each in turn
 *   output               milliseconds of write_output() on rank 0, before a broadcast
 *   setup                milliseconds of dynamics() before the first step
 *   by                   how time passes: 0 computing, 1 asleep, 2 blocked in read()
 *   steps
 *
 * The routines watch the clock, so they take as long on a busy machine.
 *
 * test-flags: -fno-optimize-sibling-calls -fno-ipa-icf */
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#define ROUTINE __attribute__((noinline)) void

static int rank, size, left, right, by, timer;
static char **arguments;
static double out[2], in[2];
static volatile double sink;

static double option(const char *name, double fallback) {
    size_t length = strlen(name);
    for (char **word = arguments; *word; word++)
        if (!strncmp(*word, name, length) && (*word)[length] == '=')
            return strtod(*word + length + 1, NULL);
    return fallback;
}

static inline __attribute__((always_inline)) void compute(double milliseconds) {
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do {
        for (int i = 0; i < 2000; i++)
            sink += i;
        clock_gettime(CLOCK_MONOTONIC, &now);
    } while (1e3 * (double)(now.tv_sec - start.tv_sec) +
                 1e-6 * (double)(now.tv_nsec - start.tv_nsec) <
             milliseconds);
}

static inline __attribute__((always_inline)) void pass_time(double milliseconds) {
    struct itimerspec once = {.it_value.tv_nsec = (long)(1e6 * milliseconds)};
    uint64_t count;
    if (by == 0) {
        compute(milliseconds);
    } else if (by == 1) {
        nanosleep(&once.it_value, NULL);
    } else if (timerfd_settime(timer, 0, &once, NULL) || read(timer, &count, sizeof count) < 0) {
        abort();
    }
}

ROUTINE dynamics(double milliseconds) { pass_time(milliseconds); }

ROUTINE chemistry(double milliseconds) { pass_time(milliseconds); }

ROUTINE write_output(double milliseconds) { pass_time(milliseconds); }

static ROUTINE barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }

static void post_halo(MPI_Request *requests) {
    MPI_Irecv(&in[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&in[1], 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&out[0], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&out[1], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[3]);
}

static ROUTINE halo(void) {
    MPI_Request requests[4];
    MPI_Status statuses[4];
    post_halo(requests);
    MPI_Waitall(4, requests, statuses);
}

static ROUTINE polling(void) {
    MPI_Request requests[4];
    MPI_Status statuses[4];
    post_halo(requests);
    for (int done = 0; !done;)
        MPI_Testall(4, requests, &done, statuses);
}

/* The stretch ends at a call that never waits. */
static ROUTINE send_first(void) {
    MPI_Send(out, 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
    MPI_Recv(in, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* It ends at different calls. */
static ROUTINE even_odd(void) {
    if (rank % 2)
        MPI_Recv(in, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(out, 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
    if (rank % 2 == 0)
        MPI_Recv(in, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static ROUTINE nonblocking(void) {
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    dynamics(0.5);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Work goes on between probes, which never find anything. */
static ROUTINE probing(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    for (int found, probes = 0; probes < 2000; probes++) {
        MPI_Iprobe(MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        dynamics(0.002);
    }
}

typedef void Pattern(void);

static Pattern *pattern_named(const char *name) {
    static const char *const names[] = {"barrier",  "halo",        "polling", "send_first",
                                        "even_odd", "nonblocking", "probing"};
    static Pattern *const patterns[] = {barrier,  halo,        polling, send_first,
                                        even_odd, nonblocking, probing};
    for (size_t i = 0; name && i < sizeof names / sizeof *names; i++)
        if (!strcmp(names[i], name))
            return patterns[i];
    MPI_Abort(MPI_COMM_WORLD, 2);
    return NULL;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    arguments = argv;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    Pattern *communicate = pattern_named(argv[1]);
    int steps = (int)option("steps", 30), late = (int)option("late", -1);
    by = (int)option("by", 0);
    timer = timerfd_create(CLOCK_MONOTONIC, 0);
    double output = option("output", 0);
    if (option("setup", 0))
        dynamics(option("setup", 0));
    for (int step = 0; step < steps; step++) {
        int is_late = rank == (late < 0 ? step % size : late);
        chemistry(option("chemistry", 2) + is_late * option("extra", 0));
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        dynamics(option("dynamics", 50));
        communicate();
        if (output && !rank)
            write_output(output);
        if (output)
            MPI_Bcast(in, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
