/* Reaches MPI through every shape of stack, in a seeded random order. 1 rank.
 * Prints how many calls came through each of `left` and `right`.
 * test-flags: -pthread */
#include "shapes.h"

#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { ROUNDS = 300, THREADS = 3 };

static int lefts, rights;

/* Both lead to the same frames at the same depth, and leave stale return addresses behind. */
static NOINLINE void left(void (*shape)(int), int depth) {
    shape(depth);
    __atomic_add_fetch(&lefts, 1, __ATOMIC_RELAXED);
}

static NOINLINE void right(void (*shape)(int), int depth) {
    shape(depth);
    __atomic_add_fetch(&rights, 1, __ATOMIC_RELAXED);
}

static NOINLINE void call_mpi(void) {
    int flag;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &flag, MPI_STATUS_IGNORE);
    keep_frame = flag;
}

static void reach_bottom(void) { call_mpi(); }

static void *wander(void *own_seed) {
    seed = *(unsigned *)own_seed;
    for (int i = 0; i < ROUNDS; i++)
        (rand_r(&seed) % 2 ? left : right)(shapes[choose(SHAPES)], rand_r(&seed) % 3);
    return NULL;
}

static NOINLINE void recurse(int depth) {
    if (depth)
        recurse(depth - 1);
    else
        call_mpi();
    keep_frame = depth;
}

static void in_handler(int signal) { recurse(signal % 2); }

static void in_coroutine(void) { wander(&(unsigned){99}); }

static void run_coroutine(void) {
    static char stack[1 << 20];
    ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, in_coroutine, 0);
    swapcontext(&caller, &coroutine);
}

int main(int argc, char **argv) {
    int provided;
    unsigned seeds[THREADS];
    pthread_t threads[THREADS];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    wander(&(unsigned){1});
    /* The second round of threads takes over the first round's tables, on other stacks. */
    for (unsigned round = 0; round < 2; round++) {
        for (unsigned t = 0; t < THREADS; t++) {
            seeds[t] = 2 + t + round;
            pthread_create(&threads[t], NULL, wander, &seeds[t]);
        }
        for (int t = 0; t < THREADS; t++)
            pthread_join(threads[t], NULL);
    }
    for (int i = 0; i < 60; i++)
        recurse(i % 30 * 5);
    signal(SIGUSR1, in_handler);
    for (int i = 0; i < 3; i++)
        raise(SIGUSR1);
    run_coroutine();
    MPI_Finalize();
    printf("left %d\nright %d\n", lefts, rights);
    return 0;
}
