/* A time-stepping program with injected faults: delays PATTERN [NAME=VALUE...]
 *
 *   steps, bytes   how often the ranks compute and communicate, and the length of a message
 *   base, delay    milliseconds of compute on every rank, and more on the late ones
 *   late           the late ranks as a bit mask; -1 for each in turn, -2 for one at random
 *   by             0 to compute by sleeping, 1 by watching the clock, 2 by using processor time
 *   leak, slowing  KiB lost on the late ranks in each step, and % by which base grows in each
 *
 * It prints "injected SECONDS": the sum over steps and ranks of the time by which a rank's compute,
 * as measured, fell short of the longest in that step.
 *
 * test-flags: -fno-optimize-sibling-calls */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { IN_TURN = -1, AT_RANDOM = -2 };
enum { BY_SLEEP, BY_CLOCK, BY_PROCESSOR };

static int rank, size, left, right, bytes;
static char *out, *in, **arguments;
static MPI_Comm comm = MPI_COMM_WORLD;
static void *volatile lost;

static double option(const char *name, double fallback) {
    size_t length = strlen(name);
    for (char **word = arguments; *word; word++)
        if (!strncmp(*word, name, length) && (*word)[length] == '=')
            return strtod(*word + length + 1, NULL);
    return fallback;
}

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void pass_time(double milliseconds, int by) {
    clockid_t clock = by == BY_PROCESSOR ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    long ns = (long)(1e6 * milliseconds);
    if (ns && by == BY_SLEEP)
        nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL);
    else if (ns)
        for (double end = seconds(clock) + milliseconds / 1e3; seconds(clock) < end;)
            continue;
}

static void barrier(void) { MPI_Barrier(comm); }

static void allreduce(void) { MPI_Allreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, comm); }

static void reduce(void) { MPI_Reduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, 0, comm); }

static void alltoall(void) { MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, comm); }

static void bcast(void) { MPI_Bcast(out, bytes, MPI_BYTE, 0, comm); }

static void gather(void) { MPI_Gather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, 0, comm); }

static void gather_bcast(void) {
    bcast();
    gather();
}

static void iallreduce(void) {
    MPI_Request request;
    MPI_Iallreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void post_halo(MPI_Request *requests) {
    MPI_Irecv(in, bytes, MPI_BYTE, left, 0, comm, &requests[0]);
    MPI_Irecv(in + bytes, bytes, MPI_BYTE, right, 1, comm, &requests[1]);
    MPI_Isend(out, bytes, MPI_BYTE, right, 0, comm, &requests[2]);
    MPI_Isend(out, bytes, MPI_BYTE, left, 1, comm, &requests[3]);
}

static void waitall(void) {
    MPI_Request requests[4];
    MPI_Status statuses[4];
    post_halo(requests);
    MPI_Waitall(4, requests, statuses);
}

static void poll_every(double milliseconds) {
    MPI_Request requests[4];
    MPI_Status statuses[4];
    post_halo(requests);
    for (int done = 0; !done; pass_time(done ? 0 : milliseconds, BY_SLEEP))
        MPI_Testall(4, requests, &done, statuses);
}

static void polling(void) { poll_every(0); }

static void dozing(void) { poll_every(0.1); }

static void sendrecv(void) {
    MPI_Sendrecv(out, bytes, MPI_BYTE, right, 0, in, bytes, MPI_BYTE, left, 0, comm,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(out, bytes, MPI_BYTE, left, 1, in, bytes, MPI_BYTE, right, 1, comm,
                 MPI_STATUS_IGNORE);
}

/* Macros, so that each use is a site of its own. */
#define SEND(to) MPI_Send(out, bytes, MPI_BYTE, to, 0, comm)
#define RECEIVE(from) MPI_Recv(in, bytes, MPI_BYTE, from, 0, comm, MPI_STATUS_IGNORE)

/* With two ranks, a ping-pong. */
static void even_odd(void) {
    if (rank % 2) {
        RECEIVE(left);
        SEND(right);
    } else {
        SEND(right);
        RECEIVE(left);
    }
}

static void one_way(void) {
    if (rank % 2)
        RECEIVE(left);
    else
        SEND(right);
}

static void root_loops(void) {
    if (rank) {
        RECEIVE(0);
        SEND(0);
        return;
    }
    for (int other = 1; other < size; other++)
        SEND(other);
    for (int other = 1; other < size; other++)
        RECEIVE(other);
}

static void write_file(void) {
    MPI_File file;
    MPI_File_open(comm, "delays.data", MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_write_at(file, (MPI_Offset)rank * bytes, out, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

/* The last rank is an output server, and the others a model with a communicator of its own. */
static void to_server(void) {
    allreduce();
    MPI_Send(out, bytes, MPI_BYTE, size, 0, MPI_COMM_WORLD);
}

static void serve(int messages) {
    while (messages--)
        MPI_Recv(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

typedef void Pattern(void);

static Pattern *pattern_named(const char *name) {
#define PATTERN(function)                                                                          \
    { #function, function }
    static const struct {
        const char *name;
        Pattern *function;
    } patterns[] = {
        PATTERN(barrier), PATTERN(allreduce),    PATTERN(reduce),     PATTERN(alltoall),
        PATTERN(bcast),   PATTERN(gather_bcast), PATTERN(iallreduce), PATTERN(waitall),
        PATTERN(polling), PATTERN(dozing),       PATTERN(sendrecv),   PATTERN(even_odd),
        PATTERN(one_way), PATTERN(root_loops),   PATTERN(write_file), PATTERN(to_server)};
    for (size_t i = 0; name && i < sizeof patterns / sizeof *patterns; i++)
        if (!strcmp(patterns[i].name, name))
            return patterns[i].function;
    MPI_Abort(MPI_COMM_WORLD, 2);
    return NULL;
}

static int is_late(int late, int step) {
    if (late >= 0)
        return late >> rank & 1;
    return (late == IN_TURN ? step : rand()) % size == rank;
}

static void print_injected(double *compute, int steps) {
    double *longest = calloc((size_t)steps, sizeof *longest), own = 0, all;
    MPI_Allreduce(compute, longest, steps, MPI_DOUBLE, MPI_MAX, comm);
    for (int step = 0; step < steps; step++)
        own += longest[step] - compute[step];
    MPI_Reduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, 0, comm);
    if (!rank)
        printf("injected %f\n", all);
    fflush(stdout);
    free(longest);
}

static void run_model(Pattern *pattern, int steps) {
    double base = option("base", 0), delay = option("delay", 0), slowing = option("slowing", 0);
    int late = (int)option("late", 0), by = (int)option("by", BY_SLEEP);
    size_t leak = (size_t)option("leak", 0) * 1024;
    double *compute = calloc((size_t)steps, sizeof *compute);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    MPI_Barrier(comm);
    for (int step = 0; step < steps; step++) {
        int held_up = is_late(late, step);
        double start = seconds(CLOCK_MONOTONIC);
        if (leak && held_up)
            lost = memset(malloc(leak), 1, leak);
        pass_time(base * (1 + slowing / 100 * step) + held_up * delay, by);
        compute[step] = seconds(CLOCK_MONOTONIC) - start;
        pattern();
    }
    print_injected(compute, steps);
    free(compute);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    arguments = argv;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    Pattern *pattern = pattern_named(argv[1]);
    int steps = (int)option("steps", 20);
    bytes = (int)option("bytes", 8);
    size_t room = (size_t)bytes * (size_t)(size + 1);
    out = memset(malloc(room), 1, room);
    in = memset(malloc(room), 1, room);
    if (pattern == to_server)
        MPI_Comm_split(MPI_COMM_WORLD, rank == --size, rank, &comm);
    if (rank == size)
        serve(steps * size);
    else
        run_model(pattern, steps);
    MPI_Finalize();
    return 0;
}
