/* Puts into words what holds a job up. */
#include "report/analysis/status/status.h"

#include "base/text.h"
#include "report/analysis/status/collectives.h"

#include <stdlib.h>

enum { MOST_CYCLES = 3, MOST_STEPS = 6, MOST_PLACES = 4 };

static bool is_rank(const Waits *waits, Id node) { return node < waits->job->ranks.count; }

static const char *describe_step(const Waits *waits, Id rank, Id through, Id awaited) {
    Profile *profile = waits->job->profile;
    const Position *position = main_position(waits->job, (int32_t)rank);
    bool for_anyone = !is_rank(waits, through) && !waits->graph.items[through].needs_all;
    return profile_format(
        profile, "%s in %s for %srank %u", position->state == THREAD_POLLING ? "polls" : "waits",
        call_label(profile, position->path), for_anyone ? "any rank, such as " : "", awaited);
}

static const char *describe_cycle(const Waits *waits, const Nodes *cycle) {
    Profile *profile = waits->job->profile;
    Id first = cycle->items[0];
    if (cycle->count == 2 && !is_rank(waits, cycle->items[1]))
        return profile_format(
            profile,
            "Deadlock: rank %u waits in %s for any rank, and all that could send are stuck too.",
            first, call_label(profile, main_position(waits->job, (int32_t)first)->path));
    const char *steps = "";
    size_t ranks = 0;
    for (size_t i = 0; i < cycle->count; i++) {
        if (!is_rank(waits, cycle->items[i]) || ranks++ >= MOST_STEPS)
            continue;
        Id next = cycle->items[(i + 1) % cycle->count];
        Id awaited = is_rank(waits, next) ? next : cycle->items[(i + 2) % cycle->count];
        steps = profile_format(profile, "%s%s%s", steps, *steps ? ", which " : "",
                               describe_step(waits, cycle->items[i], next, awaited));
    }
    if (ranks > MOST_STEPS)
        steps = profile_format(profile, "%s, and so on back to rank %u", steps, first);
    return profile_format(profile, "Deadlock, in a cycle of %zu rank%s: rank %u %s.", ranks,
                          ranks == 1 ? "" : "s", first, steps);
}

static void diagnose_cycles(const Waits *waits, const bool *stuck, Sentences *diagnosis) {
    const Standstill *job = waits->job;
    Id start = 0, *walks = allocate(waits->graph.count, sizeof *walks);
    Nodes cycle = {0};
    size_t count = 0;
    while (graph_next_cycle(&waits->graph, stuck, &start, walks, &cycle))
        if (count++ < MOST_CYCLES)
            *VEC_ADD(*diagnosis) = describe_cycle(waits, &cycle);
    if (count > MOST_CYCLES)
        *VEC_ADD(*diagnosis) =
            profile_format(job->profile, "There are %zu such cycles in all.", count);
    free(cycle.items);
    free(walks);
}

/* A receive that stays blocked although its sender has sent more than it has taken. */
static void diagnose_tags(const Waits *waits, Sentences *diagnosis) {
    const Standstill *job = waits->job;
    for (int32_t rank = 0; (size_t)rank < job->ranks.count; rank++) {
        const Position *position = main_position(job, rank);
        if (!waits->graph.items[rank].awaited.count || position->tag < 0 ||
            path_leaf(job->profile, position->path)->kind != KIND_RECEIVE ||
            messages_in_flight(waits, (Channel){rank, position->partner, position->comm}) <= 0)
            continue;
        *VEC_ADD(*diagnosis) = profile_format(
            job->profile,
            "Rank %d waits for tag %d from rank %d, which has sent it more messages than it has "
            "received: check the tags.",
            rank, position->tag, position->partner);
        return;
    }
}

/* Why a rank that others wait for does not answer. */
typedef enum { HAS_FAILED, IS_OUTSIDE, HAS_FINALIZED, IS_MISSING, NO_REASON } Reason;

static Reason reason_at(const Waits *waits, int32_t number) {
    const Rank *rank = &waits->job->profile->ranks.items[number];
    if (rank->state == RANK_MISSING)
        return IS_MISSING;
    if (waits->graph.items[number].awaited.count)
        return NO_REASON;
    if (rank_has_failed(rank))
        return HAS_FAILED;
    const Position *position = main_position(waits->job, number);
    if (!is_settled(waits, number, position ? position->for_ns : 0))
        return NO_REASON;
    if (has_finalized(waits->job, number))
        return HAS_FINALIZED;
    return position && position->state == THREAD_OUTSIDE ? IS_OUTSIDE : NO_REASON;
}

static bool is_awaited_for(const Waits *waits, int32_t rank, Reason reason) {
    return waits->graph.items[rank].waiters.count && reason_at(waits, rank) == reason;
}

/* What the awaited ranks are doing instead. Threads that run come first, as the rest may just be
 * waiting for them. */
static const char *describe_absentees(const Waits *waits, const Status *status) {
    Profile *profile = waits->job->profile;
    const char *text = "";
    size_t count = 0;
    for (Doing doing = IS_COMPUTING; doing <= IS_IDLE; doing++)
        VEC_EACH (group, status->whereabouts) {
            if (!group->doing || group->threads.items->seen->doing != doing)
                continue;
            RankSet ranks = {0};
            VEC_EACH (rank, group->ranks)
                if (is_awaited_for(waits, *rank, IS_OUTSIDE))
                    *VEC_ADD(ranks) = *rank;
            if (ranks.count && count++ < MOST_PLACES)
                text = profile_format(profile, "%s %s%s %s %s.", text,
                                      !group->are_workers ? "R"
                                      : ranks.count == 1  ? "Another thread of r"
                                                          : "Other threads of r",
                                      ranks_label(profile, &ranks) + 1,
                                      ranks.count == 1 ? "is" : "are", group->doing);
            free(ranks.items);
        }
    return count > MOST_PLACES ? profile_format(profile, "%s Others are elsewhere.", text) : text;
}

static void diagnose_reason(const Waits *waits, Reason reason, Status *status) {
    static const char *const clauses[][2] = {
        [HAS_FAILED] = {"has ended", "have ended"},
        [IS_OUTSIDE] = {"is outside MPI", "are outside MPI"},
        [HAS_FINALIZED] = {"has reached MPI_Finalize", "have reached MPI_Finalize"},
        [IS_MISSING] = {"is missing", "are missing"}};
    const Standstill *job = waits->job;
    Nodes ends = {0};
    RankSet awaited = {0}, waiting = {0};
    for (int32_t rank = 0; (size_t)rank < job->ranks.count; rank++)
        if (is_awaited_for(waits, rank, reason)) {
            *VEC_ADD(ends) = (Id)rank;
            *VEC_ADD(awaited) = rank;
        }
    bool *is_held = graph_waiters(&waits->graph, &ends);
    for (int32_t rank = 0; (size_t)rank < job->ranks.count; rank++)
        if (is_held[rank])
            *VEC_ADD(waiting) = rank;
    if (waiting.count)
        *VEC_ADD(status->diagnosis) = profile_format(
            job->profile, "Held up: %s %s for %s, which %s.%s", ranks_label(job->profile, &waiting),
            waiting.count == 1 ? "waits" : "wait, directly or through others,",
            ranks_label(job->profile, &awaited), clauses[reason][awaited.count > 1],
            reason == IS_OUTSIDE ? describe_absentees(waits, status) : "");
    free(is_held);
    free(ends.items);
    free(awaited.items);
    free(waiting.items);
}

static bool diagnose(Status *status) {
    Waits waits;
    bool is_found = waits_find(&waits, &status->job);
    if (is_found) {
        bool *stuck = graph_stuck(&waits.graph);
        diagnose_collectives(&waits, stuck, &status->diagnosis);
        diagnose_cycles(&waits, stuck, &status->diagnosis);
        diagnose_tags(&waits, &status->diagnosis);
        for (Reason reason = 0; reason < NO_REASON; reason++)
            diagnose_reason(&waits, reason, status);
        free(stuck);
    }
    waits_free(&waits);
    return is_found;
}

Status *status_of(Profile *profile) {
    Status *status = allocate(1, sizeof *status);
    status->profile = profile;
    if (standstill_read(&status->job, profile)) {
        status->whereabouts = whereabouts_find(&status->job);
        if (!profile_is_partial(profile) || diagnose(status))
            return status;
    }
    status_free(status);
    return NULL;
}

void status_free(Status *status) {
    whereabouts_free(&status->whereabouts);
    standstill_free(&status->job);
    free(status->diagnosis.items);
    free(status);
}
