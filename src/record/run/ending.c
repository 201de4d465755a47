#include "record/run/ending.h"

#include "base/clock.h"
#include "base/log.h"
#include "record/job/directory.h"
#include "record/job/snapshot.h"
#include "record/run/signals.h"
#include "record/run/usage.h"

#include <unistd.h>

#define SURVIVED_AFTER_NS (3 * NS_PER_SECOND)

static pid_t armed_process;
static bool certain;
static uint64_t doubtful_since_ns;

void ending_arm(void) {
    armed_process = getpid();
    signals_watch();
}

void ending_disarm(void) {
    if (armed_process)
        signals_restore();
    armed_process = 0;
}

bool ending_is_armed(void) { return armed_process && armed_process == getpid(); }

static bool record_end(RankState state, int code) {
    if (__atomic_load_n(&image->state, __ATOMIC_ACQUIRE) != RANK_RUNNING)
        return false;
    usage_update();
    image->end_code = code;
    __atomic_store_n(&image->state, state, __ATOMIC_RELEASE);
    return true;
}

static void announce(void) {
    char event[160];
    Digits rank = decimal(image->rank), code = decimal(image->end_code);
    if (image->state == RANK_SIGNALLED)
        JOIN(event, "rank ", rank.text, " got ", signal_name(image->end_code));
    else if (image->state == RANK_ABORTED)
        JOIN(event, "rank ", rank.text, " aborted with code ", code.text);
    else if (image->state == RANK_EXITED)
        JOIN(event, "rank ", rank.text, " exited with status ", code.text, " before MPI_Finalize");
    else
        JOIN(event, "rank ", rank.text, " was stopped before the profile was written");
    char sentence[200];
    JOIN(sentence, event, "; to read the profile: ");
    snapshot_announce(sentence, "report");
}

void ending_now(RankState state, int code) {
    if (!ending_is_armed() || __atomic_exchange_n(&certain, true, __ATOMIC_ACQ_REL))
        return;
    KEEP_ERRNO;
    record_end(state, code);
    if (snapshot_now() && output_first_to(&node->said_ending, "ended"))
        announce();
    unlink(node->signpost);
}

/* Some programs take thousands of faults or errors a second on purpose. */
static bool may_spend_snapshot(uint64_t now) {
    enum { BURST = 8 };
    static uint64_t paid_until_ns;
    if (paid_until_ns > now + BURST * SURVIVED_AFTER_NS)
        return false;
    paid_until_ns = (paid_until_ns > now ? paid_until_ns : now) + SURVIVED_AFTER_NS;
    return true;
}

void ending_may_come(RankState state, int code) {
    uint64_t now = monotonic_ns();
    if (!armed_process || !may_spend_snapshot(now) || !ending_is_armed())
        return;
    KEEP_ERRNO;
    doubtful_since_ns = now;
    if (record_end(state, code))
        snapshot_now();
}

void ending_averted(void) {
    uint32_t state = __atomic_load_n(&image->state, __ATOMIC_ACQUIRE);
    if (state != RANK_RUNNING && state != RANK_FINALIZED && ending_is_armed() &&
        !__atomic_load_n(&certain, __ATOMIC_ACQUIRE))
        __atomic_compare_exchange_n(&image->state, &state, RANK_RUNNING, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_RELAXED);
}

void ending_review(void) {
    if (monotonic_ns() > doubtful_since_ns + SURVIVED_AFTER_NS)
        ending_averted();
}
