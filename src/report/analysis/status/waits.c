#include "report/analysis/status/waits.h"

#include "report/model/scan.h"

#include <stdlib.h>
#include <string.h>

enum { SETTLING_NS = 200000000 };

static const Rank *summary_of_rank(const Waits *waits, int32_t rank) {
    return &waits->job->profile->ranks.items[rank];
}

/* The end of the shortest record among the ranks that outlived any failure, if there are such. */
static uint64_t common_moment(const Profile *profile) {
    uint64_t earliest[] = {UINT64_MAX, UINT64_MAX}; /* by whether the rank has failed */
    VEC_EACH (rank, profile->ranks) {
        uint64_t *moment = &earliest[rank_has_failed(rank)];
        if (rank->state != RANK_MISSING && rank->state != RANK_FINALIZED &&
            rank_last_seen(rank) < *moment)
            *moment = rank_last_seen(rank);
    }
    return earliest[earliest[0] == UINT64_MAX];
}

bool is_settled(const Waits *waits, int32_t rank, uint64_t for_ns) {
    return rank_last_seen(summary_of_rank(waits, rank)) - for_ns <= waits->settled_at;
}

/* A thread outside MPI may yet send what the others wait for. How the rank ended later does not
 * matter: when a hung job is torn down, MPI itself makes some ranks exit or abort. */
static bool is_waiting(const Waits *waits, int32_t rank) {
    const Standstill *job = waits->job;
    SLICE_EACH (position, job->positions, job->ranks.items[rank].positions)
        if (position->state == THREAD_OUTSIDE || !is_settled(waits, rank, position->for_ns))
            return false;
    return job->ranks.items[rank].positions.count &&
           rank_last_seen(summary_of_rank(waits, rank)) >= waits->settled_at;
}

/* One thing that a rank is held by: its call, or a request that its call awaits. */
typedef struct {
    RequestKind kind;
    Id path, comm;
    int32_t partner;
} Need;

typedef VEC(Need) Needs;

static RequestKind kind_of_need(FunctionKind kind) {
    switch (kind) {
    case KIND_SEND:
        return REQUEST_SEND;
    case KIND_RECEIVE:
    case KIND_POLL:
        return REQUEST_RECEIVE;
    case KIND_BARRIER:
    case KIND_COLLECTIVE:
    case KIND_REDUCTION:
    case KIND_RMA_SYNC:
    case KIND_IO:
    case KIND_MANAGE:
        return REQUEST_COLLECTIVE;
    default:
        return REQUEST_OTHER;
    }
}

static void list_needs(const Waits *waits, int32_t rank, Needs *needs) {
    const Standstill *job = waits->job;
    needs->count = 0;
    if (!is_waiting(waits, rank))
        return;
    SLICE_EACH (request, job->pending, job->ranks.items[rank].pending)
        if (request->awaited && request->partner != PARTNER_NULL)
            *VEC_ADD(*needs) =
                (Need){request->kind, request->path, request->comm, request->partner};
    bool awaits_requests = needs->count;
    SLICE_EACH (position, job->positions, job->ranks.items[rank].positions) {
        FunctionKind kind = path_leaf(job->profile, position->path)->kind;
        if (!awaits_requests || (kind != KIND_WAIT && kind != KIND_POLL))
            *VEC_ADD(*needs) =
                (Need){kind_of_need(kind), position->path, position->comm, position->partner};
    }
}

static void count_messages(void *context, RankDetail *detail) {
    Waits *waits = context;
    VEC_EACH (cell, detail->cells) {
        FunctionKind kind = path_leaf(waits->job->profile, cell->key.path)->kind;
        if (cell->key.partner < 0 || kind < KIND_SEND || kind > KIND_POLL)
            continue;
        Channel out = {cell->key.partner, detail->rank, cell->key.comm};
        Channel in = {detail->rank, cell->key.partner, cell->key.comm};
        Id id = cell->messages_sent ? index_find(&waits->channels, &out, sizeof out) : NO_ID;
        if (id != NO_ID)
            waits->in_flight.items[id] += (uint32_t)cell->messages_sent;
        id = cell->messages_received ? index_find(&waits->channels, &in, sizeof in) : NO_ID;
        if (id != NO_ID)
            waits->in_flight.items[id] -= (uint32_t)cell->messages_received;
    }
}

/* Counts are kept modulo 2^32, so that no input can overflow them. */
int64_t messages_in_flight(const Waits *waits, Channel channel) {
    Id id = index_find(&waits->channels, &channel, sizeof channel);
    return id == NO_ID ? 0 : (int32_t)waits->in_flight.items[id];
}

static bool balance_channels(Waits *waits) {
    Needs needs = {0};
    for (int32_t rank = 0; (size_t)rank < waits->job->ranks.count; rank++) {
        list_needs(waits, rank, &needs);
        VEC_EACH (need, needs)
            if (need->kind == REQUEST_RECEIVE && need->partner >= 0)
                index_add(&waits->channels, &(Channel){rank, need->partner, need->comm},
                          sizeof(Channel));
    }
    free(needs.items);
    VEC_GROW(waits->in_flight, index_count(&waits->channels));
    return !waits->in_flight.count || profile_scan(waits->job->profile, count_messages, waits);
}

static void add_members(const Profile *profile, Id group, RankSet *members) {
    for (uint32_t i = 0; group != NO_ID && i < profile->groups.items[group].run_count; i++) {
        RankRun run = profile->groups.items[group].runs[i];
        for (int32_t step = 0; run.first >= 0 && step < run.count; step++)
            *VEC_ADD(*members) = run.first + step * run.stride;
    }
}

static int ascending(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

static RankSet members_of(const Profile *profile, Id comm) {
    RankSet members = {0};
    add_members(profile, profile->comms.items[comm].group, &members);
    add_members(profile, profile->comms.items[comm].remote_group, &members);
    if (members.count)
        qsort(members.items, members.count, sizeof *members.items, ascending);
    return members;
}

static Id add_node(Waits *waits, bool needs_all) {
    VEC_ADD(waits->graph)->needs_all = needs_all;
    return (Id)waits->graph.count - 1;
}

static Id anyone_in(Waits *waits, Id comm) {
    if (!waits->comms[comm].anyone) {
        Id node = waits->comms[comm].anyone = add_node(waits, false);
        RankSet members = members_of(waits->job->profile, comm);
        VEC_EACH (member, members)
            if (!has_finalized(waits->job, *member))
                graph_link(&waits->graph, node, (Id)*member);
        /* Those that have finalized will send nothing, and matter only if no other is left. */
        if (waits->graph.items[node].awaited.count == 1)
            VEC_EACH (member, members)
                if (has_finalized(waits->job, *member))
                    graph_link(&waits->graph, node, (Id)*member);
        free(members.items);
    }
    return waits->comms[comm].anyone;
}

static Participant participant(const Standstill *job, int32_t rank, Id comm) {
    SLICE_EACH (count, job->collectives, job->ranks.items[rank].collectives)
        if (count->comm == comm)
            return (Participant){rank, count->entered, count->last_path, false};
    return (Participant){rank, 0, NO_ID, false};
}

static void list_participants(Waits *waits, Id id) {
    CommWaits *comm = &waits->comms[id];
    RankSet members = members_of(waits->job->profile, id);
    VEC_EACH (member, members)
        if (summary_of_rank(waits, *member)->state != RANK_MISSING)
            *VEC_ADD(comm->participants) = participant(waits->job, *member, id);
    free(members.items);
    comm->least_entered = UINT64_MAX;
    VEC_EACH (member, comm->participants)
        if (member->entered < comm->least_entered)
            comm->least_entered = member->entered;
}

static Id laggards_in(Waits *waits, CommWaits *comm) {
    if (!comm->laggards) {
        comm->laggards = add_node(waits, true);
        VEC_EACH (member, comm->participants)
            if (member->entered == comm->least_entered)
                graph_link(&waits->graph, comm->laggards, (Id)member->rank);
    }
    return comm->laggards;
}

/* NO_ID if all have entered the collective, or if the call is not one. */
static Id join_collective(Waits *waits, int32_t rank, const Need *need) {
    CommWaits *comm = &waits->comms[need->comm];
    if (participant(waits->job, rank, need->comm).last_path != need->path)
        return NO_ID;
    if (!comm->participants.count)
        list_participants(waits, need->comm);
    Participant *own = comm->participants.count
                           ? bsearch(&rank, comm->participants.items, comm->participants.count,
                                     sizeof *own, ascending)
                           : NULL;
    if (!own)
        return NO_ID;
    own->is_waiting = true;
    return own->entered > comm->least_entered ? laggards_in(waits, comm) : NO_ID;
}

typedef struct {
    Id node;         /* NO_ID if unknown */
    bool is_certain; /* the need cannot have been met already */
} Target;

static Target target_of(Waits *waits, int32_t rank, const Need *need) {
    if (need->kind == REQUEST_COLLECTIVE && need->comm != NO_ID) {
        Id node = join_collective(waits, rank, need);
        return (Target){node, node != NO_ID};
    }
    if (need->kind == REQUEST_RECEIVE && need->partner == PARTNER_ANY && need->comm != NO_ID)
        return (Target){anyone_in(waits, need->comm), false};
    if ((need->kind != REQUEST_RECEIVE && need->kind != REQUEST_SEND) || need->partner < 0)
        return (Target){NO_ID, false};
    return (Target){(Id)need->partner,
                    need->kind == REQUEST_RECEIVE &&
                        messages_in_flight(waits, (Channel){rank, need->partner, need->comm}) <= 0};
}

/* MPI does not tell which of a wait's requests are done. The counts of messages show which cannot
 * be; without any such, the rank is taken to be freed by any of its partners. */
static void link_rank(Waits *waits, int32_t rank, const Needs *needs) {
    const Standstill *job = waits->job;
    Target *targets = allocate(needs->count, sizeof *targets);
    bool has_certain = false, has_unknown = false;
    for (size_t i = 0; i < needs->count; i++) {
        targets[i] = target_of(waits, rank, &needs->items[i]);
        has_certain |= targets[i].is_certain;
        has_unknown |= targets[i].node == NO_ID;
    }
    const Leaf *call = path_leaf(job->profile, main_position(job, rank)->path);
    bool needs_all = has_certain && job->ranks.items[rank].positions.count == 1 &&
                     !(call->traits & TRAIT_AWAITS_ANY);
    waits->graph.items[rank].needs_all = needs_all;
    for (size_t i = 0; i < needs->count; i++)
        if (needs_all ? targets[i].is_certain : !has_unknown)
            graph_link(&waits->graph, (Id)rank, targets[i].node);
    free(targets);
}

bool waits_find(Waits *waits, const Standstill *job) {
    const Profile *profile = job->profile;
    *waits = (Waits){.job = job, .settled_at = common_moment(profile) - SETTLING_NS};
    waits->comms = allocate(profile->comms.count, sizeof *waits->comms);
    VEC_GROW(waits->graph, profile->ranks.count);
    if (!balance_channels(waits))
        return false;
    Needs needs = {0};
    for (int32_t rank = 0; (size_t)rank < profile->ranks.count; rank++) {
        list_needs(waits, rank, &needs);
        if (needs.count)
            link_rank(waits, rank, &needs);
    }
    free(needs.items);
    return true;
}

void waits_free(Waits *waits) {
    for (size_t i = 0; i < waits->job->profile->comms.count; i++)
        free(waits->comms[i].participants.items);
    free(waits->comms);
    free(waits->in_flight.items);
    index_free(&waits->channels);
    graph_free(&waits->graph);
}
