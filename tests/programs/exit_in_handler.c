/* After its last session, leaves by _exit() from a handler, in which malloc() must not be called.
 */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

void *__libc_malloc(size_t bytes);

static volatile sig_atomic_t in_handler;

void *malloc(size_t bytes) {
    if (in_handler)
        abort();
    return __libc_malloc(bytes);
}

static void leave(int signal) {
    in_handler = signal;
    _exit(0);
}

int main(void) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Session session;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MPI_Session_finalize(&session);
    signal(SIGALRM, leave);
    raise(SIGALRM);
#endif
    return 77;
}
