/* Preloaded into any program, this interrupts the main thread at each tick of its CPU time, walks
 * and stores the stack as the sampler does, and calls unw_backtrace() too. The two take turns at
 * going first, with cold caches. At exit it prints what each cost, and how their paths compare. */
#include "record/image_memory.h"
#include "record/stacks/paths.h"
#include "record/stacks/stacks.h"
#include "record/stacks/walk.h"

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { CAP_BYTES = 64 << 20, MOST_ADDRESSES = 2 * IMAGE_MAX_FRAMES };

static __typeof__(unw_backtrace) *their_backtrace;
static timer_t timer;
static Walk walk;
static void *addresses[MOST_ADDRESSES];
static int address_count;
static struct {
    uint64_t samples, frames, whole, deduced, differing, timed, our_ns, their_ns;
} totals;

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static uint64_t time_ours(const ucontext_t *context) {
    uint64_t started = now_ns();
    walk_interrupted(&walk, context);
    paths_intern_walk(&walk);
    return now_ns() - started;
}

static uint64_t time_theirs(void) {
    uint64_t started = now_ns();
    address_count = their_backtrace(addresses, MOST_ADDRESSES);
    return now_ns() - started;
}

static long switches(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nivcsw + usage.ru_nvcsw;
}

/* A turn in which another process had the core is left out. */
static void time_both(const ucontext_t *context, bool ours_first) {
    long before = switches();
    uint64_t ours = ours_first ? time_ours(context) : 0, theirs = time_theirs();
    ours = ours_first ? ours : time_ours(context);
    if (switches() != before)
        return;
    totals.timed++;
    totals.our_ns += ours;
    totals.their_ns += theirs;
}

static bool was_deduced(void) {
    for (size_t i = 0; i < walk.count; i++)
        if (walk.frames[i].span->kind == SPAN_DEDUCED)
            return true;
    return false;
}

/* libunwind's begin with the handler. */
static bool libunwind_agrees(void) {
    size_t count = (size_t)address_count, first = 0;
    while (first < count && (uintptr_t)addresses[first] + 1 != walk.frames[0].address)
        first++;
    for (size_t i = 1; i < walk.count; i++)
        if (first + i >= count || (uintptr_t)addresses[first + i] != walk.frames[i].address)
            return false;
    return first + walk.count == count;
}

static void take_sample(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)info;
    KEEP_ERRNO;
    time_both(context, totals.samples++ % 2);
    totals.frames += walk.count;
    totals.whole += !walk.cut;
    totals.deduced += was_deduced();
    totals.differing += !was_deduced() && !libunwind_agrees();
}

__attribute__((constructor)) static void start(void) {
    store_open(image_memory_open(CAP_BYTES + STORE_RESERVE), CAP_BYTES);
    const char *trouble = stacks_open();
    their_backtrace = dlsym(dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL), "unw_backtrace");
    if (trouble || !their_backtrace) {
        fprintf(stderr, "walks: libunwind cannot be loaded\n");
        exit(EXIT_FAILURE);
    }
    their_backtrace(addresses, MOST_ADDRESSES); /* it allocates on first use */
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGPROF, &action, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer);
    struct timespec period = {0, NS_PER_MS};
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
}

__attribute__((destructor)) static void finish(void) {
    timer_delete(timer);
    double samples = (double)totals.samples;
    if (samples < 100)
        return;
    fprintf(stderr,
            "walks: %.0f samples of %.1f frames; %.2f%% whole, %.2f%% through code with no tables; "
            "%llu others differ from libunwind's\n"
            "walks: %.2f us to walk and store, %.2f us for unw_backtrace: %.2f of it\n",
            samples, (double)totals.frames / samples, 100 * (double)totals.whole / samples,
            100 * (double)totals.deduced / samples, (unsigned long long)totals.differing,
            (double)totals.our_ns / (double)totals.timed / 1e3,
            (double)totals.their_ns / (double)totals.timed / 1e3,
            (double)totals.our_ns / (double)totals.their_ns);
}
