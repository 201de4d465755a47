/* Leaves main() by pthread_exit(), so that the process ends with its last thread. Its exit handler
 * needs an ordinary stack and signal mask. It uses a session if the MPI has them.
 * test-flags: -pthread */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void at_exit(void) {
    volatile char large[1 << 20];
    sigset_t mask;
    memset((char *)large, 1, sizeof large);
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    printf("exit handler, SIGTERM blocked: %d\n", sigismember(&mask, SIGTERM) * large[0]);
}

static void *use_mpi(void *unused) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Session session;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MPI_Session_finalize(&session);
#else
    MPI_Init(NULL, NULL);
    MPI_Finalize();
#endif
    usleep(100000);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    atexit(at_exit);
    if (argc > 1)
        pthread_create(&(pthread_t){0}, NULL, use_mpi, NULL);
    else
        use_mpi(NULL);
    pthread_exit(NULL);
}
