/* Time per MPI call for patterns that real codes use, in nanoseconds.
 *
 *   mpirun -np 1 ./patterns basic     the one-rank patterns of the headline figure
 *   mpirun -np 2 ./patterns basic     ping-pong
 *   mpirun -np 1 ./patterns harder    patterns that strain the caches and tables
 *   mpirun -np 1 ./patterns threads   under MPI_THREAD_MULTIPLE
 *
 * Each figure is the fastest of many short batches, which is steady on a shared machine. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))
enum { BATCHES = 40, NEIGHBOURS = 6, PENDING = 1000, MAX_BYTES = 512 };

static char outbox[NEIGHBOURS][MAX_BYTES], inbox[NEIGHBOURS][MAX_BYTES];
static _Thread_local MPI_Comm self;
static MPI_Comm pair;
static int rank;
static _Thread_local volatile int keep_frame;

/* A pattern does one step and returns how many MPI calls that took. */
typedef int pattern(unsigned step);

static NOINLINE int reduce(unsigned step) {
    double in = step, out;
    MPI_Allreduce(&in, &out, 1, MPI_DOUBLE, MPI_SUM, self);
    return 1;
}

static NOINLINE int exchange(unsigned step) {
    MPI_Request request;
    unsigned received[2];
    MPI_Irecv(received, 8, MPI_BYTE, 0, 0, self, &request);
    MPI_Send(&step, 1, MPI_UNSIGNED, 0, 0, self);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return 3;
}

static NOINLINE int halo(unsigned step) {
    MPI_Request requests[2 * NEIGHBOURS];
    (void)step;
    for (int i = 0; i < NEIGHBOURS; i++)
        MPI_Irecv(inbox[i], MAX_BYTES, MPI_BYTE, 0, i, self, &requests[i]);
    for (int i = 0; i < NEIGHBOURS; i++)
        MPI_Isend(outbox[i], 1 << i, MPI_DOUBLE, 0, i, self, &requests[NEIGHBOURS + i]);
    MPI_Waitall(2 * NEIGHBOURS, requests, MPI_STATUSES_IGNORE);
    return 2 * NEIGHBOURS + 1;
}

static NOINLINE int sizes(unsigned step) {
    int bytes = (int)((step * 2654435761U) >> 23);
    MPI_Sendrecv(outbox[0], bytes, MPI_BYTE, 0, 0, inbox[0], MAX_BYTES, MPI_BYTE, MPI_ANY_SOURCE, 0,
                 self, MPI_STATUS_IGNORE);
    return 1;
}

static NOINLINE int poll(unsigned step) {
    int flag;
    (void)step;
    MPI_Iprobe(MPI_ANY_SOURCE, 99, self, &flag, MPI_STATUS_IGNORE);
    return 1;
}

static NOINLINE int nest(int depth, pattern *body, unsigned step) {
    int calls = depth ? nest(depth - 1, body, step) : body(step);
    keep_frame = depth;
    return calls;
}

/* Thirty frames, as in a model built on ESMF or PETSc. */
static int deep(unsigned step) { return nest(20, exchange, step); }

static int frames60(unsigned step) { return nest(50, exchange, step); }

/* 2^level call paths that share their innermost frames and their stack depth. */
static NOINLINE int branch(int level, unsigned step) {
    int calls;
    if (!level)
        return exchange(step);
    if (step >> (level - 1) & 1) {
        calls = branch(level - 1, step);
        keep_frame = 1;
    } else {
        keep_frame = 2;
        calls = branch(level - 1, step);
        keep_frame = 3;
    }
    return calls;
}

static int paths(unsigned step) { return branch(8, step); }

/* Three calls on each of 4,096 stacks: in a fixed order, and in one that cannot be foreseen. */
static int paths12k(unsigned step) { return branch(12, step); }

static unsigned next_random(void) {
    static unsigned long state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 40);
}

static int random12k(unsigned step) { return branch(12, step + next_random()); }

/* Every call is the first on its path of about 25 frames. */
static int first(unsigned step) {
    static unsigned taken;
    (void)step;
    return branch(15, taken++ * 40503);
}

/* A frame whose size changes with every call, as with Fortran's automatic arrays. */
static NOINLINE int automatic(unsigned step) {
    char array[step % 997 * 16 + 1];
    __asm__ volatile("" : : "r"(array) : "memory");
    int calls = nest(2, exchange, step);
    keep_frame = calls;
    return calls;
}

static MPI_Request persistent_pair[2], pending[PENDING];
static MPI_Datatype strided[NEIGHBOURS];
static MPI_Win window;

static NOINLINE int persistent(unsigned step) {
    (void)step;
    MPI_Startall(2, persistent_pair);
    MPI_Waitall(2, persistent_pair, MPI_STATUSES_IGNORE);
    return 2;
}

static NOINLINE int testany(unsigned step) {
    int index, flag;
    (void)step;
    MPI_Testany(PENDING, pending, &index, &flag, MPI_STATUS_IGNORE);
    return 1;
}

static NOINLINE int alltoallv(unsigned step) {
    int count = (int)(step % 4 * 64 + 8), offset = 0;
    MPI_Alltoallv(outbox, &count, &offset, MPI_BYTE, inbox, &count, &offset, MPI_BYTE, self);
    return 1;
}

static NOINLINE int fetch_op(unsigned step) {
    unsigned old;
    MPI_Fetch_and_op(&step, &old, MPI_UNSIGNED, 0, 0, MPI_SUM, window);
    MPI_Win_flush(0, window);
    return 2;
}

static NOINLINE int derived(unsigned step) {
    MPI_Datatype type = strided[step % NEIGHBOURS];
    MPI_Sendrecv(outbox, 1, type, 0, 0, inbox, 1, type, 0, 0, self, MPI_STATUS_IGNORE);
    return 1;
}

/* Counts two calls a round trip, so the figure is the one-way latency. */
static NOINLINE int pingpong(unsigned step) {
    if (rank == 0)
        MPI_Send(&step, 1, MPI_UNSIGNED, 1, 0, pair);
    MPI_Recv(inbox[0], 8, MPI_BYTE, 1 - rank, 0, pair, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_Send(&step, 1, MPI_UNSIGNED, 0, 0, pair);
    return 2;
}

/* The thread's own CPU time, so that threads may outnumber the cores. */
static double now_ns(void) {
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

static double fastest(pattern *body, unsigned steps) {
    double best = 1e30;
    for (int batch = 0; batch < BATCHES; batch++) {
        long calls = 0;
        double start = now_ns();
        for (unsigned step = 0; step < steps; step++)
            calls += nest(4, body, step);
        double per_call = (now_ns() - start) / (double)calls;
        best = per_call < best ? per_call : best;
    }
    return best;
}

static void print(const char *name, double ns) {
    if (rank == 0)
        printf("percall %s %.1f\n", name, ns);
}

#define MEASURE(body, steps) print(#body, fastest(body, steps))

static void measure_basic(void) {
    MEASURE(reduce, 4096);
    MEASURE(exchange, 2048);
    MEASURE(halo, 512);
    MEASURE(sizes, 4096);
    MEASURE(poll, 4096);
    MEASURE(deep, 2048);
    MEASURE(paths, 2048);
}

static void measure_requests(void) {
    MPI_Recv_init(inbox, 8, MPI_BYTE, 0, 1, self, &persistent_pair[0]);
    MPI_Send_init(outbox, 8, MPI_BYTE, 0, 1, self, &persistent_pair[1]);
    MEASURE(persistent, 2048);
    for (int i = 0; i < 2; i++)
        MPI_Request_free(&persistent_pair[i]);
    for (int i = 0; i < PENDING; i++)
        MPI_Irecv(NULL, 0, MPI_BYTE, 0, 2, self, &pending[i]);
    MEASURE(testany, 512);
    for (int i = 0; i < PENDING; i++)
        MPI_Send(NULL, 0, MPI_BYTE, 0, 2, self);
    MPI_Waitall(PENDING, pending, MPI_STATUSES_IGNORE);
}

static void measure_harder(void) {
    unsigned *counter;
    measure_requests();
    MEASURE(alltoallv, 4096);
    MPI_Win_allocate(sizeof *counter, 1, MPI_INFO_NULL, self, &counter, &window);
    MPI_Win_lock_all(0, window);
    MEASURE(fetch_op, 4096);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    for (int i = 0; i < NEIGHBOURS; i++) {
        MPI_Type_vector(i + 2, 1, 2, MPI_DOUBLE, &strided[i]);
        MPI_Type_commit(&strided[i]);
    }
    MEASURE(derived, 2048);
    for (int i = 0; i < NEIGHBOURS; i++)
        MPI_Type_free(&strided[i]);
    MEASURE(automatic, 2048);
    MEASURE(frames60, 2048);
    MEASURE(paths12k, 4096);
    MEASURE(random12k, 4096);
    MEASURE(first, 512);
}

typedef struct {
    pthread_t thread;
    MPI_Comm comm;
    double ns;
} Worker;

static void *work(void *context) {
    Worker *worker = context;
    self = worker->comm;
    worker->ns = fastest(exchange, 4096);
    return NULL;
}

static void measure_threads(const char *name, int count) {
    Worker workers[count];
    double sum = 0;
    for (int i = 0; i < count; i++)
        MPI_Comm_dup(self, &workers[i].comm);
    for (int i = 0; i < count; i++)
        pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    for (int i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        sum += workers[i].ns;
    }
    print(name, sum / count);
}

int main(int argc, char **argv) {
    int size, provided, threads = argc > 1 && !strcmp(argv[1], "threads");
    MPI_Init_thread(NULL, NULL, threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &self);
    MPI_Comm_dup(MPI_COMM_WORLD, &pair);
    if (size == 2) {
        MEASURE(pingpong, 2048);
    } else if (threads) {
        measure_threads("1thread", 1);
        measure_threads("2threads", 2);
        measure_threads("8threads", 8);
    } else if (argc > 1 && !strcmp(argv[1], "harder")) {
        measure_harder();
    } else {
        measure_basic();
    }
    MPI_Comm_free(&self);
    MPI_Comm_free(&pair);
    MPI_Finalize();
    return 0;
}
