#include "pmpi/run/fallback.h"

#include "base/log.h"
#include "pmpi/run/apart.h"
#include "pmpi/run/delivery.h"
#include "record/job/directory.h"
#include "record/job/identity.h"
#include "record/job/roster.h"
#include "record/job/signpost.h"
#include "record/job/snapshot.h"
#include "report/formats/image/snapshots.h"

static bool closes_node;

static bool node_has_finished(uint32_t ranks) {
    for (const Seat *seat = node->seats; seat < node->seats + ranks; seat++)
        if (!__atomic_load_n(&seat->finished, __ATOMIC_SEQ_CST) && !node_has_lost(seat))
            return false;
    return true;
}

static void close_node_if_last(void) {
    uint32_t ranks = node_ranks();
    if (!node_has_finished(ranks) ||
        __atomic_exchange_n(&node->ranks_closed, ranks, __ATOMIC_ACQ_REL) == ranks)
        return;
    closes_node = true;
    bool saved = snapshot_now();
    /* With no later one to make up for it, this is worth a second try. */
    if (!saved && !snapshot_now() && node_first_to(&node->said_failure))
        SAY("cannot write in ", node->directory, ", so the last figures of rank ",
            decimal(image->rank).text, " and its node are lost");
    marks_enlist();
}

void fallback_finish(void) {
    __atomic_store_n(&own_seat->finished, true, __ATOMIC_SEQ_CST);
    close_node_if_last();
}

typedef struct {
    int32_t present, unfinished;
} Census;

static Census take_census(const Profile *profile) {
    Census census = {0};
    VEC_EACH (rank, profile->ranks) {
        census.present += rank->state != RANK_MISSING;
        census.unfinished += rank->state == RANK_RUNNING;
    }
    return census;
}

static const char *why_ranks_are_missing(Profile *profile, int32_t present) {
    int32_t bare = node->world_size - node->preloaded_ranks;
    if (!job_is_identified())
        return "The launcher does not say which ranks make up a job, so each kept its own part.";
    if (node->cut_off)
        return "This node could not read the name that another chose, so it kept its own part.";
    if (!node->preloaded_ranks)
        return MISSING_FOR_UNKNOWN_REASON;
    if (present == node->preloaded_ranks)
        return "The missing ranks did not have the preload.";
    if (!bare)
        return "The missing ranks were profiled, but could not write to the same directory.";
    return profile_format(profile,
                          "Of the missing ranks, %d did not have the preload, and %d could not "
                          "write to the same directory.",
                          bare, node->preloaded_ranks - present);
}

/* Snapshots can be joined with others later, and an XML cannot. */
static void deliver_part(Profile *profile) {
    Census census = take_census(profile);
    int32_t expected = node->preloaded_ranks ? node->preloaded_ranks : node->world_size;
    bool is_all = census.present >= expected && !census.unfinished;
    if (census.present < node->world_size)
        profile_note(profile, why_ranks_are_missing(profile, census.present));
    if (census.unfinished)
        profile_note(profile, "The last snapshot of some nodes could not be written or read.");
    if (!is_all)
        output_keep_snapshots();
    deliver_profile(profile);
    if (!is_all)
        snapshot_announce("some ranks' figures are not here; to join this part with the "
                          "directories of others, add them to: ",
                          "merge");
}

static void merge_snapshots(void *merged) {
    Profile *profile = profile_new();
    if (snapshots_read_job(profile, node->directory, node->job)) {
        deliver_part(profile);
        *(bool *)merged = true;
    }
    profile_free(profile);
}

static Leaving leave(void) {
    if (node_holds_job())
        return WAS_LAST;
    /* A node that has died never leaves. The rest have all met in MPI_Finalize. */
    if (job_tolerates_faults())
        return mark_set("merged")                   ? WAS_LAST
               : errno == EEXIST || errno == ENOENT ? OTHERS_REMAIN
                                                    : CANNOT_TELL;
    return marks_leave();
}

static void deliver_if_last(void) {
    close_node_if_last(); /* a rank may have died since */
    Leaving leaving = closes_node ? leave() : OTHERS_REMAIN;
    bool merged = false;
    if (leaving == WAS_LAST && job_is_short()) {
        output_discard();
        return;
    }
    if (leaving == WAS_LAST)
        survive_out_of_memory(merge_snapshots, &merged);
    if (leaving == OTHERS_REMAIN || merged)
        return;
    signpost_remove();
    snapshot_announce("the job could not merge its snapshots; to make the profile: ", "merge");
}

void fallback_deliver(void) { with_neutral_state(deliver_if_last); }
