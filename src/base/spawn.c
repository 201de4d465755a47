#include "base/spawn.h"

#include "base/environment.h"
#include "base/process.h"

#include <gnu/libc-version.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* glibc's own names for these, which neither we nor a sanitizer stand in for. */
extern __typeof__(clone) __clone;
extern __typeof__(sigaction) __sigaction;

typedef struct {
    char *const *command;
    char *environment[2];
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    int status, error;
} Child;

static char *library_path_entry(void) {
    char *value = environment_value("LD_LIBRARY_PATH");
    return value ? value - strlen("LD_LIBRARY_PATH=") : NULL;
}

static void run(Child *child) {
    pid_t pid;
    child->error = posix_spawn(&pid, child->command[0], &child->files, &child->attributes,
                               child->command, child->environment);
    while (!child->error && waitpid(pid, &child->status, 0) < 0 && errno == EINTR)
        continue;
}

static bool job_heeds_children(void) {
    struct sigaction action;
    sigset_t blocked;
    __sigaction(SIGCHLD, NULL, &action);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return action.sa_handler != SIG_DFL || sigismember(&blocked, SIGCHLD);
}

/* A child can be made to end without SIGCHLD, but exec undoes that. So one that does not exec is
 * the program's parent. */
static int be_go_between(void *child) {
    __sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    run(child);
    return 0;
}

/* Older glibc keeps the thread's id in memory, where such a child overwrites it. raise() and
 * abort() would then miss. */
static bool clone_spoils_thread_id(void) { return strverscmp(gnu_get_libc_version(), "2.25") < 0; }

static bool call_in_clone(int (*function)(void *context), void *context, int shared) {
    if (is_under_valgrind())
        return false;
    _Alignas(16) char stack[32 << 10];
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pid_t pid = __clone(function, stack + sizeof stack, CLONE_VM | CLONE_VFORK | shared, context);
    if (pid > 0 && !(shared & CLONE_THREAD))
        waitpid(pid, NULL, (int)__WCLONE);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return pid > 0;
}

bool call_in_child(int (*function)(void *context), void *context) {
    return !clone_spoils_thread_id() && call_in_clone(function, context, 0);
}

typedef struct {
    int (*function)(void *context);
    void *context;
} Errand;

/* On a return, older glibc would end the whole process. */
static int run_errand(void *context) {
    const Errand *errand = context;
    return (int)syscall(SYS_exit, errand->function(errand->context));
}

bool call_with_own_umask(int (*function)(void *context), void *context) {
    return call_in_clone(run_errand, &(Errand){function, context},
                         CLONE_THREAD | CLONE_SIGHAND | CLONE_FILES);
}

int spawn_and_wait(char *const *command, int file) {
    Child child = {.command = command, .environment = {library_path_entry()}};
    posix_spawn_file_actions_init(&child.files);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_adddup2(&child.files, file, stream);
    posix_spawnattr_init(&child.attributes);
    /* Before 2.24, glibc forks unless it is told not to. */
    posix_spawnattr_setflags(&child.attributes, POSIX_SPAWN_USEVFORK);
    if (!job_heeds_children() || !call_in_child(be_go_between, &child))
        run(&child);
    posix_spawnattr_destroy(&child.attributes);
    posix_spawn_file_actions_destroy(&child.files);
    errno = child.error;
    return child.error ? -1 : child.status;
}
