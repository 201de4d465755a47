#include "preload/process.h"

#include "preload/entries.h"
#include "preload/hooks.h"
#include "preload/launcher.h"
#include "preload/lookup.h"
#include "preload/probes.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Other libraries' constructors may call these before ours has run. */
#define NEXT(function)                                                                             \
    __extension__({                                                                                \
        static __typeof__(function) *next;                                                         \
        if (!next)                                                                                 \
            next = (__typeof__(function) *)lookup_next(#function);                                 \
        next;                                                                                      \
    })

static char started_in[PATH_MAX], own_path[PATH_MAX];

/* Both may be relative to a directory that the program is about to leave. */
static void note_paths(void) {
    Dl_info self;
    if (started_in[0])
        return;
    if (!getcwd(started_in, sizeof started_in))
        started_in[0] = '.';
    if (!dladdr(started_in, &self) || !realpath(self.dli_fname, own_path))
        own_path[0] = '\0';
}

const char *start_directory(void) {
    note_paths();
    const char *launched_in = getenv(START_VARIABLE);
    return launched_in ? launched_in : started_in;
}

const char *own_directory(void) {
    static char directory[PATH_MAX];
    note_paths();
    size_t length = (size_t)(basename(own_path) - own_path);
    return memcpy(directory, own_path, length ? length - 1 : 0);
}

int real_sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    return NEXT(sigaction)(signal, action, old);
}

static bool backend_takes(int signal, const struct sigaction *action, struct sigaction *old) {
    const Backend *backend = loaded_backend();
    return backend && backend->sigaction(signal, action, old);
}

EXPORT int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    return backend_takes(signal, action, old) ? 0 : real_sigaction(signal, action, old);
}

static sighandler_t set_handler(int signal, sighandler_t handler, int flags,
                                sighandler_t (*real)(int, sighandler_t)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
    if (handler != SIG_ERR && backend_takes(signal, &action, &old))
        return old.sa_handler;
    return real(signal, handler);
}

EXPORT sighandler_t signal(int signal_number, sighandler_t handler) {
    return set_handler(signal_number, handler, SA_RESTART, NEXT(signal));
}

/* What signal() means in a program compiled as strict ISO C. */
EXPORT sighandler_t __sysv_signal(int signal, sighandler_t handler) {
    return set_handler(signal, handler, (int)(SA_RESETHAND | SA_NODEFER), NEXT(__sysv_signal));
}

EXPORT int dlclose(void *handle) {
    int result = NEXT(dlclose)(handle);
    hooks_forget();
    const Backend *backend = loaded_backend();
    if (backend)
        backend->library_closed();
    return result;
}

static void exiting(int status, void *unused) {
    (void)unused;
    const Backend *backend = loaded_backend();
    if (backend)
        backend->exiting(status & 0xff);
}

/* MPI libraries leave this way after a fatal error. */
EXPORT void _exit(int status) {
    exiting(status, NULL);
    for (;;)
        syscall(SYS_exit_group, status);
}

EXPORT void _Exit(int status) { _exit(status); }

/* A program built with AddressSanitizer would otherwise refuse to start under any preload. */
EXPORT const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

__attribute__((constructor)) static void on_load(void) {
    KEEP_ERRNO;
    note_paths();
    /* Registered before main() starts, it runs after every handler and destructor of the program,
     * any of which may still call MPI_Finalize. */
    on_exit(exiting, NULL);
    restore_references();
    prepare_launcher(own_path, started_in);
    /* Looking a function up is not safe in the signal handler that may first need it. */
    real_sigaction(SIGTERM, NULL, NULL);
}
