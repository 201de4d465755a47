#include "cli/supervise.h"
#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t set_of(int signal_number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal_number);
    return set;
}

/* SIGKILL cannot be passed on, so the kernel is asked to do it. */
static pid_t fork_to_die_with_us(void) {
    pid_t parent = getpid(), child = fork();
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
        _exit(EXIT_FAILURE);
    return child;
}

/* Ctrl-C and schedulers signal every process of a job. To pass such a signal on would deliver it
 * twice, which mpirun takes as an order to quit without letting the ranks end. A signal does not
 * say who else got it, so an idle child, which nobody signals on its own, serves as a witness. */
static _Noreturn void be_witness(int socket) {
    const struct timespec patience = {.tv_nsec = 100L * 1000 * 1000};
    prctl(PR_SET_NAME, "witness");
    for (int signal_number; read(socket, &signal_number, sizeof signal_number) > 0;) {
        sigset_t set = set_of(signal_number);
        bool seen = sigtimedwait(&set, NULL, &patience) == signal_number;
        send(socket, &seen, sizeof seen, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

typedef struct {
    pid_t pid;
    int socket; /* -1 if there is no witness */
} Witness;

static Witness start_witness(void) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return (Witness){-1, -1};
    pid_t pid = fork_to_die_with_us();
    if (pid == 0) {
        close(ends[0]);
        be_witness(ends[1]);
    }
    close(ends[1]);
    return (Witness){pid, ends[0]};
}

static bool witness_saw(const Witness *witness, int signal_number) {
    bool seen;
    return send(witness->socket, &signal_number, sizeof signal_number, MSG_NOSIGNAL) > 0 &&
           read(witness->socket, &seen, sizeof seen) > 0 && seen;
}

static void dismiss(const Witness *witness) {
    close(witness->socket);
    if (witness->pid > 0)
        waitpid(witness->pid, NULL, 0);
}

static _Noreturn void execute(char *const *command) {
    execvp(command[0], command);
    int cause = errno;
    cli_warn("cannot run %s: %s", command[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE);
}

int supervise(char *const *command) {
    /* Job control acts on the whole process group, and so needs no help. */
    static const int job_control[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t awaited, inherited_mask;
    sigfillset(&awaited);
    for (size_t i = 0; i < sizeof job_control / sizeof *job_control; i++)
        sigdelset(&awaited, job_control[i]);
    sigprocmask(SIG_BLOCK, &awaited, &inherited_mask);
    sighandler_t inherited_sigchld = signal(SIGCHLD, SIG_DFL); /* or no status is kept */

    Witness witness = start_witness();
    pid_t child = fork_to_die_with_us();
    if (child < 0)
        cli_fail("cannot start %s: %s", command[0], strerror(errno));
    if (child == 0) {
        signal(SIGCHLD, inherited_sigchld);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        execute(command);
    }
    int status;
    while (waitpid(child, &status, WNOHANG) != child) {
        int signal_number = sigwaitinfo(&awaited, NULL);
        if (signal_number > 0 && signal_number != SIGCHLD && !witness_saw(&witness, signal_number))
            kill(child, signal_number);
    }
    dismiss(&witness);
    return status;
}

void end_likewise(int wait_status) {
    if (WIFEXITED(wait_status))
        exit(WEXITSTATUS(wait_status));
    int signal_number = WTERMSIG(wait_status);
    sigset_t set = set_of(signal_number);
    prctl(PR_SET_DUMPABLE, 0); /* our core file would replace the command's */
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    exit(128 + signal_number);
}
