/* A preload that imitates other machines.
 *   KERNEL_RELEASE  what uname() gives
 *   NOHZ_FULL       a file that stands for the kernel's list of cores without a tick
 *   SLOW_INIT       MPI_Init works for a while, and fails if any signal comes, as PSM2's driver
 * does test-flags: -shared -fPIC -D_GNU_SOURCE -ldl */
#include "work.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

int uname(struct utsname *system) {
    int result = (int)syscall(SYS_uname, system);
    if (getenv("KERNEL_RELEASE"))
        snprintf(system->release, sizeof system->release, "%s", getenv("KERNEL_RELEASE"));
    return result;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    const char *cores = strstr(path, "/nohz_full") ? getenv("NOHZ_FULL") : NULL;
    return (int)syscall(SYS_openat, AT_FDCWD, cores ? cores : path, flags, mode);
}

/* MPI_Init calls this. */
int gethostname(char *name, size_t size) {
    uint64_t all = UINT64_MAX, before, pending = 0;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before, sizeof all);
    use_cpu(getenv("SLOW_INIT") ? 0.02 : 0);
    syscall(SYS_rt_sigpending, &pending, sizeof pending);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof all);
    CHECK(!pending);
    return ((__typeof__(gethostname) *)dlsym(RTLD_NEXT, "gethostname"))(name, size);
}
