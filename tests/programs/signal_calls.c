/* Uses the C library's functions for signals while MPI is up, and prints all that it can observe.
 * test-flags: -D_GNU_SOURCE -pthread */
#include <dlfcn.h>
#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

sighandler_t bsd_signal(int signal, sighandler_t handler);

static volatile sig_atomic_t caught, was_blocked;

static void note(int signal) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    was_blocked = sigismember(&mask, signal);
    caught++;
    errno = EDOM;
}

static void rearm(int number) {
    caught++;
    sysv_signal(number, rearm);
}

static const char *name_of(sighandler_t handler) {
    if (handler == note || handler == rearm)
        return "own";
    if (handler == SIG_DFL || handler == SIG_IGN)
        return handler == SIG_DFL ? "default" : "ignore";
    return handler == SIG_ERR ? "error" : handler == SIG_HOLD ? "hold" : "foreign";
}

static void show(const char *step, int signal) {
    struct sigaction action;
    sigaction(signal, NULL, &action);
    printf("%s: %s, flags %x, mask %d%d%d, caught %d, blocked %d\n", step,
           name_of(action.sa_handler), action.sa_flags, sigismember(&action.sa_mask, signal),
           sigismember(&action.sa_mask, SIGKILL), sigismember(&action.sa_mask, SIGIO), caught,
           was_blocked);
}

static void try_setter(const char *name, sighandler_t (*set)(int, sighandler_t), int signal) {
    printf("%s replaced %s\n", name, name_of(set(signal, note)));
    show("set", signal);
    errno = 0;
    raise(signal);
    printf("errno %d\n", errno);
    show("raised", signal);
    printf("then %s\n", name_of(set(signal, SIG_DFL)));
    printf("bad number: %s\n", name_of(set(SIGKILL, note)));
}

static void try_restart_flags(int number) {
    siginterrupt(number, 1);
    signal(number, note);
    show("signal after siginterrupt", number);
    siginterrupt(number, 0);
    show("siginterrupt after signal", number);
}

static void try_sigaction(int signal) {
    struct sigaction action = {.sa_handler = note, .sa_flags = (int)(SA_RESETHAND | SA_NODEFER)};
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, &action);
    printf("sigaction replaced %s\n", name_of(action.sa_handler));
    show("once", signal);
    raise(signal);
    show("spent", signal);
    sysv_signal(signal, rearm);
    raise(signal);
    raise(signal);
    show("set in its handler", signal);
}

static void try_vfork(int number) {
    static volatile sighandler_t seen;
    int status;
    signal(number, note);
    if (vfork() == 0) {                 // NOLINT(clang-analyzer-security.insecureAPI.vfork)
        seen = signal(number, SIG_DFL); // NOLINT(clang-analyzer-unix.Vfork)
        _exit(6);
    }
    wait(&status);
    printf("child saw %s and gave %d\n", name_of(seen), WEXITSTATUS(status));
    show("parent", number);
}

int main(void) {
    const int signals[] = {SIGTERM, SIGUSR1, SIGXCPU, SIGIO};
    MPI_Init(NULL, NULL);
    for (const int *each = signals; each < signals + sizeof signals / sizeof *signals; each++) {
        show("at first", *each);
        try_setter("signal", signal, *each);
        try_setter("sysv_signal", sysv_signal, *each);
        try_setter("bsd_signal", bsd_signal, *each);
        try_setter("sigset", sigset, *each);
        try_sigaction(*each);
        try_restart_flags(*each);
        try_vfork(*each);
    }
    printf("dlsym %d\n", !!dlsym(RTLD_DEFAULT, "only_the_later_preload_knows"));
    MPI_Finalize();
    show("at last", SIGTERM);
    fflush(stdout);
    _exit(0);
}
