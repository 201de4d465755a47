#include "record/image_memory.h"

#include "base/peek.h"
#include "base/signal_mask.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STEP = 256 << 10 };

static char *start;
static size_t mapped, most;

size_t in_pages(size_t bytes) {
    size_t page = (size_t)getpagesize();
    return (bytes + page - 1) / page * page;
}

static void *map_private(void *wanted, size_t bytes) {
    void *memory = mmap(wanted, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void advise(void) {
    madvise(start, mapped, MADV_DONTDUMP);
    /* Huge pages would make a few kilobytes of tables cost megabytes. */
    madvise(start, mapped, MADV_NOHUGEPAGE);
}

/* The kernel hands out addresses downwards, so a process that may map only `limit` bytes does not
 * get as far as this. There the image has room to grow without reserving any. */
static void *address_out_of_reach(rlim_t limit) {
    char *next = map_private(NULL, STEP);
    if (!next)
        return NULL;
    munmap(next, STEP);
    size_t distance = limit < (uintptr_t)next / 4 ? in_pages(2 * limit) + most : SIZE_MAX;
    return distance < (uintptr_t)next ? next - distance : NULL;
}

void *image_memory_open(size_t bytes) {
    struct rlimit limit;
    most = in_pages(bytes);
    bool limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    void *wanted = limited ? address_out_of_reach(limit.rlim_cur) : NULL;
    mapped = wanted ? STEP : most;
    start = map_private(wanted, mapped);
    if (start && wanted && start != wanted) {
        munmap(start, mapped);
        start = map_private(NULL, mapped = most);
    }
    if (start)
        advise();
    return start;
}

size_t image_memory_bytes(void) { return most; }

/* A sample may come here too, so none may interrupt it. UCX and Open MPI patch libc's mremap() to
 * run code of their own. */
static COLD bool grow(size_t end) {
    static bool growing;
    KEEP_ERRNO;
    uint64_t mask = signals_block();
    while (__atomic_exchange_n(&growing, true, __ATOMIC_ACQUIRE))
        sched_yield();
    size_t wanted = end + STEP < most ? in_pages(end + STEP) : most;
    if (end > mapped && syscall(SYS_mremap, start, mapped, wanted, 0L) != -1)
        __atomic_store_n(&mapped, wanted, __ATOMIC_RELEASE);
    bool reached = end <= mapped;
    __atomic_store_n(&growing, false, __ATOMIC_RELEASE);
    signals_unblock(mask);
    return reached;
}

bool image_memory_reaches(size_t end) {
    return end <= __atomic_load_n(&mapped, __ATOMIC_ACQUIRE) || grow(end);
}

bool image_memory_share(int file, uint64_t offset, size_t used) {
    /* Once the kernel has copied it, the padding of records no longer troubles valgrind. */
    peek(start, (uintptr_t)start, used);
    if (pwrite(file, start, used, (off_t)offset) != (ssize_t)used ||
        mmap(start, mapped, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, (off_t)offset) ==
            MAP_FAILED)
        return false;
    advise();
    return true;
}
