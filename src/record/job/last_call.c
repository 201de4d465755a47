#include "record/job/last_call.h"

#include "base/clock.h"
#include "record/job/marks.h"
#include "record/job/signpost.h"
#include "record/job/snapshot.h"

#include <signal.h>
#include <stdlib.h>

#define LISTEN_NS (NS_PER_SECOND * 3 / 4) /* less than the time between a watcher's rounds */
#define LINGER_NS (2 * NS_PER_SECOND)
#define QUIET_NS (NS_PER_SECOND / 5)
#define SAVED "saved"

/* Open MPI's own launcher sends SIGTERM first, on which each node saves its ranks. */
static bool others_die_unwarned(void) {
    return node_is_named() && !node_holds_job() && !getenv("OMPI_COMM_WORLD_SIZE");
}

static void post_saved(void) {
    if (node_first_to(&node->saved_for_last_call))
        tally_post(SAVED, image->rank, node_ranks());
}

static void add_ranks(void *total, int32_t speaker, uint32_t ranks) {
    (void)speaker;
    *(int64_t *)total += ranks;
}

static bool all_have_saved(void) {
    int64_t saved = 0;
    tally_read(SAVED, add_ranks, &saved);
    return saved >= (node->preloaded_ranks ? node->preloaded_ranks : node->world_size);
}

/* Any rank that left early would set off the launcher, so all of the node's have one deadline. */
static void linger(void) {
    uint64_t unset = 0, started = monotonic_ns();
    __atomic_compare_exchange_n(&node->linger_until_ns, &unset, started + LINGER_NS, false,
                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    for (uint64_t now;
         (now = monotonic_ns()) < __atomic_load_n(&node->linger_until_ns, __ATOMIC_ACQUIRE);
         sleep_ns(2 * NS_PER_MS))
        if (node_take_turn(&node->count_due_ns, 5 * NS_PER_MS + (now - started) / 2) &&
            all_have_saved())
            __atomic_store_n(&node->linger_until_ns, now, __ATOMIC_RELEASE);
}

void last_call(RankState state, int code) {
    bool sent_to_all = state == RANK_SIGNALLED && (code == SIGTERM || code == SIGINT);
    if (others_die_unwarned()) {
        post_saved();
        if (!sent_to_all)
            linger();
    }
    signpost_remove();
}

/* In a large job, nodes look only while they are held up, as they soon are if a rank has stopped.
 */
static bool may_look(void) {
    enum { FEW_NODES = 16 };
    return node_ranks() * FEW_NODES >= (uint32_t)node->world_size ||
           (own_seat->waiting && own_seat->last_progress + ticks_in(QUIET_NS) < clock_now());
}

void last_call_listen(void) {
    if (others_die_unwarned() && !node->saved_for_last_call && may_look() &&
        node_take_turn(&node->listen_due_ns, LISTEN_NS) && mark_is_set(MARK_ENDED) &&
        snapshot_now())
        post_saved();
}
