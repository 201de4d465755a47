/* test-flags: -shared -fPIC -ldl */
/* A cluster as the profiler's back end sees it; the program and MPI see the real machine. Preload
 * it after libmpiprof.so. MOCK_NODE_RANKS=N   each N ranks are a node with a name of its own
 * (default 1) MOCK_SKEW=SECONDS   each node's time of day is this far ahead of the one before
 *   MOCK_LOG=FILE       gets a line "RANK OPERATION" for each file operation
 *   MOCK_MESSAGES=FILE  gets a line "RANK MPI_Isend" for each message of the roll call
 *   MOCK_FAULT="RANK NUMBER KIND"    that rank's operation of that number, counted from 1:
 *       fails     is not done, and gives EIO       lies    is done, and gives EIO
 *       slow      takes longer than any node waits for another
 *       dies      fails, and so do all later ones
 *       stale     and all later ones see no new file, entry or contents, as from a cache
 *   MOCK_MPI_FAULT="RANK NUMBER"     that call of the reduction's gives an error
 *   MOCK_MEMORY_FAULT="RANK NUMBER"  that call of realloc in the reduction fails */
#undef _FORTIFY_SOURCE
#define _GNU_SOURCE 1
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define OURS is_back_end(__builtin_return_address(0))

enum { MOST_DESCRIPTORS = 1024 };

typedef enum { CHANGES, LOOKS_UP, READS } Sort;
typedef enum { AS_USUAL, SKIP_AND_FAIL, DO_AND_FAIL, FIND_NOTHING } Effect;

static int rank, node;
static bool in_cluster[MOST_DESCRIPTORS];

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? atoi(text) : otherwise;
}

__attribute__((constructor)) static void find_place(void) {
    rank = setting("PMIX_RANK", setting("PMI_RANK", setting("PMI_ID", 0)));
    node = rank / setting("MOCK_NODE_RANKS", 1);
}

static bool is_back_end(const void *caller) {
    Dl_info object;
    return dladdr(caller, &object) && strstr(object.dli_fname, "/lib/mpiprof/");
}

static bool is_cluster_path(const char *path) {
    const char *top = getenv("BATS_TEST_TMPDIR");
    return top && !strncmp(path, top, strlen(top));
}

static bool is_cluster_file(int file) {
    return file >= 0 && file < MOST_DESCRIPTORS && in_cluster[file];
}

static void log_to(const char *path, const char *operation) {
    if (!path)
        return;
    int log = REAL(open)(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
    dprintf(log, "%d %s\n", rank, operation);
    REAL(close)(log);
}

static Effect effect_on(const char *operation, Sort sort) {
    static int operations;
    int number = __atomic_add_fetch(&operations, 1, __ATOMIC_RELAXED), faulty = -1, first = 0;
    char kind[16] = "";
    log_to(getenv("MOCK_LOG"), operation);
    sscanf(getenv("MOCK_FAULT") ?: "", "%d %d %15s", &faulty, &first, kind);
    if (rank != faulty || number < first)
        return AS_USUAL;
    if (!strcmp(kind, "stale"))
        return sort == CHANGES ? AS_USUAL : FIND_NOTHING;
    if (!strcmp(kind, "dies"))
        return SKIP_AND_FAIL;
    if (number > first)
        return AS_USUAL;
    if (!strcmp(kind, "slow"))
        return usleep(800000), AS_USUAL;
    return strcmp(kind, "lies") ? SKIP_AND_FAIL : DO_AND_FAIL;
}

#define OPERATION(applies, sort, call)                                                             \
    __extension__({                                                                                \
        Effect effect = OURS && (applies) ? effect_on(__func__, sort) : AS_USUAL;                  \
        long outcome = effect == AS_USUAL || effect == DO_AND_FAIL ? call : -1;                    \
        if (effect != AS_USUAL) {                                                                  \
            outcome = effect == FIND_NOTHING && (sort) == READS ? 0 : -1;                          \
            errno = effect == FIND_NOTHING ? ENOENT : EIO;                                         \
        }                                                                                          \
        outcome;                                                                                   \
    })

static int note_opened(long file, bool applies) {
    if (file >= 0 && file < MOST_DESCRIPTORS)
        in_cluster[file] = applies;
    return (int)file;
}

#define OPEN(directory, path, flags)                                                               \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    mode_t mode = va_arg(rest, mode_t);                                                            \
    va_end(rest);                                                                                  \
    bool applies = is_cluster_path(path) || is_cluster_file(directory);                            \
    return note_opened(OPERATION(applies, flags & O_CREAT ? CHANGES : LOOKS_UP,                    \
                                 REAL(openat)(directory, path, flags, mode)),                      \
                       applies)

int open(const char *path, int flags, ...) { OPEN(AT_FDCWD, path, flags); }
int openat(int directory, const char *path, int flags, ...) { OPEN(directory, path, flags); }

int fcntl(int file, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    int result = REAL(fcntl)(file, command, argument);
    return command == F_DUPFD_CLOEXEC ? note_opened(result, is_cluster_file(file)) : result;
}

/* Even a close that fails gives the descriptor back. */
int close(int file) {
    bool applies = is_cluster_file(file);
    note_opened(file, false);
    int result = REAL(close)(file);
    return (int)OPERATION(applies, CHANGES, result);
}

ssize_t write(int file, const void *data, size_t bytes) {
    return OPERATION(is_cluster_file(file), CHANGES, REAL(write)(file, data, bytes));
}

ssize_t read(int file, void *data, size_t bytes) {
    return OPERATION(is_cluster_file(file), READS, REAL(read)(file, data, bytes));
}

int flock(int file, int how) {
    return (int)OPERATION(is_cluster_file(file), CHANGES, REAL(flock)(file, how));
}

int mkdir(const char *path, mode_t mode) {
    return (int)OPERATION(is_cluster_path(path), CHANGES, REAL(mkdir)(path, mode));
}

int rmdir(const char *path) {
    return (int)OPERATION(is_cluster_path(path), CHANGES, REAL(rmdir)(path));
}

int unlink(const char *path) {
    return (int)OPERATION(is_cluster_path(path), CHANGES, REAL(unlink)(path));
}

int unlinkat(int directory, const char *name, int flags) {
    return (int)OPERATION(is_cluster_file(directory), CHANGES,
                          REAL(unlinkat)(directory, name, flags));
}

int rename(const char *from, const char *to) {
    return (int)OPERATION(is_cluster_path(from), CHANGES, REAL(rename)(from, to));
}

int access(const char *path, int how) {
    return (int)OPERATION(is_cluster_path(path), how == F_OK ? LOOKS_UP : CHANGES,
                          REAL(access)(path, how));
}

int faccessat(int directory, const char *name, int how, int flags) {
    return (int)OPERATION(is_cluster_file(directory), LOOKS_UP,
                          REAL(faccessat)(directory, name, how, flags));
}

int stat(const char *path, struct stat *status) {
    return (int)OPERATION(is_cluster_path(path), LOOKS_UP, REAL(stat)(path, status));
}

int scandir(const char *path, struct dirent ***entries, int (*choose)(const struct dirent *),
            int (*order)(const struct dirent **, const struct dirent **)) {
    *entries = NULL;
    return (int)OPERATION(is_cluster_path(path), READS,
                          REAL(scandir)(path, entries, choose, order));
}

/* Signal handlers call this, so it does not look the real one up each time. */
long syscall(long number, ...) {
    static __typeof__(syscall) *real;
    long a[6];
    va_list rest;
    va_start(rest, number);
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(rest, long);
    va_end(rest);
    real = real ? real : REAL(syscall);
    if (number != SYS_getdents64)
        return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    return OPERATION(is_cluster_file((int)a[0]), READS, real(number, a[0], a[1], a[2]));
}

int gethostname(char *name, size_t size) {
    return OURS ? snprintf(name, size, "node%d", node) < 0 : REAL(gethostname)(name, size);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME && getenv("MOCK_SKEW") && OURS)
        now->tv_sec += node * setting("MOCK_SKEW", 0);
    return result;
}

static bool mpi_fails(void) {
    static int calls;
    int faulty = -1, number = 0;
    sscanf(getenv("MOCK_MPI_FAULT") ?: "", "%d %d", &faulty, &number);
    return rank == faulty && ++calls == number;
}

static int allocations_left; /* until the one that fails */

int PMPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *made) {
    int faulty = -1, number = 0;
    sscanf(getenv("MOCK_MEMORY_FAULT") ?: "", "%d %d", &faulty, &number);
    allocations_left = rank == faulty ? number : 0;
    return REAL(PMPI_Comm_create)(comm, group, made);
}

void *__libc_realloc(void *memory, size_t bytes);

void *realloc(void *memory, size_t bytes) {
    if (!allocations_left || !OURS || --allocations_left)
        return __libc_realloc(memory, bytes);
    log_to(getenv("MOCK_MESSAGES"), "realloc");
    return NULL;
}

int PMPI_Iallreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                    MPI_Comm comm, MPI_Request *request) {
    return mpi_fails() ? MPI_ERR_OTHER
                       : REAL(PMPI_Iallreduce)(in, out, count, type, op, comm, request);
}

int PMPI_Ibcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm,
                MPI_Request *request) {
    return mpi_fails() ? MPI_ERR_OTHER : REAL(PMPI_Ibcast)(data, count, type, root, comm, request);
}

int PMPI_Isend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request) {
    if (to != MPI_PROC_NULL)
        log_to(getenv("MOCK_MESSAGES"), "MPI_Isend");
    return REAL(PMPI_Isend)(data, count, type, to, tag, comm, request);
}

int PMPI_Issend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                MPI_Request *request) {
    return mpi_fails() ? MPI_ERR_OTHER
                       : REAL(PMPI_Issend)(data, count, type, to, tag, comm, request);
}
