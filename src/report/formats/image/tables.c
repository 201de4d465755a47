#include "report/formats/image/tables.h"

#include "report/formats/image/merge.h"

#include <string.h>

/* The members are part of a lineage. */
static Descent *descent_of(Profile *profile, uint64_t lineage) {
    return VEC_FOR_KEY(profile->descents, profile->index.lineages, lineage);
}

/* Another rank, which made its communicators in another order, may have taken the ordinal. */
static Id add_agreed_comm(Profile *profile, Comm comm) {
    Id id = (Id)profile->comms.count;
    while (profile_comm(profile, comm.group, comm.remote_group, comm.ordinal) != id)
        comm.ordinal = comm.ordinal < id ? id : comm.ordinal + 1;
    profile->comms.items[id].lineage = comm.lineage;
    profile->comms.items[id].latest = comm.latest;
    return id;
}

static Id find_agreed_comm(Profile *profile, Comm comm) {
    Descent *last = descent_of(profile, comm.latest & ~HISTORY_MASK);
    if (last->latest && last->latest != comm.latest)
        profile_note(profile, "Ranks differ on which communicators share a row, so rows with the "
                              "same members may be mixed. So may the collectives that `mpiprof "
                              "status` compares. Totals and partners are exact.");
    last->latest = comm.latest;
    Descent *first = descent_of(profile, comm.lineage);
    if (!first->comm_plus_one)
        first->comm_plus_one = add_agreed_comm(profile, comm) + 1;
    return first->comm_plus_one - 1;
}

Id merge_comm(Profile *profile, Comm comm) {
    Id id = comm.lineage ? find_agreed_comm(profile, comm)
                         : profile_comm(profile, comm.group, comm.remote_group, comm.ordinal);
    Comm *known = &profile->comms.items[id];
    if (!*known->name)
        known->name = profile_text(profile, comm.name);
    if (known->created_by == NO_ID)
        known->created_by = comm.created_by;
    if (comm.instances > known->instances)
        known->instances = comm.instances;
    return id;
}

Rank *merge_ranks(Profile *profile, int32_t first, size_t count) {
    size_t known = profile->ranks.count;
    if (!known)
        profile->first_rank = first;
    if (first < profile->first_rank) {
        size_t shift = (size_t)(profile->first_rank - first);
        VEC_GROW(profile->ranks, known + shift);
        memmove(profile->ranks.items + shift, profile->ranks.items, known * sizeof(Rank));
        memset(profile->ranks.items, 0, shift * sizeof(Rank));
        profile->first_rank = first;
    }
    size_t start = (size_t)(first - profile->first_rank);
    VEC_GROW(profile->ranks, start + count);
    return profile->ranks.items + start;
}

void profile_span_world(Profile *profile, int32_t world_size) {
    merge_ranks(profile, 0, (size_t)world_size);
    const char *empty = profile_text(profile, "");
    VEC_EACH (rank, profile->ranks)
        if (rank->state == RANK_MISSING)
            *rank = (Rank){.node = NO_ID, .program = empty, .command = empty, .cpus = empty};
}
