/* Pages by plain system calls, and so safe in a signal handler. UCX and Open MPI patch libc's
 * mmap() and madvise() to run code of their own. */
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

/* For fresh memory that is about to be filled: one call costs less than a fault for each page.
 * Linux before 5.14 refuses, and the faults then come as usual. Keeps errno. */
static inline void prefault(void *memory, size_t bytes) {
    enum { POPULATE_WRITE = 23, WORTH_A_CALL = 64 << 10 };
    if (bytes < WORTH_A_CALL)
        return;
    KEEP_ERRNO;
    size_t into_page = (uintptr_t)memory % (size_t)getpagesize();
    syscall(SYS_madvise, (char *)memory - into_page, bytes + into_page, (long)POPULATE_WRITE);
}

#endif
