/* Stands in for the same functions as we do, and tells at _exit() what it has seen of them.
 * test-flags: -shared -fPIC -D_GNU_SOURCE */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int signal_calls, defaults_set;

static void *glibc_dlsym(void *handle, const char *name) {
    __typeof__(dlsym) *real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    if (!real)
        real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.17");
    void *found = real(handle, name);
    __asm__ volatile(""); /* keeps this library as the caller */
    return found;
}

void *dlsym(void *handle, const char *name) {
    return strcmp(name, "only_the_later_preload_knows") ? glibc_dlsym(handle, name) : &signal_calls;
}

sighandler_t signal(int number, sighandler_t handler) {
    signal_calls += number == SIGXCPU;
    defaults_set += number == SIGXCPU && handler == SIG_DFL;
    return ((__typeof__(signal) *)glibc_dlsym(RTLD_NEXT, "signal"))(number, handler);
}

void _exit(int status) {
    if (status == 0)
        dprintf(STDOUT_FILENO, "later preload saw %d and %d\n", signal_calls, defaults_set);
    for (;;)
        syscall(SYS_exit_group, status);
}
