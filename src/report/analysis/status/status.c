#include "report/analysis/status/status.h"

#include "base/text.h"
#include "report/analysis/status/diagnosis.h"
#include "report/model/scan.h"

#include <stdlib.h>

const char *call_label(Profile *profile, Id path) {
    return profile_format(profile, "%s at %s", path_leaf(profile, path)->name,
                          profile->sites.items[profile->paths.items[path].site].place);
}

static void keep_rank(void *context, RankDetail *detail) {
    Status *status = context;
    RankStatus *rank = &status->ranks.items[detail->rank];
#define KEEP(array, condition)                                                                     \
    rank->array.first = status->array.count;                                                       \
    VEC_EACH (item, detail->array)                                                                 \
        if (condition)                                                                             \
            *VEC_ADD(status->array) = *item;                                                       \
    rank->array.count = status->array.count - rank->array.first
    KEEP(positions, item->path != NO_ID);
    KEEP(pending, true);
    KEEP(collectives, item->last_path != NO_ID);
}

/* Nothing for a rank that was alive until the job was stopped from outside. */
static const char *fate_label(Profile *profile, const Rank *rank) {
    if (!rank_has_failed(rank))
        return profile_text(profile, "");
    if (rank->state == RANK_STALE)
        return profile_text(profile, "stale; ");
    if (rank->state == RANK_SIGNALLED)
        return profile_format(profile, "got %s; ", signal_label(profile, rank->end_code));
    return profile_format(
        profile, rank->state == RANK_ABORTED ? "aborted with code %d; " : "exited with status %d; ",
        rank->end_code);
}

static const char *duration_label(Profile *profile, const Whereabouts *group) {
    uint64_t least = UINT64_MAX, most = 0;
    VEC_EACH (thread, group->threads) {
        uint64_t ns = thread->position.for_ns;
        least = ns < least ? ns : least;
        most = ns > most ? ns : most;
    }
    if (most - least <= most / 20)
        return profile_text(profile, human_time((double)most).text);
    return profile_format(profile, "%s to %s", human_time((double)least).text,
                          human_time((double)most).text);
}

static const char *describe(Profile *profile, const Whereabouts *group) {
    const Position *position = &group->threads.items->position;
    const Rank *rank = &profile->ranks.items[group->threads.items->rank];
    const char *fate = fate_label(profile, rank);
    if (position->path == NO_ID)
        return profile_format(profile, "%s%s", fate,
                              rank->state == RANK_FINALIZED ? "reached MPI_Finalize"
                                                            : "no thread is using MPI");
    const char *call = call_label(profile, position->path), *time = duration_label(profile, group);
    if (position->state == THREAD_OUTSIDE)
        return profile_format(profile, "%soutside MPI for %s, last call %s", fate, time, call);
    return profile_format(profile, "%s%s%s for %s", fate,
                          position->state == THREAD_POLLING ? "polling with " : "", call, time);
}

static void join_group(Status *status, Index *groups, int32_t number, Position position) {
    Profile *profile = status->profile;
    const Rank *rank = &profile->ranks.items[number];
    uint64_t key[] = {(uintptr_t)fate_label(profile, rank), rank->state == RANK_FINALIZED,
                      position.state, NO_ID, NO_ID};
    if (position.path != NO_ID) {
        key[3] = profile->paths.items[position.path].leaf;
        key[4] = profile->paths.items[position.path].site;
    }
    Id id = index_add(groups, key, sizeof key);
    VEC_GROW(status->whereabouts, id + 1);
    Whereabouts *group = &status->whereabouts.items[id];
    if (!group->ranks.count || group->ranks.items[group->ranks.count - 1] != number)
        *VEC_ADD(group->ranks) = number;
    *VEC_ADD(group->threads) = (ThreadAt){number, position};
}

static void group_ranks(Status *status) {
    Index groups = {0};
    for (int32_t rank = 0; (size_t)rank < status->ranks.count; rank++) {
        RankState state = status->profile->ranks.items[rank].state;
        Slice positions = status->ranks.items[rank].positions;
        if (state == RANK_MISSING)
            continue;
        if (state == RANK_FINALIZED || !positions.count)
            join_group(status, &groups, rank, (Position){.path = NO_ID});
        else
            SLICE_EACH (position, status->positions, positions)
                join_group(status, &groups, rank, *position);
    }
    index_free(&groups);
    VEC_EACH (group, status->whereabouts)
        group->description = describe(status->profile, group);
}

Status *status_of(Profile *profile) {
    Status *status = allocate(1, sizeof *status);
    status->profile = profile;
    VEC_GROW(status->ranks, profile->ranks.count);
    if (!profile_scan(profile, keep_rank, status) ||
        (profile_is_partial(profile) && !diagnose(status))) {
        status_free(status);
        return NULL;
    }
    group_ranks(status);
    return status;
}

void status_free(Status *status) {
    VEC_EACH (group, status->whereabouts) {
        free(group->ranks.items);
        free(group->threads.items);
    }
    free(status->ranks.items);
    free(status->positions.items);
    free(status->pending.items);
    free(status->collectives.items);
    free(status->whereabouts.items);
    free(status->diagnosis.items);
    free(status);
}
