#include "record/samples/blocked.h"

#include "record/samples/on_files.h"
#include "record/samples/stretch.h"
#include "record/samples/task_files.h"
#include "record/stacks/paths.h"
#include "record/stacks/walk.h"

#include <sys/syscall.h>

enum {
    IDLE_PERIODS = 40,   /* between rounds while nothing blocks: waking costs ten samples */
    PLAUSIBLE_ROUNDS = 6 /* that may all miss a thread which is blocked now and then */
};

/* A thread that has been off its core for less than this is left alone. */
#define WORTH_A_LOOK_NS NS_PER_MS
#define LATELY_NS (2 * NS_PER_SECOND)

/* A close look takes some ten microseconds, so this rest for each bounds their cost. */
#define REST_PER_LOOK_NS (4 * NS_PER_MS)

static TaskFiles kept_files;
static Walk walk;

static Lapse idle_interval(void) { return lapse_of(IDLE_PERIODS * pace.period_ns); }

static LastLook glance_at(const SampledThread *thread, const LastLook *last) {
    LastLook look = *last;
    look.cpu_ns = thread_cpu_ns(thread);
    look.at = clock_now();
    return look;
}

static Lapse time_off_core(const LastLook *last, const LastLook *look) {
    return (Lapse)(look->at - last->at) - lapse_of(look->cpu_ns - last->cpu_ns);
}

static bool has_slept_long(const LastLook *look) {
    return look->state != SEEN_AWAKE && look->at != look->state_since;
}

/* A descriptor that is being closed no longer names its file. It is known if the thread's previous
 * sleep was on it, with too little run in between to have opened another. */
static bool closes_last_file(const LastLook *last, const LastLook *look) {
    return look->system_call == SYS_close && last->state == SEEN_BLOCKED && last->file &&
           look->descriptor == last->descriptor && look->turns <= last->turns + 1 &&
           look->cpu_ns - last->cpu_ns < NS_PER_MS;
}

static void find_call(SampledThread *thread, TaskFiles *files, pid_t id, const LastLook *last,
                      LastLook *look) {
    SystemCall call;
    FileWork work = WORK_NONE;
    look->state = SEEN_AWAKE;
    look->state_since = look->at;
    if (!task_system_call(files, id, &call))
        return;
    bool recorded = thread_is_recorded(thread);
    if (recorded) {
        walk_blocked(&walk, id, call.stack_pointer, call.address);
        work = on_files_look(id, &call, &walk);
        look->activity = work ? ACTIVITY_IO : ACTIVITY_BLOCKED;
        look->descriptor = descriptor_of_call(&call);
        look->system_call = (int32_t)call.number;
    }
    /* If the thread has run meanwhile, its stack may have changed under the walk. */
    if (thread_cpu_ns(thread) != look->cpu_ns)
        return;
    look->state = recorded ? SEEN_BLOCKED : SEEN_BLOCKED_UNRECORDED;
    look->stack = recorded ? paths_intern_walk(&walk) : 0;
    look->file = recorded && closes_last_file(last, look) ? (last->file & FILE_REF_MASK) | work
                                                          : on_files_keep(thread, work);
}

/* Of some time in the queue for a core. A thread that has hardly run since it was seen asleep has
 * had no signal to count its switches, and no time to be pre-empted either. */
static Lapse part_on_waking(const SampledThread *thread, const LastLook *look, Lapse queued) {
    const LastLook *last = &thread->look;
    Switches lost = thread->signal.recent_switches;
    if (last->state == SEEN_BLOCKED && look->cpu_ns - last->cpu_ns < WORTH_A_LOOK_NS)
        return queued;
    return scaled(queued, lost.sleeps, most(lost.sleeps + lost.preemptions, 1));
}

/* A wait for a core is counted only when it ends. Until then it passes for blocked time, which a
 * later look takes back. */
static void count_blocked_time(SampledThread *thread, LastLook *look) {
    const LastLook *last = &thread->look;
    look->outside = thread_outside(thread, look->at);
    Lapse passed = (Lapse)(look->at - last->at);
    Lapse outside = within(look->outside - last->outside, 0, passed);
    Lapse queued = lapse_of(look->queued_ns - last->queued_ns);
    Lapse blocked = time_off_core(last, look) - queued;
    look->woken += part_on_waking(thread, look, least(queued, outside));
    if (last->state == SEEN_BLOCKED_UNRECORDED && has_slept_long(last))
        blocked -= within(blocked, 0, passed - outside);
    Lapse lately = lapse_of(LATELY_NS);
    look->lately_blocked = scaled(last->lately_blocked, lately, lately + passed) + blocked;
    thread->unplaced = most(thread->unplaced + blocked, -idle_interval());
}

static Sample blocked_sample(const SampledThread *thread, const LastLook *look, Lapse time) {
    Lapse unbooked = look->outside - thread->booked + lapse_of(2 * pace.period_ns);
    return (Sample){look->stack, look->activity, 1, least(time, unbooked), .file = look->file};
}

static Sample waking_sample(const LastLook *look, Lapse time) {
    if (!look->file)
        return (Sample){look->stack, ACTIVITY_COMPUTE, .time = time};
    return (Sample){look->stack, ACTIVITY_IO, .time = time,
                    .file = look->file | FILE_WHILE_RUNNING};
}

/* A look stands for the time since the one before. The blocked part of that alone would be unfair
 * to a short sleep after work, but after a long interval it is the better guess. */
static Lapse weight_of(const SampledThread *thread, Lapse interval) {
    Lapse fair = least(interval, most(thread->unplaced, 0) + lapse_of(2 * pace.period_ns));
    return with_catch_up(fair, thread->unplaced);
}

/* The place gets the waits for a core on waking too, as a timer around the call would. */
static void place_blocked_time(SampledThread *thread, LastLook *look, Lapse interval) {
    if (look->state == SEEN_AWAKE)
        return;
    Lapse weight = weight_of(thread, interval);
    if (look->state == SEEN_BLOCKED && thread_is_recorded(thread)) {
        stretch_add_seen(thread, blocked_sample(thread, look, weight), look->at);
        thread->times.system_call = look->system_call;
        Lapse ready = least(look->woken, look->outside - thread->booked);
        if (ready > lapse_of(WORTH_A_LOOK_NS) / 8)
            stretch_add(thread, waking_sample(look, ready));
    }
    thread->unplaced -= weight;
    look->woken = 0;
}

/* Looks would have found the thread by now. Either they cannot, as when the whole process was
 * stopped, or this is the trickle that a virtual machine loses to its host, and counts as running.
 */
static void give_up_placing(SampledThread *thread, const LastLook *look) {
    enum { TRICKLE_PART = 8 };
    Lapse excess = thread->unplaced - PLAUSIBLE_ROUNDS * idle_interval();
    if (excess <= 0)
        return;
    thread->unplaced -= excess;
    if (look->lately_blocked > lapse_of(LATELY_NS) / TRICKLE_PART)
        stretch_add(thread, (Sample){.activity = ACTIVITY_BLOCKED,
                                     .time = least(excess, thread_unbooked(thread, look->at) -
                                                               thread->unplaced)});
}

/* Waits for a core that no sample has made up for by now would go to unrelated code later. */
static void write_off_queueing(SampledThread *thread, const LastLook *look) {
    Lapse owed = look->outside - thread->booked - most(thread->unplaced, 0);
    if (look->state == SEEN_BLOCKED && has_slept_long(look) && thread->recorder &&
        owed > lapse_of(pace.longest_gap_ns))
        stretch_add(thread, (Sample){.activity = ACTIVITY_COMPUTE, .time = owed});
}

static bool is_same_life(const SampledThread *thread, pid_t id) {
    return thread->alive && thread->times.id == id;
}

/* Returns whether it took a close look. The thread is held only while nothing can take long. */
static bool look_at(SampledThread *thread, pid_t id, const LastLook *last) {
    LastLook look = glance_at(thread, last);
    Lapse interval = (Lapse)(look.at - (Ticks)most((Lapse)thread->glanced_at, (Lapse)last->at));
    thread->glanced_at = look.at;
    bool still_asleep = last->state != SEEN_AWAKE && look.cpu_ns == last->cpu_ns &&
                        (last->state == SEEN_BLOCKED) == thread_is_recorded(thread);
    if (look.cpu_ns < last->cpu_ns ||
        (last->state == SEEN_AWAKE && time_off_core(last, &look) < lapse_of(WORTH_A_LOOK_NS)))
        return false;
    if (!still_asleep) {
        TaskFiles *files = thread->recorder ? &kept_files : NULL;
        task_schedule(files, id, &look.queued_ns, &look.turns);
        find_call(thread, files, id, last, &look);
    }
    if (!thread_try_hold(thread, HELD_BY_OTHER))
        return !still_asleep;
    if (is_same_life(thread, id)) {
        stretch_review(thread);
        count_blocked_time(thread, &look);
        place_blocked_time(thread, &look, interval);
        give_up_placing(thread, &look);
        write_off_queueing(thread, &look);
        thread_post_times(thread, look.at, look.cpu_ns);
        thread->look = look;
    }
    thread_release(thread);
    return !still_asleep;
}

/* How soon a thread deserves the next look. The longer it has slept, the less its waking matters.
 */
static Lapse wanted_interval(const LastLook *look, Ticks now) {
    enum { SLEEP_PARTS = 64, EAGERNESS = 4 };
    Lapse period = lapse_of(pace.period_ns);
    if (look->state != SEEN_AWAKE)
        return within((Lapse)(now - look->state_since) / SLEEP_PARTS, period,
                      lapse_of(NS_PER_SECOND));
    Lapse lately = lapse_of(LATELY_NS);
    Lapse blocked = scaled(look->lately_blocked, lately, lately + (Lapse)(now - look->at));
    return within(scaled(period, lately, most(EAGERNESS * blocked, 1)), period, idle_interval());
}

/* Workers that wait for work are looked at only when the watcher is awake anyway. */
static bool sets_the_pace(const SampledThread *thread, const LastLook *look) {
    return thread->recorder || look->activity == ACTIVITY_IO;
}

typedef struct {
    Lapse interval;
    uint64_t close_looks;
} Round;

static void visit(SampledThread *thread, Round *round) {
    if (!__atomic_load_n(&thread->alive, __ATOMIC_RELAXED) ||
        !thread_try_hold(thread, HELD_BY_OTHER))
        return;
    LastLook last = thread->look;
    pid_t id = thread->times.id;
    thread_release(thread);
    Ticks now = clock_now();
    bool leads = sets_the_pace(thread, &last);
    if (leads || !has_slept_long(&last) || (Lapse)(now - last.at) >= wanted_interval(&last, now))
        round->close_looks += look_at(thread, id, &last);
    if (leads)
        round->interval = least(round->interval, wanted_interval(&thread->look, clock_now()));
}

/* It changes slowly. If it followed each round, it would be longest just as a sleep begins, and
 * short sleeps would lose their ends. */
static int64_t rest_ns(uint64_t close_looks) {
    enum { ROUNDS = 16 };
    static int64_t rest;
    return rest += ((int64_t)(close_looks * REST_PER_LOOK_NS) - rest) / ROUNDS;
}

uint64_t blocked_round(void) {
    enum { AGE_PARTS = 16 }; /* a short run has little time in which to be seen */
    Lapse age = (Lapse)(clock_now() - image->started.ticks);
    Round round = {within(age / AGE_PARTS, lapse_of(pace.period_ns), idle_interval()), 0};
    for (SampledThread *each = sampled_threads(); each; each = each->next)
        visit(each, &round);
    return jittered((uint64_t)most((int64_t)lapse_ns(round.interval), rest_ns(round.close_looks)));
}

void blocked_begin(SampledThread *thread, bool newborn) {
    thread->look = glance_at(thread, &(LastLook){0});
    thread->look.outside = thread_outside(thread, thread->look.at);
    if (!newborn)
        task_schedule(NULL, thread->times.id, &thread->look.queued_ns, &thread->look.turns);
}

/* No later look will find the thread, so the end of its last sleep goes where that was seen. */
void blocked_end(SampledThread *thread) {
    const LastLook *last = &thread->look;
    LastLook look = glance_at(thread, last);
    if (look.cpu_ns < last->cpu_ns || time_off_core(last, &look) < lapse_of(WORTH_A_LOOK_NS))
        return;
    task_schedule(NULL, thread->times.id, &look.queued_ns, &look.turns);
    Lapse before = most(thread->unplaced, 0);
    count_blocked_time(thread, &look);
    if (last->state != SEEN_BLOCKED || thread->unplaced <= before)
        return;
    Sample rest = blocked_sample(thread, &look, thread->unplaced - before);
    rest.count = 0;
    stretch_add(thread, rest);
    thread->unplaced = before;
}

void blocked_close(void) { task_files_close(&kept_files); }
