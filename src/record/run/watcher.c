#include "record/run/watcher.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/settings.h"
#include "record/job/directory.h"
#include "record/job/roll_call.h"
#include "record/job/snapshot.h"
#include "record/recorder.h"
#include "record/run/ending.h"
#include "record/run/usage.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define FIRST_READING_NS (NS_PER_SECOND / 32)
#define FIRST_SNAPSHOT_NS (4 * NS_PER_SECOND)

static pthread_t thread;
static int stop_signal = -1;
static uint64_t stall_seconds, longest_interval_ns;

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

static void snapshot_if_due(uint64_t now) {
    uint64_t due = __atomic_load_n(&node->snapshot_due_ns, __ATOMIC_ACQUIRE);
    uint64_t interval =
        smaller(due ? 2 * node->snapshot_interval_ns : FIRST_SNAPSHOT_NS, longest_interval_ns);
    bool first = !due;
    if (now < due || !__atomic_compare_exchange_n(&node->snapshot_due_ns, &due, now + interval,
                                                  false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
        return;
    node->snapshot_interval_ns = interval;
    if (!first && snapshot_now() && output_first_to(&node->said_snapshots, "announced"))
        snapshot_announce("to see the profile so far, or if the job is killed: ", "report");
}

static void post_progress(void) {
    Ticks progress = image->started.ticks;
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
        !output_first_to(&node->said_stall, "stalled"))
        return;
    char host[HOST_NAME_MAX + 1] = "", event[256];
    gethostname(host, sizeof host - 1);
    JOIN(event, "the ranks on ", host, " have completed no MPI call for ",
         decimal((int64_t)stall_seconds).text, " s; to see where they are: ");
    snapshot_announce(event, "status");
}

static void do_rounds(uint64_t now) {
    static int roll_calls_left = 30;
    ending_review();
    usage_update();
    if (!__atomic_load_n(&node->named, __ATOMIC_ACQUIRE))
        return;
    if (image->rank == 0 && roll_calls_left)
        roll_calls_left = roll_call_try() ? 0 : roll_calls_left - 1;
    snapshot_if_due(now);
    notice_stall();
}

/* Returns false when told to stop. */
static bool sleep_until(uint64_t wake_ns) {
    for (uint64_t now; (now = monotonic_ns()) < wake_ns;) {
        struct pollfd events[] = {{stop_signal, POLLIN, 0}, {node_socket(), POLLIN, 0}};
        poll(events, LENGTH(events), (int)((wake_ns - now + NS_PER_MS - 1) / NS_PER_MS));
        if (events[0].revents)
            return false;
        if (events[1].revents)
            node_serve();
    }
    return true;
}

static void *watch(void *unused) {
    uint64_t interval = FIRST_READING_NS, now = image->started.monotonic_ns;
    uint64_t reading_due = now + interval;
    while (sleep_until(smaller(reading_due, now + NS_PER_SECOND))) {
        now = monotonic_ns();
        do_rounds(now);
        if (now < reading_due)
            continue;
        if (usage_take_reading(clock_now()))
            interval *= 2;
        reading_due += ((now - reading_due) / interval + 1) * interval;
    }
    return unused;
}

bool watcher_start(void) {
    stall_seconds = setting_number(SETTING_STALL);
    longest_interval_ns = setting_number(SETTING_SNAPSHOT) * NS_PER_SECOND;
    stop_signal = eventfd(0, EFD_CLOEXEC);
    /* It inherits this mask, so the program's signals never go to it. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = stop_signal >= 0 && pthread_create(&thread, NULL, watch, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (started) {
        pthread_setname_np(thread, "mpiprof");
        return true;
    }
    if (stop_signal >= 0)
        close(stop_signal);
    stop_signal = -1;
    node_close_socket();
    return false;
}

void watcher_stop(void) {
    if (stop_signal < 0)
        return;
    if (eventfd_write(stop_signal, 1) == 0) {
        pthread_join(thread, NULL);
        close(stop_signal);
        node_close_socket();
    }
    stop_signal = -1;
}
