/* Calls MPI at every level of a seeded random tree of calls, so that each path is new and shares
 * most of the one before. Then it does so on stacks that cannot be read afterwards. 1 rank.
 * test-flags: -pthread */
#include "shapes.h"

#include <mpi.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 4 << 20, DEEPEST = 12, PAST_THE_CUT = 140 };

static _Thread_local int level, calls_left;

static NOINLINE void call_mpi(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_SELF, &rank);
    keep_frame = rank;
}

static void reach_bottom(void) {
    call_mpi();
    level++;
    while (level < DEEPEST && calls_left-- > 0 && choose(3))
        descend(1);
    level--;
    call_mpi();
}

static void *wander(void *calls) {
    for (calls_left = *(int *)calls; calls_left > 0;)
        reach_bottom();
    return NULL;
}

static NOINLINE void recurse(int depth) {
    call_mpi();
    if (depth)
        recurse(depth - 1);
    keep_frame = depth;
}

static void *new_stack(void) {
    return mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void in_coroutine(void) { recurse(3); }

static void run_coroutine(void *stack) {
    ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, in_coroutine, 0);
    swapcontext(&caller, &coroutine);
}

static void *in_thread(void *depth) {
    recurse(*(int *)depth);
    return NULL;
}

static void run_thread(void *stack, int depth) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, STACK_BYTES);
    pthread_create(&thread, &attributes, in_thread, &depth);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    seed = 1;
    wander(&(int){1500});
    recurse(PAST_THE_CUT);

    char *stacks[] = {new_stack(), new_stack(), new_stack()};
    run_coroutine(stacks[0]);
    mprotect(stacks[0], STACK_BYTES, PROT_NONE);
    call_mpi();
    for (int i = 1; i <= 2; i++) {
        run_thread(stacks[i], 3 * i);
        mprotect(stacks[i], STACK_BYTES, PROT_NONE);
    }
    MPI_Finalize();
    return 0;
}
