/* small_stack_ends init|finalize|exit|_exit|abort|session: makes that call on a stack of its own,
 * which is the file stack.PID. The part of the file that is no longer zero is what was used. */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 20 };

static const char *call;

static int is(const char *name) { return !strcmp(call, name); }

static void make_call(void) {
    if (is("init"))
        MPI_Init(NULL, NULL);
    else if (is("finalize"))
        MPI_Finalize();
    else if (is("abort"))
        MPI_Abort(MPI_COMM_WORLD, 3);
    else if (is("_exit"))
        _exit(0);
    else
        exit(0);
}

static void on_own_stack(void) {
    static ucontext_t home, fiber;
    char name[32];
    snprintf(name, sizeof name, "stack.%d", (int)getpid());
    int file = open(name, O_RDWR | O_CREAT, 0666);
    if (ftruncate(file, STACK_BYTES) != 0)
        abort();
    getcontext(&fiber);
    fiber.uc_stack.ss_sp = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    fiber.uc_stack.ss_size = STACK_BYTES;
    fiber.uc_link = &home;
    makecontext(&fiber, make_call, 0);
    swapcontext(&home, &fiber);
}

int main(int argc, char **argv) {
    call = argv[1];
#if MPI_VERSION >= 4
    if (is("session")) {
        MPI_Session session;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
        MPI_Session_finalize(&session);
        on_own_stack();
    }
#endif
    if (!is("init"))
        MPI_Init(&argc, &argv);
    on_own_stack();
    return is("init") ? MPI_Finalize() : 0;
}
