#include "pmpi/run/fallback.h"

#include "pmpi/run/delivery.h"
#include "record/job/directory.h"
#include "record/job/snapshot.h"
#include "report/formats/image/snapshots.h"

static bool all_present_have_finished(const Profile *profile) {
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_FINALIZED && rank->state != RANK_MISSING)
            return false;
    return true;
}

static void merge_snapshots(void *unused) {
    (void)unused;
    Profile *profile = profile_new();
    if (snapshots_read(profile, node->directory) && all_present_have_finished(profile) &&
        output_mark("merged", "done"))
        deliver_profile(profile);
    profile_free(profile);
}

void deliver_from_snapshots(void) {
    if (!survive_out_of_memory(merge_snapshots, NULL) &&
        output_first_to(&node->said_ending, "ended"))
        snapshot_announce("out of memory for the profile; to make it: ", "merge");
}
