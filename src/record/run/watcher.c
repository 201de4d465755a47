#include "record/run/watcher.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/settings.h"
#include "record/binding/machine.h"
#include "record/binding/placement.h"
#include "record/job/directory.h"
#include "record/job/last_call.h"
#include "record/job/snapshot.h"
#include "record/recorder.h"
#include "record/run/ending.h"
#include "record/run/own_thread.h"
#include "record/run/usage.h"
#include "record/samples/sampler.h"

#include <linux/futex.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FIRST_READING_NS (NS_PER_SECOND / 32)
#define LAST_THREAD_CHECK_NS (20 * NS_PER_MS)
#define FIRST_SNAPSHOT_NS (4 * NS_PER_SECOND)
#define SUSPENDED_AFTER_NS (5 * NS_PER_SECOND) /* between rounds, which come every second */

static uint32_t running;
static uint64_t stall_seconds, longest_interval_ns;
static Ticks resumed;

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

static void snapshot_if_due(uint64_t now) {
    uint64_t due = __atomic_load_n(&node->snapshot_due_ns, __ATOMIC_ACQUIRE);
    uint64_t last_interval = __atomic_load_n(&node->snapshot_interval_ns, __ATOMIC_RELAXED);
    uint64_t interval = smaller(due ? 2 * last_interval : FIRST_SNAPSHOT_NS, longest_interval_ns);
    bool first = !due;
    if (now < due || !__atomic_compare_exchange_n(&node->snapshot_due_ns, &due, now + interval,
                                                  false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
        return;
    __atomic_store_n(&node->snapshot_interval_ns, interval, __ATOMIC_RELAXED);
    if (!first && snapshot_now() && notices_wanted() && node->leads &&
        node_first_to(&node->said_snapshots))
        snapshot_announce("to see the profile so far, or if the job is killed: ", "report");
}

static void post_progress(void) {
    Ticks progress = resumed ? resumed : image->started.ticks;
    bool waiting = false;
    for (const Recorder *each = recorders_first(); each; each = each->next) {
        const volatile ImageThread *position = &each->thread;
        Ticks polling_since = position->polling_since;
        Ticks last = polling_since ? polling_since : position->left;
        progress = last > progress ? last : progress;
        waiting |= polling_since || position->entered;
    }
    own_seat->last_progress = progress;
    own_seat->waiting = waiting && image->state == RANK_RUNNING;
}

/* Ranks that all compute for a long time are not stalled: one at least must be waiting. */
static bool node_is_stalled(void) {
    Ticks limit = ticks_in(stall_seconds * NS_PER_SECOND), now = clock_now();
    bool waiting = false;
    for (const Seat *seat = node->seats; seat < node->seats + node_ranks(); seat++) {
        if (!seat->last_progress || seat->last_progress + limit > now)
            return false;
        waiting |= seat->waiting;
    }
    return waiting;
}

static void notice_stall(void) {
    post_progress();
    if (!stall_seconds || node->said_stall || !node_is_stalled() || !snapshot_now() ||
        !notices_wanted() || !output_first_to(&node->said_stall, "stalled"))
        return;
    char host[HOST_NAME_MAX + 1] = "", event[256];
    gethostname(host, sizeof host - 1);
    JOIN(event, "the ranks on ", host, " have completed no MPI call for ",
         decimal((int64_t)stall_seconds).text, " s; to see where they are: ");
    snapshot_announce(event, "status");
}

static void tend_node(uint64_t now) {
    if (job_is_short())
        return;
    if (__atomic_load_n(&node->enlisted, __ATOMIC_ACQUIRE) ||
        __atomic_load_n(&node->keep_after_ns, __ATOMIC_RELAXED))
        snapshot_newcomers();
    snapshot_if_due(now);
    notice_stall();
    last_call_listen();
}

/* After a scheduler has suspended the job, the node's other ranks need a round to wake. Until then
 * they would seem dead, and the time that has passed is no stall. */
static void do_rounds(uint64_t now) {
    static uint64_t last_done_ns;
    ending_review();
    usage_update();
    placement_look(now);
    if (last_done_ns && now > last_done_ns + SUSPENDED_AFTER_NS)
        own_seat->last_progress = resumed = clock_now();
    else if (node_is_named())
        tend_node(now);
    last_done_ns = monotonic_ns();
}

/* Each task does what is due, and returns when it next needs a turn. */
static uint64_t keep_timeline(uint64_t now) {
    static uint64_t interval = FIRST_READING_NS, reading_due, rounds_due;
    if (!reading_due)
        rounds_due = reading_due = image->started.monotonic_ns + interval;
    if (now < rounds_due)
        return rounds_due;
    do_rounds(now);
    if (now >= reading_due) {
        if (usage_take_reading(clock_now()))
            interval *= 2;
        reading_due += ((now - reading_due) / interval + 1) * interval;
    }
    return rounds_due = smaller(reading_due, now + NS_PER_SECOND);
}

static uint64_t leave_if_last(uint64_t now) {
    static uint64_t due;
    static bool main_ended;
    if (now >= due) {
        due = now + LAST_THREAD_CHECK_NS;
        main_ended = main_thread_has_ended();
    }
    if (main_ended && own_thread_is_alone())
        __atomic_store_n(&running, false, __ATOMIC_RELEASE);
    return main_ended ? due : UINT64_MAX;
}

static uint64_t (*const tasks[])(uint64_t now) = {keep_timeline, leave_if_last, sampler_look};

static void sleep_until(uint64_t wake_ns) {
    uint64_t now = monotonic_ns(), ns = wake_ns > now ? wake_ns - now : 0;
    struct timespec time = {(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
    struct pollfd caller = {.fd = node_socket(), .events = POLLIN};
    if (caller.fd < 0)
        syscall(SYS_futex, &running, FUTEX_WAIT_PRIVATE, true, &time);
    else if (ppoll(&caller, 1, &time, NULL) > 0 && __atomic_load_n(&running, __ATOMIC_ACQUIRE))
        node_serve();
}

/* Where all cores are busy, this thread's time is taken from a rank. */
static void count_own_cost(void) {
    static uint64_t counted_ns;
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    uint64_t used_ns = (uint64_t)used.tv_sec * NS_PER_SECOND + (uint64_t)used.tv_nsec;
    store_add_cost(ticks_in(used_ns - counted_ns));
    counted_ns = used_ns;
}

static void watch(void) {
    machine_survey();
    for (uint64_t wake = 0; __atomic_load_n(&running, __ATOMIC_ACQUIRE); sleep_until(wake)) {
        wake = UINT64_MAX;
        for (size_t i = 0; i < LENGTH(tasks); i++)
            wake = smaller(wake, tasks[i](monotonic_ns()));
        count_own_cost();
    }
}

bool watcher_start(void) {
    enum { STACK_BYTES = 256 << 10 };
    stall_seconds = setting_number(SETTING_STALL);
    longest_interval_ns = setting_number(SETTING_SNAPSHOT) * NS_PER_SECOND;
    machine_start();
    running = true;
    if (own_thread_start(watch, STACK_BYTES))
        return true;
    node_close_socket();
    return false;
}

void watcher_stop(void) {
    __atomic_store_n(&running, false, __ATOMIC_RELEASE);
    syscall(SYS_futex, &running, FUTEX_WAKE_PRIVATE, 1);
    if (node_socket() >= 0)
        shutdown(node_socket(), SHUT_RDWR);
    own_thread_join();
    node_close_socket();
}
