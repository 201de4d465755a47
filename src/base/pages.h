/* Memory for a signal handler. UCX and Open MPI patch libc's mmap() to run code of their own. */
#ifndef MPIPROF_PAGES_H
#define MPIPROF_PAGES_H

#include "base/base.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Zeroed and private; NULL on failure. Keeps errno. */
static inline void *map_pages(size_t bytes, long more_flags) {
    KEEP_ERRNO;
    long address = syscall(SYS_mmap, NULL, bytes, (long)(PROT_READ | PROT_WRITE),
                           MAP_PRIVATE | MAP_ANONYMOUS | more_flags, -1L, 0L);
    return address == -1 ? NULL : (void *)address;
}

#endif
