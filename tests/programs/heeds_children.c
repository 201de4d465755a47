/* Fails if MPI_Finalize forks, raises SIGCHLD or leaves a child. The argument is how it looks out
 * for children: handler, blocked or ignored. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

static volatile sig_atomic_t noticed;

static void notice_fork(void) { noticed = 1; }
static void notice_signal(int signal_number) { noticed = signal_number; }

int main(int argc, char **argv) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    if (!strcmp(argv[1], "blocked"))
        sigprocmask(SIG_BLOCK, &set, NULL);
    MPI_Init(&argc, &argv);
    pthread_atfork(notice_fork, NULL, NULL);
    if (strcmp(argv[1], "blocked") != 0)
        signal(SIGCHLD, strcmp(argv[1], "handler") ? SIG_IGN : notice_signal);
    MPI_Barrier(MPI_COMM_WORLD); /* here */
    MPI_Finalize();
    sigpending(&set);
    return noticed || sigismember(&set, SIGCHLD) || waitpid(-1, NULL, WNOHANG | __WALL) != -1;
}
