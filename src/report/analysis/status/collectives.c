/* Members of a communicator must make the same collective calls in the same order, so each one's
 * count of them shows who is behind, and who made a different call at the same turn. */
#include "report/analysis/status/collectives.h"
#include "report/model/labels.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SENTENCES = 5, MOST_SIDES = 4, NO_ROOT = -1 };

/* The ranks that made the same call at one turn. */
typedef struct {
    Id path;
    int32_t root;
    RankSet ranks;
} Side;

/* The earliest collective of a communicator in which a rank is waiting. */
typedef struct {
    const Waits *waits;
    Id comm;
    uint64_t number;
    Side sides[MOST_SIDES];
    size_t side_count;
    RankSet waiting;
} Turn;

static bool is_same_function(const Profile *profile, Id path, Id other_path) {
    const char *a = path_leaf(profile, path)->name, *b = path_leaf(profile, other_path)->name;
    while (*a && *a == *b)
        a++, b++;
    /* The large-count form matches the plain one. */
    return (!*a || !strcmp(a, "_c")) && (!*b || !strcmp(b, "_c"));
}

/* Known only while the collective is the rank's latest call. */
static int32_t root_of(const Turn *turn, const Participant *member) {
    const Profile *profile = turn->waits->job->profile;
    const Position *position = main_position(turn->waits->job, member->rank);
    bool is_known = position && position->path == member->last_path &&
                    position->comm == turn->comm && position->partner >= 0 &&
                    path_leaf(profile, position->path)->traits & TRAIT_ROOTED &&
                    profile->comms.items[turn->comm].remote_group == NO_ID;
    return is_known ? position->partner : NO_ROOT;
}

static void join_side(Turn *turn, const Participant *member) {
    int32_t root = root_of(turn, member);
    Side *side = turn->sides;
    while (side < turn->sides + turn->side_count &&
           !(is_same_function(turn->waits->job->profile, side->path, member->last_path) &&
             side->root == root))
        side++;
    if (side == turn->sides + MOST_SIDES)
        return;
    if (side == turn->sides + turn->side_count)
        turn->sides[turn->side_count++] = (Side){member->last_path, root, {0}};
    *VEC_ADD(side->ranks) = member->rank;
}

static const char *describe_mismatch(const Turn *turn) {
    Profile *profile = turn->waits->job->profile;
    bool calls_differ = false;
    size_t roots = 0;
    const char *list = "";
    for (const Side *side = turn->sides; side < turn->sides + turn->side_count; side++) {
        calls_differ |= !is_same_function(profile, side->path, turn->sides->path);
        roots += side->root != NO_ROOT;
        list = profile_format(profile, "%s%s%s called %s%s", list, *list ? "; " : "",
                              ranks_label(profile, &side->ranks), call_label(profile, side->path),
                              side->root == NO_ROOT ? "" : brief(" with root %d", side->root).text);
    }
    if (!calls_differ && roots < 2)
        return NULL;
    return profile_format(
        profile, "Mismatched %s: as collective %" PRIu64 " on communicator %s, %s.%s",
        calls_differ ? "collectives" : "roots", turn->number, comm_label(profile, turn->comm), list,
        calls_differ ? " One side may have skipped a collective." : "");
}

/* Ranks that are behind and will never arrive: they have finalized, or are stuck elsewhere. */
static const char *describe_skip(const Turn *turn, const bool *stuck) {
    Profile *profile = turn->waits->job->profile;
    RankSet skipped = {0};
    VEC_EACH (member, turn->waits->comms[turn->comm].participants)
        if (member->entered < turn->number &&
            (stuck[member->rank] || has_finalized(turn->waits->job, member->rank)))
            *VEC_ADD(skipped) = member->rank;
    if (!skipped.count)
        return NULL;
    int32_t first = skipped.items[0];
    const char *sentence = profile_format(
        profile,
        "Skipped collective: %s did not call %s (collective %" PRIu64
        " on communicator %s), in which %s %s; rank %d is in %s instead.",
        ranks_label(profile, &skipped), call_label(profile, turn->sides->path), turn->number,
        comm_label(profile, turn->comm), ranks_label(profile, &turn->waiting),
        turn->waiting.count == 1 ? "waits" : "wait", first,
        stuck[first] ? call_label(profile, main_position(turn->waits->job, first)->path)
                     : "MPI_Finalize");
    free(skipped.items);
    return sentence;
}

/* All have entered, and some have gone on for good: they must have seen a different call. */
static const char *describe_left_behind(const Turn *turn) {
    Profile *profile = turn->waits->job->profile;
    const CommWaits *comm = &turn->waits->comms[turn->comm];
    if (comm->least_entered < turn->number)
        return NULL;
    VEC_EACH (member, comm->participants)
        if (member->entered == turn->number ? has_finalized(turn->waits->job, member->rank)
                                            : member->is_waiting)
            return profile_format(profile,
                                  "Left behind: %s still in %s (collective %" PRIu64
                                  " on communicator %s), which rank %d has "
                                  "passed. If this lasts, their calls, roots or counts differ.",
                                  ranks_label(profile, &turn->waiting),
                                  call_label(profile, turn->sides->path), turn->number,
                                  comm_label(profile, turn->comm), member->rank);
    return NULL;
}

static const char *describe_comm(const Waits *waits, Id id, const bool *stuck) {
    const CommWaits *comm = &waits->comms[id];
    Turn turn = {.waits = waits, .comm = id, .number = UINT64_MAX};
    VEC_EACH (member, comm->participants)
        if (member->is_waiting && member->entered < turn.number)
            turn.number = member->entered;
    VEC_EACH (member, comm->participants) {
        if (member->entered != turn.number || member->last_path == NO_ID)
            continue;
        join_side(&turn, member);
        if (member->is_waiting)
            *VEC_ADD(turn.waiting) = member->rank;
    }
    const char *sentence = NULL;
    if (turn.waiting.count && !(sentence = describe_mismatch(&turn)) &&
        !(sentence = describe_skip(&turn, stuck)))
        sentence = describe_left_behind(&turn);
    for (size_t i = 0; i < turn.side_count; i++)
        free(turn.sides[i].ranks.items);
    free(turn.waiting.items);
    return sentence;
}

void diagnose_collectives(const Waits *waits, const bool *stuck, Sentences *diagnosis) {
    const Standstill *job = waits->job;
    size_t count = 0;
    for (Id comm = 0; comm < job->profile->comms.count; comm++) {
        const char *sentence = describe_comm(waits, comm, stuck);
        if (sentence && count++ < MOST_SENTENCES)
            *VEC_ADD(*diagnosis) = sentence;
    }
    if (count > MOST_SENTENCES)
        *VEC_ADD(*diagnosis) =
            profile_format(job->profile, "In all, %zu communicators have such faults.", count);
}
