/* Prints how much stack MPI's calls take on a fiber: MPI_Init, calls on new paths, and the first
 * calls of a thread. 1 rank.
 * test-flags: -pthread -Wl,-z,now */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { UNUSED = 0x5a };

static void measure(const char *name, void (*function)(void)) {
    static char stack[1 << 20];
    ucontext_t home, fiber;
    memset(stack, UNUSED, sizeof stack);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &home;
    makecontext(&fiber, function, 0);
    swapcontext(&home, &fiber);
    size_t unused = 0;
    while (stack[unused] == UNUSED)
        unused++;
    printf("%s %zu\n", name, sizeof stack - unused);
}

static void start(void) { MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &(int){0}); }

/* It takes next to nothing itself, so all that we take shows. */
static void ask_rank(void) { MPI_Comm_rank(MPI_COMM_WORLD, &(int){0}); }

static void communicate(void) {
    int sent = 1, received;
    MPI_Request request;
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Irecv(&received, 1, MPI_INT, 0, 0, copy, &request);
    MPI_Send(&sent, 1, MPI_INT, 0, 0, copy);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(&sent, &received, 1, MPI_INT, MPI_SUM, copy);
    MPI_Comm_free(&copy);
}

static void *in_thread(void *unused) {
    measure("thread", ask_rank);
    return unused;
}

int main(void) {
    pthread_t thread;
    measure("start", start);
    measure("local", ask_rank);
    measure("messages", communicate);
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    return MPI_Finalize();
}
