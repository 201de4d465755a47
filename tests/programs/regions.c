/* Marks regions in the way that the first argument names. test-flags: -pthread -ldl */
#include <errno.h>
#include <mpi.h>
#include <mpiprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define REPEAT(times) for (int turn = 0; turn < (times); turn++)
#define WITHIN(name) for (int once = (mpiprof_begin(name), 1); once; once = (mpiprof_end(name), 0))

enum { MS = 1000 };
static int rank, size;

static void send_on(int bytes) {
    static char out[1000], in[1000];
    MPI_Sendrecv(out, bytes, MPI_BYTE, (rank + 1) % size, 0, in, bytes, MPI_BYTE,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void nested(void) {
    REPEAT (3)
        WITHIN ("step") {
            send_on(1);
            REPEAT (2)
                WITHIN ("halo") {
                    send_on(100);
                    mpiprof_flops(5);
                }
            mpiprof_flops(1);
            WITHIN (rank ? "physics" : "output")
                WITHIN ("halo") {
                }
        }
    send_on(1000);
}

static void *mark_in_thread(void *unused) {
    REPEAT (1000)
        WITHIN ("worker")
            WITHIN ("task")
                mpiprof_flops(1);
    return unused;
}

static void threads(void) {
    pthread_t workers[4];
    WITHIN ("main")
        REPEAT (2) {
            REPEAT (4)
                pthread_create(&workers[turn], NULL, mark_in_thread, NULL);
            REPEAT (4)
                pthread_join(workers[turn], NULL);
        }
}

static void suspended(void) {
    WITHIN ("whole")
        WITHIN ("timer") {
            send_on(1);
            usleep(20 * MS);
            mpiprof_suspend("timer");
            WITHIN ("gap") {
                send_on(10);
                usleep(50 * MS);
            }
            mpiprof_resume("timer");
            send_on(100);
            usleep(20 * MS);
        }
}

static void misnested(void) {
    WITHIN ("outer")
        mpiprof_begin("forgotten");
    mpiprof_end("never begun");
    mpiprof_resume("never suspended");
    WITHIN ("fine")
        send_on(1);
    mpiprof_begin("never ended");
}

static void descend(int depth) {
    char name[16];
    snprintf(name, sizeof name, "%d", depth);
    WITHIN (name)
        depth < 100 ? descend(depth + 1) : send_on(1);
}

static void deep(void) {
    descend(1);
    WITHIN ("after")
        send_on(10);
}

static void recurse(int depth) {
    WITHIN ("again")
        depth < 100 ? recurse(depth + 1) : send_on(1);
}

static void recursive(void) {
    WITHIN ("around")
        recurse(1);
    WITHIN ("after")
        send_on(10);
}

static void leaky(void) {
    WITHIN ("loop")
        REPEAT (1000) {
            mpiprof_begin("leak");
            send_on(1);
        }
    WITHIN ("after")
        send_on(10);
}

static void many(void) {
    char name[16];
    WITHIN ("all")
        REPEAT (5000) {
            snprintf(name, sizeof name, "%d", turn);
            WITHIN (name)
                send_on(1);
        }
}

static void usage(void) {
    enum { BYTES = 64 << 20, PAGE = 4096 };
    WITHIN ("asleep")
        usleep(50 * MS);
    WITHIN ("busy") {
        for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 20;)
            continue;
    }
    WITHIN ("growing") {
        volatile char *memory = malloc(BYTES);
        REPEAT (BYTES / PAGE)
            memory[(size_t)turn * PAGE] = 1;
        free((void *)memory);
    }
}

/* Marks on both sides of the run, of which only those open at MPI_Init count. */
static void before_init(void) {
    WITHIN ("over before") {
    }
    mpiprof_begin("program");
    mpiprof_begin("resting");
    mpiprof_suspend("resting");
    mpiprof_begin("start");
}

static void early(void) {
    mpiprof_end("start");
    send_on(1);
    mpiprof_resume("resting");
    send_on(10);
    mpiprof_end("resting");
}

static void crash(void) {
    WITHIN ("done")
        send_on(1);
    WITHIN ("fatal") {
        usleep(20 * MS);
        abort();
    }
}

int main(int argc, char **argv) {
#define SCENARIO(name)                                                                             \
    if (!strcmp(argv[1], #name))                                                                   \
    name()
    int provided;
    if (!strcmp(argv[1], "early"))
        before_init();
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    SCENARIO(nested);
    SCENARIO(threads);
    SCENARIO(suspended);
    SCENARIO(misnested);
    SCENARIO(deep);
    SCENARIO(recursive);
    SCENARIO(leaky);
    SCENARIO(many);
    SCENARIO(usage);
    SCENARIO(early);
    SCENARIO(crash);
    errno = EDOM;
    for (int i = 2; i < argc; i++)
        WITHIN (argv[i]) {
        }
    int status = errno != EDOM;
    MPI_Finalize();
    mpiprof_end("program");
    WITHIN ("too late") {
    }
    return status;
}
