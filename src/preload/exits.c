/* The ways out of a process that are not signals. */
#include "preload/entries.h"
#include "preload/lookup.h"

#include <stdlib.h>
#include <unistd.h>

/* What at_quick_exit() calls. Its handlers are given the status, as those of exit() are. */
int __cxa_at_quick_exit(void (*handler)(void *unused, int status), void *library);

HIDES(_exit);
HIDES(_Exit);

static void exiting(int status, bool in_handler) {
    const Backend *backend = loaded_backend();
    if (backend)
        backend->exiting(status & 0xff, in_handler);
}

/* A handler runs with its signal blocked. */
static bool may_be_in_handler(void) {
    sigset_t mask = {0};
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return !sigisemptyset(&mask);
}

/* MPI libraries leave this way after a fatal error. */
EXPORT void _exit(int status) {
    exiting(status, may_be_in_handler());
    NEXT(_exit)(status);
    __builtin_unreachable();
}

EXPORT void _Exit(int status) {
    exiting(status, may_be_in_handler());
    NEXT(_Exit)(status);
    __builtin_unreachable();
}

/* Threads that call exit() together share one list of handlers, and one that finds it empty ends
 * the process at once. So the list has some of ours to spare, and each thread adds one. */
static void at_exit(int status, void *unused) {
    static _Thread_local bool has_been_here;
    if (has_been_here)
        return;
    has_been_here = true;
    on_exit(at_exit, unused);
    exiting(status, false);
}

static void on_quick_exit(void *unused, int status) {
    (void)unused;
    exiting(status, may_be_in_handler());
}

/* Registered before main() starts, they run after every handler and destructor of the program, any
 * of which may still call MPI_Finalize. */
__attribute__((constructor)) static void watch_exit(void) {
    enum { HANDLERS = 16 };
    for (int i = 0; i < HANDLERS; i++)
        on_exit(at_exit, NULL);
    __cxa_at_quick_exit(on_quick_exit, NULL);
}
