#include "report/analysis/status/diagnosis.h"

#include "base/text.h"

#include <stdlib.h>

enum { MOST_CYCLES = 3, MOST_STEPS = 6 };

static bool is_rank(const Waits *waits, Id node) { return node < waits->status->ranks.count; }

static const char *describe_step(const Waits *waits, Id rank, Id through, Id awaited) {
    Profile *profile = waits->status->profile;
    const Position *position = main_position(waits->status, (int32_t)rank);
    bool for_anyone = !is_rank(waits, through) && !waits->graph.items[through].needs_all;
    return profile_format(
        profile, "%s in %s for %srank %u", position->state == THREAD_POLLING ? "polls" : "waits",
        call_label(profile, position->path), for_anyone ? "any rank, such as " : "", awaited);
}

static const char *describe_cycle(const Waits *waits, const Nodes *cycle) {
    Profile *profile = waits->status->profile;
    Id first = cycle->items[0];
    if (cycle->count == 2 && !is_rank(waits, cycle->items[1]))
        return profile_format(
            profile,
            "Deadlock: rank %u waits in %s for any rank, and all that could send are stuck too.",
            first, call_label(profile, main_position(waits->status, (int32_t)first)->path));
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

static void diagnose_cycles(const Waits *waits, const bool *stuck) {
    Status *status = waits->status;
    Id start = 0, *walks = allocate(waits->graph.count, sizeof *walks);
    Nodes cycle = {0};
    size_t count = 0;
    while (graph_next_cycle(&waits->graph, stuck, &start, walks, &cycle))
        if (count++ < MOST_CYCLES)
            *VEC_ADD(status->diagnosis) = describe_cycle(waits, &cycle);
    if (count > MOST_CYCLES)
        *VEC_ADD(status->diagnosis) =
            profile_format(status->profile, "There are %zu such cycles in all.", count);
    free(cycle.items);
    free(walks);
}

/* A receive that stays blocked although its sender has sent more than it has taken. */
static void diagnose_tags(const Waits *waits) {
    Status *status = waits->status;
    for (int32_t rank = 0; (size_t)rank < status->ranks.count; rank++) {
        const Position *position = main_position(status, rank);
        if (!waits->graph.items[rank].awaited.count || position->tag < 0 ||
            path_leaf(status->profile, position->path)->kind != KIND_RECEIVE ||
            messages_in_flight(waits, (Channel){rank, position->partner, position->comm}) <= 0)
            continue;
        *VEC_ADD(status->diagnosis) = profile_format(
            status->profile,
            "Rank %d waits for tag %d from rank %d, which has sent it more messages than it has "
            "received: check the tags.",
            rank, position->tag, position->partner);
        return;
    }
}

/* Why a rank that others wait for does not answer. */
typedef enum { HAS_FAILED, IS_OUTSIDE, HAS_FINALIZED, IS_MISSING, NO_CAUSE } Cause;

static Cause cause_at(const Waits *waits, int32_t number) {
    const Rank *rank = &waits->status->profile->ranks.items[number];
    if (rank->state == RANK_MISSING)
        return IS_MISSING;
    if (waits->graph.items[number].awaited.count)
        return NO_CAUSE;
    if (rank_has_failed(rank))
        return HAS_FAILED;
    const Position *position = main_position(waits->status, number);
    if (!is_settled(waits, number, position ? position->for_ns : 0))
        return NO_CAUSE;
    if (has_finalized(waits->status, number))
        return HAS_FINALIZED;
    return position && position->state == THREAD_OUTSIDE ? IS_OUTSIDE : NO_CAUSE;
}

static void diagnose_cause(const Waits *waits, Cause cause) {
    static const char *const clauses[][2] = {
        [HAS_FAILED] = {"has ended", "have ended"},
        [IS_OUTSIDE] = {"is outside MPI", "are outside MPI"},
        [HAS_FINALIZED] = {"has reached MPI_Finalize", "have reached MPI_Finalize"},
        [IS_MISSING] = {"is missing", "are missing"}};
    Status *status = waits->status;
    Nodes ends = {0};
    RankSet awaited = {0}, waiting = {0};
    for (int32_t rank = 0; (size_t)rank < status->ranks.count; rank++)
        if (waits->graph.items[rank].waiters.count && cause_at(waits, rank) == cause) {
            *VEC_ADD(ends) = (Id)rank;
            *VEC_ADD(awaited) = rank;
        }
    bool *is_held = graph_waiters(&waits->graph, &ends);
    for (int32_t rank = 0; (size_t)rank < status->ranks.count; rank++)
        if (is_held[rank])
            *VEC_ADD(waiting) = rank;
    if (waiting.count)
        *VEC_ADD(status->diagnosis) = profile_format(
            status->profile, "Held up: %s %s for %s, which %s.",
            ranks_label(status->profile, &waiting),
            waiting.count == 1 ? "waits" : "wait, directly or through others,",
            ranks_label(status->profile, &awaited), clauses[cause][awaited.count > 1]);
    free(is_held);
    free(ends.items);
    free(awaited.items);
    free(waiting.items);
}

bool diagnose(Status *status) {
    Waits waits;
    bool is_found = waits_find(&waits, status);
    if (is_found) {
        bool *stuck = graph_stuck(&waits.graph);
        diagnose_collectives(&waits, stuck);
        diagnose_cycles(&waits, stuck);
        diagnose_tags(&waits);
        for (Cause cause = 0; cause < NO_CAUSE; cause++)
            diagnose_cause(&waits, cause);
        free(stuck);
    }
    waits_free(&waits);
    return is_found;
}
