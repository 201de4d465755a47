#include "record/samples/timer.h"

#include "base/process.h"
#include "record/run/signals.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* These stand in for libc's functions, and count on seeing every handler that calls those. */
void __tsan_init(void) __attribute__((weak));
void __msan_init(void) __attribute__((weak));

static Action glibc_action;
static SignalTaker *take_signal;
static bool user_time_only;

bool timers_count_user_time(void) { return user_time_only; }

static void on_signal(int number, siginfo_t *info, void *context) {
    KEEP_ERRNO;
    if (info->si_code == SI_TKILL)
        glibc_action.handler(number, info, context);
    else
        take_signal(context, info->si_code == SI_TIMER);
}

/* From these versions on, the kernel raises a CPU-time timer's signal on the way back to user mode
 * (POSIX_CPU_TIMERS_TASK_WORK). Older ones do it in their tick, even within a system call, which
 * then fails with EINTR or is cut short. */
static bool kernel_defers_signals(void) {
#if defined(__x86_64__)
    enum { MAJOR = 5, MINOR = 10 };
#else
    enum { MAJOR = 5, MINOR = 16 };
#endif
    struct utsname system;
    char *rest;
    if (uname(&system) != 0)
        return false;
    long major = strtol(system.release, &rest, 10);
    return major > MAJOR || (major == MAJOR && *rest && strtol(rest + 1, NULL, 10) >= MINOR);
}

/* User time then grows only in a tick that interrupts user mode, and only such a tick can find a
 * timer on it expired. Cores that run without the tick count it at each system call instead. */
static bool user_time_goes_by_ticks(void) {
    char cores[64];
    read_small_file("/sys/devices/system/cpu/nohz_full", cores, sizeof cores);
    return !strpbrk(cores, "0123456789");
}

const char *timers_open(SignalTaker *taker) {
    if (__tsan_init || __msan_init)
        return "it is not safe under ThreadSanitizer or MemorySanitizer";
    if (is_under_valgrind())
        return "Valgrind would report errors that are not there";
    user_time_only = !kernel_defers_signals();
    if (user_time_only && !user_time_goes_by_ticks())
        return "with nohz_full, a kernel this old would cut system calls short";
    glibc_action = kernel_action(SAMPLE_SIGNAL);
    if (glibc_action.disposition == SIG_DFL || glibc_action.disposition == SIG_IGN ||
        !(glibc_action.flags & SA_SIGINFO))
        return "the C library has not set up its signal for threads";
    take_signal = taker;
    Action ours = glibc_action;
    ours.handler = on_signal;
    ours.flags |= SA_ONSTACK | SA_RESTART;
    ours.mask = UINT64_MAX;
    set_kernel_action(SAMPLE_SIGNAL, ours);
    return NULL;
}

/* The kernel drops these timers, and their pending signals, in fork() and exec(). */
bool timer_create_for(SampledThread *thread) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SAMPLE_SIGNAL,
                             ._sigev_un._tid = thread->times.id};
    int timer = -1;
    if (syscall(SYS_timer_create, thread_clock(thread, user_time_only ? USER_TICKS : ALL_TICKS),
                &event, &timer) != 0)
        return false;
    __atomic_store_n(&thread->timer, timer, __ATOMIC_RELAXED);
    return true;
}

void timer_destroy(SampledThread *thread) {
    int timer = __atomic_exchange_n(&thread->timer, -1, __ATOMIC_RELAXED);
    if (timer >= 0)
        syscall(SYS_timer_delete, timer);
}

/* Another thread may have deleted it by now, but the kernel does not use its number again. */
void timer_set(const SampledThread *thread, uint64_t cpu_ns) {
    int timer = __atomic_load_n(&thread->timer, __ATOMIC_RELAXED);
    struct itimerspec time = {
        .it_value = {(time_t)(cpu_ns / NS_PER_SECOND), (long)(cpu_ns % NS_PER_SECOND)}};
    if (timer >= 0)
        syscall(SYS_timer_settime, timer, 0, &time, NULL);
}
