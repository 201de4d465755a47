/* Calls MPI at every level of a seeded random tree of calls, so that each path is new and shares
 * most of the one before. Then it does so on stacks that cannot be read afterwards. 1 rank.
 * test-flags: -pthread */
#include "shapes.h"

#include <mpi.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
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

#if defined(__x86_64__)
/* As Rust's and Go's runtimes do it: the frame pointer leads unwinders back to the first stack. */
void call_on_stack(void (*function)(void), char *top);
__asm__(".pushsection .text\n"
        "call_on_stack:\n"
        ".cfi_startproc\n"
        "push %rbp\n"
        ".cfi_def_cfa_offset 16\n"
        ".cfi_offset %rbp, -16\n"
        "mov %rsp, %rbp\n"
        ".cfi_def_cfa_register %rbp\n"
        "mov %rsi, %rsp\n"
        "call *%rdi\n"
        "leave\n"
        ".cfi_def_cfa %rsp, 8\n"
        "ret\n"
        ".cfi_endproc\n"
        ".popsection");

/* With no call in between, its slots on the thread's stack are as the last MPI call saw them. */
static NOINLINE void lose_stack_after(void (*function)(void), char *stack) {
    call_on_stack(function, stack + STACK_BYTES);
    long number = SYS_mprotect;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(stack), "S"((long)STACK_BYTES), "d"((long)PROT_NONE)
                     : "rcx", "r11", "memory");
}

static NOINLINE void far_below(char *stack) {
    char array[16384];
    __asm__ volatile("" : : "r"(array) : "memory");
    lose_stack_after(in_coroutine, stack);
    keep_frame = 6;
}

/* Both ways down come from one call, so the outer frames stay the same. */
static NOINLINE void near_by(char *stack) {
    (void)stack;
    int size;
    MPI_Comm_size(MPI_COMM_SELF, &size);
    keep_frame = size;
}

static NOINLINE void borrow_stack(char *stack) {
    static void (*volatile ways[])(char *) = {far_below, near_by};
    for (volatile int i = 0; i < 2; i++)
        ways[i](stack);
}
#else
static void borrow_stack(char *stack) { (void)stack; }
#endif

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
    borrow_stack(new_stack());
    for (int i = 1; i <= 2; i++) {
        run_thread(stacks[i], 3 * i);
        mprotect(stacks[i], STACK_BYTES, PROT_NONE);
    }
    MPI_Finalize();
    return 0;
}
