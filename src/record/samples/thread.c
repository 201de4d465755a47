#include "record/samples/thread.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static SampledThread *threads;

SampledThread *sampled_threads(void) { return __atomic_load_n(&threads, __ATOMIC_ACQUIRE); }

SampledThread *this_sampled_thread(void) {
    const ProgramThread *own = front->this_thread();
    return own ? __atomic_load_n(&own->sampled, __ATOMIC_ACQUIRE) : NULL;
}

SampledThread *thread_claim(void) {
    for (SampledThread *each = sampled_threads(); each; each = each->next)
        if (!__atomic_load_n(&each->taken, __ATOMIC_RELAXED) &&
            !__atomic_exchange_n(&each->taken, true, __ATOMIC_ACQUIRE))
            return each;
    SampledThread head = {.next = sampled_threads(), .taken = true, .timer = -1};
    SampledThread *added =
        store_add(RECORD_THREAD_TIMES, &head, sizeof head, sizeof head, ESSENTIAL);
    while (added && !__atomic_compare_exchange_n(&threads, &added->next, added, true,
                                                 __ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
        continue;
    return added;
}

void thread_give_up(SampledThread *thread) {
    __atomic_store_n(&thread->taken, false, __ATOMIC_RELEASE);
}

bool thread_try_hold(SampledThread *thread, Holder holder) {
    Holder none = HELD_BY_NONE;
    return __atomic_compare_exchange_n(&thread->holder, &none, holder, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

bool thread_hold(SampledThread *thread, Holder holder) {
    enum { TRIES = 2000, NAP_NS = 50000 };
    for (int tries = 0; !thread_try_hold(thread, holder); tries++) {
        bool interrupted_itself = holder == HELD_BY_ITSELF &&
                                  __atomic_load_n(&thread->holder, __ATOMIC_RELAXED) == holder;
        if (interrupted_itself || tries == TRIES)
            return false;
        KEEP_ERRNO;
        syscall(SYS_nanosleep, &(struct timespec){0, NAP_NS}, NULL); /* cannot be cancelled */
    }
    return true;
}

void thread_release(SampledThread *thread) {
    __atomic_store_n(&thread->holder, HELD_BY_NONE, __ATOMIC_RELEASE);
}

clockid_t thread_clock(const SampledThread *thread, ThreadClock clock) {
    enum { OF_THREAD = 4, ID_SHIFT = 3 };
    unsigned id = (unsigned)__atomic_load_n(&thread->times.id, __ATOMIC_RELAXED);
    return (clockid_t)(~id << ID_SHIFT | OF_THREAD | clock);
}

uint64_t thread_clock_ns(const SampledThread *thread, ThreadClock clock) {
    struct timespec time = {0};
    syscall(SYS_clock_gettime, thread_clock(thread, clock), &time); /* past any other preload */
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

/* A counter that stands still while the thread is in MPI. */
static Lapse outside_counter(const SampledThread *thread, Ticks now) {
    const Recorder *own = __atomic_load_n(&thread->recorder, __ATOMIC_RELAXED);
    if (!own)
        return (Lapse)now;
    Ticks mpi_time = __atomic_load_n(&own->mpi_time, __ATOMIC_ACQUIRE);
    Ticks entered = __atomic_load_n(&own->thread.entered, __ATOMIC_RELAXED);
    return (Lapse)((entered ? entered : now) - mpi_time);
}

static bool is_counting(const SampledThread *thread) {
    return __atomic_load_n(&thread->counting, __ATOMIC_ACQUIRE);
}

static int64_t reading(const SampledThread *thread, const Stopwatch *watch, int64_t counter) {
    return is_counting(thread) ? counter + watch->offset : watch->stopped_at;
}

static void press(Stopwatch *watch, int64_t counter, bool start) {
    if (start)
        watch->offset = watch->stopped_at - counter;
    else
        watch->stopped_at = counter + watch->offset;
}

void thread_count_time(SampledThread *thread, bool counting) {
    if (counting == thread->counting)
        return;
    uint64_t cpu_ns = thread_cpu_ns(thread);
    Ticks now = clock_now();
    press(&thread->watched, (Lapse)now, counting);
    press(&thread->outside, outside_counter(thread, now), counting);
    press(&thread->cpu, (int64_t)cpu_ns, counting);
    __atomic_store_n(&thread->counting, counting, __ATOMIC_RELEASE);
    thread_post_times(thread, now, cpu_ns);
}

void thread_set_recorder(SampledThread *thread, Recorder *own) {
    bool counting = thread->counting;
    thread_count_time(thread, false);
    __atomic_store_n(&thread->recorder, own, __ATOMIC_RELAXED);
    if (own)
        thread->times.caller = ref_of(own);
    thread_count_time(thread, counting);
}

void thread_post_times(SampledThread *thread, Ticks now, uint64_t cpu_ns) {
    Lapse watched = most(reading(thread, &thread->watched, (Lapse)now), 0);
    int64_t used_ns = most(reading(thread, &thread->cpu, (int64_t)cpu_ns), 0);
    __atomic_store_n(&thread->times.watched, (Ticks)watched, __ATOMIC_RELAXED);
    __atomic_store_n(&thread->times.cpu_ns, (uint64_t)used_ns, __ATOMIC_RELAXED);
}

bool thread_is_recorded(const SampledThread *thread) {
    const Recorder *own = __atomic_load_n(&thread->recorder, __ATOMIC_RELAXED);
    return is_counting(thread) &&
           __atomic_load_n(&image->state, __ATOMIC_RELAXED) == RANK_RUNNING &&
           !(own && __atomic_load_n(&own->open_call, __ATOMIC_RELAXED));
}

Lapse thread_outside(const SampledThread *thread, Ticks now) {
    return reading(thread, &thread->outside, outside_counter(thread, now));
}
