#include "record/samples/running.h"

#include "record/samples/stretch.h"
#include "record/samples/timer.h"
#include "record/stacks/paths.h"
#include "record/stacks/walk.h"

#include <sys/prctl.h>
#include <sys/resource.h>

/* What the kernel takes to deliver a signal and return from it, which the handler cannot time. */
#define DELIVERY_NS 2000

/* The kernel notices an expiry at its next tick. */
static uint64_t next_interval(void) {
    return (uint64_t)most((int64_t)(jittered(pace.period_ns) - pace.kernel_tick_ns / 2), 1);
}

/* While no thread has the record, `cpu_ns` is the time that has passed since the last signal. A new
 * record's first signal comes at once, so that even a brief thread is likely to be seen. */
void running_begin(SampledThread *thread) {
    LastSignal *last = &thread->signal;
    uint64_t carried_ns = last->cpu_ns, next_ns = last->next_ns;
    *last = (LastSignal){.at = clock_now() - (Ticks)lapse_of(carried_ns),
                         .cpu_ns = thread_cpu_ns(thread) - carried_ns,
                         .next_ns = next_ns};
    if (!timer_create_for(thread))
        NOTE_ONCE("Some threads could not have a timer, so their time has no routine.");
    /* Set from outside, it must not expire in a tick that comes before the kernel has listed it. */
    int64_t soonest_ns = thread == this_sampled_thread() ? 1 : 2 * (int64_t)pace.kernel_tick_ns;
    timer_set(thread, (uint64_t)most((int64_t)(next_ns - carried_ns), soonest_ns));
}

void running_end(SampledThread *thread) {
    timer_destroy(thread);
    thread->signal.cpu_ns =
        (uint64_t)most((int64_t)(thread_cpu_ns(thread) - thread->signal.cpu_ns), 0);
}

static Ref interrupted_stack(SampledThread *thread, const ucontext_t *context) {
    if (!thread->walk)
        thread->walk = store_allocate_lasting(sizeof(Walk), DETAIL);
    if (!thread->walk)
        return 0;
    walk_interrupted(thread->walk, context);
    return paths_intern_walk(thread->walk);
}

/* Time without a core, if that is all that kept the thread from running since the last signal. */
static Lapse time_ready(LastSignal *last, Lapse passed, Lapse ran) {
    enum { NEGLIGIBLE_PART = 16 };
    struct rusage usage;
    if (passed - ran < passed / NEGLIGIBLE_PART || getrusage(RUSAGE_THREAD, &usage) != 0)
        return 0;
    bool slept = usage.ru_nvcsw != last->sleeps;
    last->sleeps = usage.ru_nvcsw;
    return slept ? 0 : passed - ran;
}

/* A sample stands for the time since the last signal, which is fair on average. It also makes up
 * for a little of what the earlier ones lack, so that together they follow the measured time. To
 * make up for all at once would charge the end of each stretch to the start of the next. */
static Lapse weight_of(Lapse owed, Lapse ran, Lapse ready) {
    enum { CATCH_UP_SAMPLES = 16 };
    Lapse usual = least(ran, lapse_of(2 * pace.period_ns + pace.kernel_tick_ns));
    Lapse fair = within(owed, usual, ran + ready);
    return most(fair + (owed - fair) / CATCH_UP_SAMPLES, fair / 4);
}

/* A timer on user time is silent through a long system call, and comes in whatever follows it. */
static Lapse book_time_in_kernel(SampledThread *thread, Lapse weight, Lapse ran) {
    if (!timers_count_user_time() || ran <= lapse_of(pace.longest_gap_ns))
        return 0;
    Lapse unseen = most(weight - lapse_of(pace.period_ns), 0);
    stretch_add(thread, (Sample){.activity = ACTIVITY_COMPUTE, .time = unseen});
    return unseen;
}

static void take_sample(SampledThread *thread, const ucontext_t *context, Ticks now) {
    LastSignal *last = &thread->signal;
    uint64_t cpu_ns = thread_cpu_ns(thread);
    Lapse ran = lapse_of((uint64_t)most((int64_t)(cpu_ns - last->cpu_ns), 0));
    Lapse ready = time_ready(last, (Lapse)(now - last->at), ran);
    last->at = now;
    last->cpu_ns = cpu_ns;
    thread_post_times(thread, now, cpu_ns);
    stretch_review(thread);
    if (!thread_is_recorded(thread))
        return;
    if (!thread->times.stack)
        prctl(PR_GET_NAME, thread->times.name);
    Lapse weight = weight_of(thread_owed(thread, now), ran, ready);
    weight -= book_time_in_kernel(thread, weight, ran);
    Sample sample = {interrupted_stack(thread, context), ACTIVITY_COMPUTE, 1, weight,
                     least(ran, weight)};
    stretch_add_seen(thread, sample, now);
}

void running_take_sample(const ucontext_t *context) {
    SampledThread *thread = this_sampled_thread();
    if (!thread)
        return;
    Ticks started = clock_now();
    uint64_t next_ns = next_interval();
    bool held = thread_try_hold(thread, HELD_BY_ITSELF);
    if (held && thread->alive) {
        thread->signal.next_ns = next_ns;
        take_sample(thread, context, started);
    }
    timer_set(thread, next_ns);
    if (!held)
        return;
    /* Other threads' samples are taken alongside these, and do not lengthen the run again. */
    if (thread->alive && thread->recorder) {
        Lapse cost = least((Lapse)(clock_now() - started), lapse_of(NS_PER_MS));
        __atomic_add_fetch(&image->cost_other, cost + lapse_of(DELIVERY_NS), __ATOMIC_RELAXED);
    }
    thread_release(thread);
}
