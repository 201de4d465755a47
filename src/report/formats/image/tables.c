#include "report/formats/image/tables.h"

#include "report/formats/image/merge.h"

#include <string.h>

Id merge_comm(Profile *profile, Comm comm) {
    Id id = profile_comm(profile, comm.group, comm.remote_group, comm.ordinal);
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
