#include "record/run/own_thread.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 64 << 10, /* the largest size of a page */
    MODEST_BYTES = 4 << 20
};

static pthread_t thread;
static bool joined = true;
static void (*thread_work)(void);
static sem_t ready;
static sigset_t program_mask;

/* A guard block, the stack, and then glibc's copy of the program's thread-local data. */
static char *memory;
static size_t memory_bytes, stack_bytes;

bool main_thread_has_ended(void) {
    struct stat status;
    return readlink("/proc/self/exe", &(char){0}, 1) < 0 && errno == ENOENT &&
           stat("/proc/self", &status) == 0;
}

/* The directory has two links, and one for each thread. The main one counts after its end too. */
bool own_thread_is_alone(void) {
    struct stat tasks;
    return main_thread_has_ended() && stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == 4;
}

static bool is_zeroed(const char *block) {
    return !block[0] && !memcmp(block, block + 1, BLOCK_BYTES - 1);
}

/* A model's THREADPRIVATE arrays can be huge, and glibc has just written zeros all over our copy.
 * Pages that are given back still read as zeros. */
static void give_back_zeroed_memory(void) {
    char *end = memory + memory_bytes - BLOCK_BYTES;
    madvise(memory, memory_bytes, MADV_NOHUGEPAGE);
    for (char *run = memory + BLOCK_BYTES + stack_bytes + BLOCK_BYTES, *block = run; run < end;
         block += BLOCK_BYTES)
        if (block == end || !is_zeroed(block)) {
            madvise(run, (size_t)(block - run), MADV_DONTNEED);
            run = block + BLOCK_BYTES;
        }
}

static void *outlive_own_thread(void *unused) {
    own_thread_join();
    pthread_sigmask(SIG_SETMASK, &program_mask, NULL);
    return unused;
}

/* glibc calls exit() on the last thread to end. The program's exit handlers need an ordinary one.
 */
static void *run(void *unused) {
    prctl(PR_SET_NAME, "mpiprof");
    if (memory_bytes > MODEST_BYTES)
        give_back_zeroed_memory();
    sem_post(&ready);
    thread_work();
    if (own_thread_is_alone())
        pthread_create(&(pthread_t){0}, NULL, outlive_own_thread, NULL);
    return unused;
}

/* glibc takes thread-local data out of the stack that it is given, and only this function tells how
 * much. Rust's and Java's runtimes ask it too. */
static size_t bytes_needed(const pthread_attr_t *attributes, size_t stack) {
    size_t (*least_stack)(const pthread_attr_t *) = dlsym(RTLD_DEFAULT, "__pthread_get_minstack");
    size_t least = least_stack ? least_stack(attributes) : MODEST_BYTES / 2;
    return BLOCK_BYTES + stack + ((least + BLOCK_BYTES - 1) & -(size_t)BLOCK_BYTES);
}

bool own_thread_is_modest(size_t its_stack_bytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    size_t bytes = bytes_needed(&attributes, its_stack_bytes);
    pthread_attr_destroy(&attributes);
    return bytes <= MODEST_BYTES;
}

/* Under `ulimit -v`, a large reservation could be the memory that the program lacks later. */
static bool is_affordable(size_t bytes) {
    struct rlimit limit;
    return bytes <= MODEST_BYTES ||
           (getrlimit(RLIMIT_AS, &limit) == 0 && bytes <= limit.rlim_cur / 128);
}

static bool map_memory(pthread_attr_t *attributes) {
    memory_bytes = bytes_needed(attributes, stack_bytes);
    if (!is_affordable(memory_bytes))
        return false;
    memory = mmap(NULL, memory_bytes, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    mprotect(memory, BLOCK_BYTES, PROT_NONE);
    if (memory_bytes > MODEST_BYTES)
        madvise(memory, memory_bytes, MADV_HUGEPAGE); /* glibc fills them several times faster */
    pthread_attr_setstack(attributes, memory + BLOCK_BYTES, memory_bytes - BLOCK_BYTES);
    return true;
}

/* The thread inherits the mask. */
static bool create_with_signals_blocked(const pthread_attr_t *attributes) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &program_mask);
    bool created = pthread_create(&thread, attributes, run, NULL) == 0;
    while (created && memory_bytes > MODEST_BYTES && sem_wait(&ready) != 0)
        continue;
    pthread_sigmask(SIG_SETMASK, &program_mask, NULL);
    return created;
}

bool own_thread_start(void (*work)(void), size_t its_stack_bytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    sem_init(&ready, false, 0);
    thread_work = work;
    stack_bytes = its_stack_bytes;
    bool mapped = map_memory(&attributes);
    bool created = mapped && create_with_signals_blocked(&attributes);
    pthread_attr_destroy(&attributes);
    if (mapped && !created)
        munmap(memory, memory_bytes);
    joined = !created;
    return created;
}

void own_thread_abandon(void) {
    if (!joined)
        pthread_detach(thread);
    joined = true;
}

void own_thread_join(void) {
    /* Without other threads, exit() came to run on ours after all. */
    if (joined || pthread_equal(thread, pthread_self()))
        return;
    joined = true;
    pthread_join(thread, NULL);
    munmap(memory, memory_bytes);
}
