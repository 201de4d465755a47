#include "record/samples/delay.h"

#include "base/descriptor.h"
#include "record/stacks/registers.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifndef PERF_EVENT_IOC_ID
#define PERF_EVENT_IOC_ID _IOR('$', 7, uint64_t *)
#endif

enum {
    CREDIT_FOR_CLOCK = 100, /* in samples; it takes two readings within so many */
    MOST_CREDIT = 5 * CREDIT_FOR_CLOCK,
    MOST_EVENTS = 16,
    MOST_POSTPONEMENTS = 32
};

static int open_events;
static bool refused;

static uintptr_t interrupted_address(const ucontext_t *context) {
    uintptr_t address;
    memcpy(&address, (const char *)context + CONTEXT_ADDRESS, sizeof address);
    return address;
}

static bool reads_clock(const ucontext_t *context) {
    enum { KERNEL_LIBRARY_BYTES = 8 << 10 };
    return interrupted_address(context) - getauxval(AT_SYSINFO_EHDR) < KERNEL_LIBRARY_BYTES;
}

/* The event interrupts only user mode. Its signal is sent by a second interrupt, which only on
 * x86-64, and only without PREEMPT_RT, is sure to come before the next system call. */
#if defined(__x86_64__)
static bool signals_come_at_once(void) {
    struct utsname system;
    return uname(&system) == 0 && !strstr(system.version, "PREEMPT_RT") &&
           !strstr(system.version, "PREEMPT RT");
}

static bool returns_from_kernel(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RCX] == interrupted_address(context);
}
#else
static bool signals_come_at_once(void) { return false; }
static bool returns_from_kernel(const ucontext_t *context) { return !context; }
#endif

/* With no room to queue the signal, the kernel would send SIGIO. */
static bool may_open_event(void) {
    enum { AMPLE_SIGNALS = 4096 };
    struct rlimit limit;
    return signals_come_at_once() && getrlimit(RLIMIT_SIGPENDING, &limit) == 0 &&
           limit.rlim_cur >= AMPLE_SIGNALS && !descriptors_are_scarce();
}

static Delay open_event(pid_t id) {
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = PERF_ATTR_SIZE_VER0,
                                    .config = PERF_COUNT_SW_CPU_CLOCK,
                                    .sample_period = pace.kernel_tick_ns,
                                    .disabled = true,
                                    .exclude_kernel = true,
                                    .exclude_hv = true};
    Descriptor file = descriptor_adopt((int)syscall(SYS_perf_event_open, &event, id, -1, -1, 0));
    Delay delay = {.file = file.number};
    if (file.open && fcntl(delay.file, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, id}) == 0 &&
        fcntl(delay.file, F_SETSIG, SAMPLE_SIGNAL) == 0 &&
        fcntl(delay.file, F_SETFL, O_ASYNC) == 0 &&
        ioctl(delay.file, PERF_EVENT_IOC_ID, &delay.event) == 0)
        return delay;
    descriptor_close(&file);
    return (Delay){0};
}

/* The program may have closed our descriptor, and used its number again. */
static bool has_event(const Delay *delay) {
    uint64_t event;
    return delay->event && ioctl(delay->file, PERF_EVENT_IOC_ID, &event) == 0 &&
           event == delay->event;
}

static void close_event(Delay *delay) {
    if (has_event(delay))
        close(delay->file);
    if (delay->event)
        __atomic_sub_fetch(&open_events, 1, __ATOMIC_RELAXED);
    *delay = (Delay){.credit = delay->credit};
}

void delay_close(SampledThread *thread) { close_event(&thread->delay); }

void delay_disown(const SampledThread *thread) {
    Delay own = thread->delay;
    close_event(&own);
}

static bool wants_delay(const SampledThread *thread) {
    return __atomic_load_n(&thread->delay.credit, __ATOMIC_RELAXED) > CREDIT_FOR_CLOCK;
}

static bool provide(SampledThread *thread) {
    pid_t id = __atomic_load_n(&thread->times.id, __ATOMIC_RELAXED);
    Delay delay = may_open_event() ? open_event(id) : (Delay){0};
    if (!delay.event)
        return errno == ESRCH;
    __atomic_add_fetch(&open_events, 1, __ATOMIC_RELAXED);
    bool held = thread_try_hold(thread, HELD_BY_OTHER);
    if (held && thread->alive && thread->times.id == id) {
        thread->delay.file = delay.file;
        thread->delay.event = delay.event;
    } else {
        close_event(&delay);
    }
    if (held)
        thread_release(thread);
    return true;
}

void delays_provide(void) {
    for (SampledThread *each = sampled_threads(); each && !refused; each = each->next)
        if (__atomic_load_n(&each->alive, __ATOMIC_RELAXED) && wants_delay(each) &&
            !__atomic_load_n(&each->delay.event, __ATOMIC_RELAXED) &&
            __atomic_load_n(&open_events, __ATOMIC_RELAXED) < MOST_EVENTS) {
            errno = 0;
            __atomic_store_n(&refused, !provide(each), __ATOMIC_RELAXED);
        }
}

bool delay_is_missed(const ucontext_t *context) {
    return __atomic_load_n(&refused, __ATOMIC_RELAXED) && reads_clock(context);
}

bool delay_is_coming(const SampledThread *thread) {
    return wants_delay(thread) && !thread->delay.event &&
           !__atomic_load_n(&refused, __ATOMIC_RELAXED) &&
           __atomic_load_n(&open_events, __ATOMIC_RELAXED) < MOST_EVENTS;
}

void delay_note_sample(SampledThread *thread, const ucontext_t *context) {
    int64_t credit = thread->delay.credit + (reads_clock(context) ? CREDIT_FOR_CLOCK : -1);
    __atomic_store_n(&thread->delay.credit, within(credit, 0, MOST_CREDIT), __ATOMIC_RELAXED);
}

/* The event could not find the thread in a system call, so such a sample is taken where it is. */
bool delay_sample(SampledThread *thread, const ucontext_t *context) {
    enum { SHORTEST_NS = 20000 };
    Delay *delay = &thread->delay;
    if (!wants_delay(thread) || (returns_from_kernel(context) && !reads_clock(context)))
        return false;
    if (delay->armed)
        return ++delay->postponements < MOST_POSTPONEMENTS;
    uint64_t ns = jittered(pace.kernel_tick_ns) - pace.kernel_tick_ns / 2 + SHORTEST_NS;
    delay->postponements = 0;
    delay->armed = has_event(delay) && ioctl(delay->file, PERF_EVENT_IOC_PERIOD, &ns) == 0 &&
                   ioctl(delay->file, PERF_EVENT_IOC_REFRESH, 1) == 0;
    return delay->armed;
}
