#include "record/samples/running.h"

#include "record/samples/delay.h"
#include "record/samples/on_files.h"
#include "record/samples/stretch.h"
#include "record/samples/timer.h"
#include "record/stacks/paths.h"
#include "record/stacks/walk.h"

#include <sys/prctl.h>
#include <sys/resource.h>

/* What the kernel takes to deliver a signal and return from it, which the handler cannot time. */
#define DELIVERY_NS 3000

/* The kernel notices an expiry at its next tick. */
static uint64_t next_interval(void) {
    return (uint64_t)most((int64_t)(jittered(pace.period_ns) - pace.kernel_tick_ns / 2), 1);
}

static Switches own_switches(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (Switches){usage.ru_nvcsw, usage.ru_nivcsw};
}

/* While no thread has the record, `cpu_ns` is the time that has passed since the last signal. A new
 * record's first signal comes at once, so that even a brief thread is likely to be seen. */
void running_begin(SampledThread *thread) {
    LastSignal *last = &thread->signal;
    bool is_own = thread == this_sampled_thread();
    uint64_t carried_ns = last->cpu_ns, next_ns = last->next_ns;
    *last = (LastSignal){.at = clock_now() - (Ticks)lapse_of(carried_ns),
                         .cpu_ns = thread_cpu_ns(thread) - carried_ns,
                         .switches = is_own ? own_switches() : (Switches){0},
                         .next_ns = next_ns};
    /* Not in the handler, where many threads would queue for the kernel's lock on mappings. */
    if (!thread->walk)
        thread->walk = store_allocate_lasting(sizeof(Walk), DETAIL);
    if (!timer_create_for(thread))
        NOTE_ONCE("Some threads could not have a timer, so their time has no routine.");
    /* Set from outside, it must not expire in a tick that comes before the kernel has listed it. */
    int64_t soonest_ns = is_own ? 1 : 2 * (int64_t)pace.kernel_tick_ns;
    timer_set(thread, (uint64_t)most((int64_t)(next_ns - carried_ns), soonest_ns));
}

void running_end(SampledThread *thread) {
    timer_destroy(thread);
    delay_close(thread);
    thread->signal.cpu_ns =
        (uint64_t)most((int64_t)(thread_cpu_ns(thread) - thread->signal.cpu_ns), 0);
}

static Ref interrupted_stack(SampledThread *thread, const ucontext_t *context) {
    if (!thread->walk)
        return 0;
    walk_interrupted(thread->walk, context);
    return paths_intern_walk(thread->walk);
}

static bool ran_throughout(Lapse passed, Lapse ran) {
    enum { NEGLIGIBLE_PART = 16 };
    return passed - ran < passed / NEGLIGIBLE_PART;
}

/* Time without a core, if that is all that kept the thread from running since the last signal. */
static Lapse time_ready(LastSignal *last, Lapse passed, Lapse ran) {
    if (ran_throughout(passed, ran))
        return 0;
    Switches before = last->switches, now = last->switches = own_switches();
    Switches *recent = &last->recent_switches;
    recent->sleeps = recent->sleeps / 2 + now.sleeps - before.sleeps;
    recent->preemptions = recent->preemptions / 2 + now.preemptions - before.preemptions;
    return now.sleeps == before.sleeps ? passed - ran : 0;
}

/* A sample stands for the time since the last signal, which is fair on average. */
static Lapse weight_of(const SampledThread *thread, Lapse unbooked, Lapse ran, Lapse ready) {
    Lapse usual = least(ran, lapse_of(2 * pace.period_ns + pace.kernel_tick_ns));
    return with_catch_up(within(unbooked, usual, ran + ready), unbooked - thread->unplaced);
}

/* A timer on user time is silent through a long system call, and comes in whatever follows it. */
static Lapse book_time_in_kernel(SampledThread *thread, Lapse weight, Lapse ran) {
    if (!timers_count_user_time() || ran <= lapse_of(pace.longest_gap_ns))
        return 0;
    Lapse unseen = most(weight - lapse_of(pace.period_ns), 0);
    stretch_add(thread, (Sample){.activity = ACTIVITY_COMPUTE, .time = unseen});
    return unseen;
}

/* Ticks fall evenly on a thread's code. But if it sleeps in each turn of a short loop, the CPU time
 * since the tick before depends on where in the loop it is. So timers count ticks, and the samples
 * of a thread that sleeps stand for theirs. */
static Lapse by_ticks(SampledThread *thread, Lapse ran, bool was_preempted) {
    LastSignal *last = &thread->signal;
    uint64_t before_ns = last->ticked_ns;
    last->ticked_ns = last->recent_switches.sleeps ? thread_clock_ns(thread, ALL_TICKS) : 0;
    if (!before_ns || last->ticked_ns <= before_ns || was_preempted)
        return ran;
    last->owed += ran;
    Lapse part = with_catch_up(lapse_of(last->ticked_ns - before_ns), last->owed);
    last->owed -= part;
    return part;
}

/* Returns whether the thread slept for some of it. */
static bool count_interval(SampledThread *thread, Ticks now) {
    LastSignal *last = &thread->signal;
    uint64_t cpu_ns = thread_cpu_ns(thread);
    Lapse ran = lapse_of((uint64_t)most((int64_t)(cpu_ns - last->cpu_ns), 0));
    Lapse passed = (Lapse)(now - last->at), ready = time_ready(last, passed, ran);
    last->ran += by_ticks(thread, ran, ready > 0);
    last->ready += ready;
    last->at = now;
    last->cpu_ns = cpu_ns;
    thread_post_times(thread, now, cpu_ns);
    return !ready && !ran_throughout(passed, ran);
}

static void take_sample(SampledThread *thread, const ucontext_t *context) {
    LastSignal *last = &thread->signal;
    Lapse ran = last->ran, ready = last->ready;
    last->ran = last->ready = 0;
    stretch_review(thread);
    if (!ran || !thread_is_recorded(thread))
        return;
    if (!thread->times.stack)
        prctl(PR_GET_NAME, thread->times.name);
    delay_note_sample(thread, context);
    /* A delay is no part of the weight, or samples would count for more the later they came. */
    Ticks now = clock_now();
    Lapse unbooked = thread_unbooked(thread, now) - (Lapse)(now - last->at);
    Lapse weight = weight_of(thread, unbooked, ran, ready);
    weight -= book_time_in_kernel(thread, weight, ran);
    Sample sample = {interrupted_stack(thread, context), ACTIVITY_COMPUTE, 1, weight,
                     .cpu = least(ran, weight)};
    on_files_running(thread, context, &sample);
    stretch_add_seen(thread, sample, now);
}

/* With no call since the signal before, the two are whole ticks apart in any loop. A delay spreads
 * the samples evenly only if the thread never sleeps. */
static void watch_for_lockstep(SampledThread *thread, const ucontext_t *context, Ticks before,
                               bool slept) {
    const Recorder *own = thread->recorder;
    Lapse since_call = own ? (Lapse)(thread->signal.at - own->thread.left) : 0;
    bool can_tell = since_call > lapse_of(LOCKSTEP_SHORTEST_NS) &&
                    since_call < (Lapse)(thread->signal.at - before) && pace.kernel_tick_ns;
    bool is_mended = thread->delay.event && !slept;
    if (!thread_is_recorded(thread))
        return;
    bool repeats =
        can_tell && lockstep_repeats(&thread->lockstep, since_call, lapse_of(pace.kernel_tick_ns));
    bool is_suspect = delay_is_missed(context) || (repeats && !delay_is_coming(thread));
    if (lockstep_is_sure(&thread->lockstep, is_suspect && !is_mended))
        NOTE_ONCE("A thread's loop may keep step with the kernel's tick, at which samples are "
                  "taken. The shares of the routines within it are uncertain.");
}

/* Other threads' samples are taken alongside these, and do not lengthen the run again. */
static void count_cost(const SampledThread *thread, Ticks started) {
    Lapse cost = least((Lapse)(clock_now() - started), lapse_of(NS_PER_MS));
    if (thread->recorder)
        store_add_cost(cost + lapse_of(DELIVERY_NS));
}

/* The timer is set last, as a sample that learns new code can outlast it. */
void running_take_signal(const ucontext_t *context, bool from_timer) {
    SampledThread *thread = this_sampled_thread();
    if (!thread)
        return;
    Ticks started = clock_now();
    uint64_t next_ns = next_interval();
    bool held = thread_try_hold(thread, HELD_BY_ITSELF), followed = held && thread->alive;
    if (followed && from_timer) {
        Ticks before = thread->signal.at;
        bool slept = count_interval(thread, started);
        watch_for_lockstep(thread, context, before, slept);
        thread->signal.next_ns = next_ns;
    }
    if (!from_timer)
        __atomic_store_n(&thread->delay.armed, false, __ATOMIC_RELAXED);
    if (followed && !(from_timer && delay_sample(thread, context)))
        take_sample(thread, context);
    if (from_timer)
        timer_set(thread, next_ns);
    if (followed)
        count_cost(thread, started);
    if (held)
        thread_release(thread);
}
