/* The functions that set a signal's action or give it back. Each calls the one that it hides, while
 * the back end keeps its own handler out of sight. */
#include "preload/entries.h"
#include "preload/lookup.h"
#include "preload/signal_stacks.h"

#include <dlfcn.h>

typedef sighandler_t SetHandler(int signal, sighandler_t handler);

SetHandler bsd_signal;
int __sigaction(int signal, const struct sigaction *action, struct sigaction *old);

HIDES(sigaction);

static const Backend *begin_call(int signal) {
    const Backend *backend = loaded_backend();
    if (backend)
        backend->signal_call_begins(signal);
    return backend;
}

static void end_call(const Backend *backend, int signal) {
    KEEP_ERRNO;
    if (backend)
        backend->signal_call_ends(signal);
}

/* A later preload that keeps track of actions must see every call. */
static bool backend_resets(int signal, sighandler_t handler, struct sigaction *old) {
    const Backend *backend = loaded_backend();
    return handler == SIG_DFL && backend && NEXT(sigaction) == __sigaction &&
           backend->signal_reset(signal, old ? old : &(struct sigaction){0});
}

static int set_action(int signal, const struct sigaction *action, struct sigaction *old) {
    if (action && backend_resets(signal, action->sa_handler, old))
        return 0;
    const Backend *backend = begin_call(signal);
    int result = NEXT(sigaction)(signal, action, old);
    end_call(backend, signal);
    return result;
}

EXPORT int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    struct sigaction copy;
    int result = set_action(signal, action_holding_samples(action, &copy), old);
    if (result == 0 && old)
        action_hide_hold(old);
    return result;
}

static sighandler_t call_hidden(SetHandler *hidden, int signal, sighandler_t handler) {
    const Backend *backend = begin_call(signal);
    sighandler_t old = hidden(signal, handler);
    end_call(backend, signal);
    return old;
}

static sighandler_t set_handler(SetHandler *hidden, int signal, sighandler_t handler) {
    struct sigaction old;
    return backend_resets(signal, handler, &old) ? old.sa_handler
                                                 : call_hidden(hidden, signal, handler);
}

#define STAND_IN_FOR(function)                                                                     \
    HIDES(function);                                                                               \
    EXPORT sighandler_t function(int number, sighandler_t handler) {                               \
        return set_handler(NEXT(function), number, handler);                                       \
    }

STAND_IN_FOR(signal)
STAND_IN_FOR(__sysv_signal) /* what signal() means in strict ISO C */
STAND_IN_FOR(sysv_signal)
STAND_IN_FOR(bsd_signal)

/* A library may well have a variable named sigset. With a version, only calls to glibc come here.
 */
static SetHandler *glibc_sigset;

__attribute__((constructor)) static void find_sigset(void) {
    glibc_sigset = (SetHandler *)dlvsym(RTLD_NEXT, "sigset", FIRST_GLIBC);
}

EXPORT sighandler_t mpiprof_sigset(int signal, sighandler_t handler) {
    if (!glibc_sigset)
        find_sigset();
    return call_hidden(glibc_sigset, signal, handler);
}
__asm__(".symver mpiprof_sigset, sigset@" FIRST_GLIBC);
