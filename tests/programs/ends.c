/* Makes 10 reductions on each rank, and then its last rank ends as argv[1] says, while the others
 * wait in a barrier. The last argument may name something to prepare. A rank that lives on creates
 * the file "ready" first.
 * test-flags: -D_GNU_SOURCE */
#include <fcntl.h>
#include <locale.h>
#include <mpi.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t caught;
static sigjmp_buf recovery;
static int *volatile nowhere;

static void take_note(int signal) { caught = signal; }

static void leave(int signal) {
    static const char text[] = "own handler ran\n";
    _exit(write(STDOUT_FILENO, text, sizeof text - 1) > 0 ? 50 + signal : 1);
}

static void recover(int signal) { siglongjmp(recovery, signal); }

static void abort_job(int signal) { MPI_Abort(MPI_COMM_WORLD, 50 + signal); }

static void crash_again(int signal) { *nowhere = signal; }

static void signal_readiness(void) { close(open("ready", O_CREAT | O_WRONLY, 0600)); }

static __attribute__((noinline)) int overflow(volatile const char *outer) {
    volatile char frame[4096];
    frame[0] = outer[0];
    return caught ? 0 : overflow(frame) + frame[0];
}

static void survive_signals(void) {
    struct sigaction seen;
    signal(SIGTERM, take_note);
    sigaction(SIGTERM, NULL, &seen);
    raise(SIGTERM);
    signal(SIGSEGV, recover);
    if (!sigsetjmp(recovery, 1))
        *nowhere = 1;
    signal(SIGINT, SIG_IGN);
    raise(SIGINT);
    if (seen.sa_handler == take_note && caught == SIGTERM && signal(SIGINT, SIG_DFL) == SIG_IGN)
        puts("survived");
}

/* As a library does to find out whether the processor has an instruction. */
static void probe(sighandler_t (*set)(int, sighandler_t), int restores_mask) {
    set(SIGILL, recover);
    if (!sigsetjmp(recovery, restores_mask))
        raise(SIGILL);
}

static void survive_everything(void) {
    signal(SIGBUS, take_note);
    raise(SIGBUS);
    probe(signal, 1);
    probe(sysv_signal, 0);
    probe(signal, 0);
}

static void survive_mpi_error(void) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Send(NULL, 0, MPI_INT, 1000, 0, MPI_COMM_WORLD);
}

static void crash_on_error(MPI_Comm *comm, int *error, ...) {
    (void)comm;
    *nowhere = *error;
}

static void handle_errors_badly(void) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(crash_on_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
}

static void await_term(void) {
    sigset_t term, none;
    sigemptyset(&none);
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &term, NULL);
    raise(SIGTERM);
    sigsuspend(&none);
}

static void fork_children(void) {
    int status[2];
    for (int i = 0; i < 2; i++) {
        pid_t child = fork();
        if (child == 0 && i == 0)
            exit(7);
        if (child == 0)
            raise(SIGTERM);
        waitpid(child, &status[i], 0);
    }
    printf("children %d %d\n", WEXITSTATUS(status[0]), WTERMSIG(status[1]));
}

static void end(const char *how, int argument) {
    if (!strcmp(how, "raise"))
        raise(argument);
    else if (!strcmp(how, "abort"))
        abort();
    else if (!strcmp(how, "_exit"))
        _exit(argument);
    else if (!strcmp(how, "quick_exit"))
        quick_exit(argument);
    else if (!strcmp(how, "MPI_Abort"))
        MPI_Abort(MPI_COMM_WORLD, argument);
    else if (!strcmp(how, "overflow"))
        overflow(how);
    else if (!strcmp(how, "sigsuspend"))
        await_term();
    else if (!strcmp(how, "mpi-error"))
        MPI_Send(NULL, 0, MPI_INT, 1000, 0, MPI_COMM_WORLD);
    else if (!strcmp(how, "survive"))
        survive_signals();
    else if (!strcmp(how, "fork"))
        fork_children();
    else if (!strcmp(how, "segv"))
        *nowhere = 1;
    if (!strcmp(how, "until-go"))
        for (signal_readiness(); access("go", F_OK) != 0;)
            usleep(10000);
}

static void prepare(const char *how) {
    if (!strcmp(how, "leaving-handler"))
        signal(SIGSEGV, leave);
    else if (!strcmp(how, "aborting-handler"))
        signal(SIGSEGV, abort_job);
    else if (!strcmp(how, "crashing-handler"))
        signal(SIGSEGV, crash_again);
    else if (!strcmp(how, "returning-handler"))
        signal(SIGABRT, take_note);
    else if (!strcmp(how, "survived-signals"))
        survive_everything();
    else if (!strcmp(how, "survived-error"))
        survive_mpi_error();
    else if (!strcmp(how, "crash-on-error"))
        handle_errors_badly();
}

int main(int argc, char **argv) {
    int rank, size, sum;
    if (!strcmp(argv[argc - 1], "early-handler"))
        signal(SIGSEGV, leave);
    setlocale(LC_NUMERIC, "");
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 0; i < 10; i++)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == size - 1) {
        usleep(100000);
        prepare(argv[argc - 1]);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        end(argv[1], argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    if (!strcmp(argv[1], "print"))
        printf("a half is %.1f\n", 0.5);
    return 0;
}
