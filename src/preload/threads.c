#include "preload/threads.h"

#include "base/base.h"
#include "preload/lookup.h"
#include "preload/signal_stacks.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef union {
    void *(*posix)(void *argument);
    int (*c11)(void *argument);
} Start;

typedef struct {
    Start start;
    void *argument;
} Launch;

/* It lies at the top of its own mapping, above the signal stack and a guard page. */
typedef struct {
    ProgramThread known;
    stack_t signal_stack;
    bool taken;
    Launch launch;
} Berth;

/* The program's handlers may come to run on our stacks, which take no memory until they do. */
enum { FIRST_STACK_BYTES = 8 << 20, STACK_BYTES = 1 << 20, THRIFTY_STACK_BYTES = 128 << 10 };

/* Older glibc has no <threads.h>. */
int thrd_create(pthread_t *thread, int (*start)(void *argument), void *argument);

HIDES(pthread_create);
HIDES(thrd_create);

static _Thread_local Berth *own __attribute__((tls_model("initial-exec")));
static ProgramThread *threads;
static const ThreadObserver *observer;
static pthread_key_t thread_end;
static bool has_key;

ProgramThread *this_thread(void) { return own ? &own->known : NULL; }
ProgramThread *first_thread(void) { return __atomic_load_n(&threads, __ATOMIC_ACQUIRE); }

void observe_threads(const ThreadObserver *given) {
    __atomic_store_n(&observer, given, __ATOMIC_SEQ_CST);
}

static size_t signal_stack_bytes(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY)
        return THRIFTY_STACK_BYTES;
    return first_thread() ? STACK_BYTES : FIRST_STACK_BYTES;
}

static Berth *add_berth(void) {
    size_t guard = (size_t)getpagesize(), bytes = guard + signal_stack_bytes();
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    mprotect(memory, guard, PROT_NONE);
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    Berth *berth = (Berth *)(memory + bytes) - 1;
    berth->signal_stack = (stack_t){memory + guard, 0, bytes - guard - sizeof *berth};
    berth->taken = true;
    berth->known.next = first_thread();
    while (!__atomic_compare_exchange_n(&threads, &berth->known.next, &berth->known, true,
                                        __ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
        continue;
    return berth;
}

static void give_up(Berth *berth) { __atomic_store_n(&berth->taken, false, __ATOMIC_RELEASE); }

/* An observer that comes meanwhile either gets this call or finds the thread in the list. */
static void announce(Berth *berth, pid_t id) {
    __atomic_store_n(&berth->known.id, id, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&observer, __ATOMIC_SEQ_CST))
        observer->changed(&berth->known);
}

static void leave(void *ended) {
    KEEP_ERRNO;
    announce(ended, 0);
    own = NULL;
    if (signal_stack_remove())
        give_up(ended);
}

static void enter(Berth *berth) {
    KEEP_ERRNO;
    if (pthread_setspecific(thread_end, berth) != 0) {
        give_up(berth);
        return;
    }
    berth->known.recorder = NULL;
    __atomic_store_n(&berth->known.handle, pthread_self(), __ATOMIC_RELAXED);
    signal_stack_provide(berth->signal_stack);
    own = berth;
    announce(berth, (pid_t)syscall(SYS_gettid));
}

static void make_key(void) { has_key = pthread_key_create(&thread_end, leave) == 0; }

static Berth *take_berth(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    KEEP_ERRNO;
    pthread_once(&once, make_key);
    for (ProgramThread *each = first_thread(); each; each = each->next) {
        Berth *berth = (Berth *)each;
        if (!__atomic_load_n(&berth->taken, __ATOMIC_RELAXED) &&
            !__atomic_exchange_n(&berth->taken, true, __ATOMIC_ACQUIRE))
            return berth;
    }
    return has_key ? add_berth() : NULL;
}

ProgramThread *adopt_this_thread(void) {
    Berth *berth = own ? NULL : take_berth();
    if (berth)
        enter(berth);
    return this_thread();
}

/* NULL for a thread that is MPI's own, or if memory has run out. */
static Berth *reserve_berth(Start start, void *argument) {
    /* MPI may be started from the new thread. */
    if (!own && syscall(SYS_gettid) == getpid())
        adopt_this_thread();
    bool for_mpi = __atomic_load_n(&observer, __ATOMIC_ACQUIRE) && observer->is_in_mpi();
    Berth *berth = for_mpi ? NULL : take_berth();
    if (berth)
        berth->launch = (Launch){start, argument};
    return berth;
}

/* The last call is a jump, so this leaves no frame in the thread's call paths. */
static void *begin(void *berth) {
    Launch launch = ((Berth *)berth)->launch;
    enter(berth);
    return launch.start.posix(launch.argument);
}

static int begin_c11(void *berth) {
    Launch launch = ((Berth *)berth)->launch;
    enter(berth);
    return launch.start.c11(launch.argument);
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
    Berth *berth = reserve_berth((Start){.posix = start}, argument);
    if (!berth)
        return NEXT(pthread_create)(thread, attributes, start, argument);
    int error = NEXT(pthread_create)(thread, attributes, begin, berth);
    if (error)
        give_up(berth);
    return error;
}

/* glibc's thrd_create() does not come through pthread_create(). Some libraries have a function of
 * that name with other results, so ours takes only the references to glibc's two versions. */
EXPORT int mpiprof_thrd_create(pthread_t *thread, int (*start)(void *), void *argument) {
    Berth *berth = reserve_berth((Start){.c11 = start}, argument);
    if (!berth)
        return NEXT(thrd_create)(thread, start, argument);
    int error = NEXT(thrd_create)(thread, begin_c11, berth);
    if (error)
        give_up(berth);
    return error;
}
EXPORT __typeof__(thrd_create) mpiprof_thrd_create_2_34
    __attribute__((alias("mpiprof_thrd_create")));
__asm__(".symver mpiprof_thrd_create, thrd_create@GLIBC_2.28");
__asm__(".symver mpiprof_thrd_create_2_34, thrd_create@GLIBC_2.34");
