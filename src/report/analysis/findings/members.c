#include "report/analysis/findings/members.h"

#include <stdlib.h>

/* Of the calls within a member. Rows and columns of one grid have far more with each other. */
static const double FEW_CALLS = 0.1;
static const double SET_UP_CALLS = 10;
/* Bounds the time in a job with very many communicators. */
enum { MOST_CANDIDATES = 16 };

static bool group_has(const Group *group, int32_t rank) {
    for (const RankRun *run = group->runs; run < group->runs + group->run_count; run++) {
        int64_t distance = (int64_t)rank - run->first, stride = run->stride ?: 1;
        if (run->first >= 0 && distance % stride == 0 && distance / stride >= 0 &&
            distance / stride < run->count)
            return true;
    }
    return false;
}

static bool has_all_late(const Group *group, const RankSet *late) {
    VEC_EACH (rank, *late)
        if (!group_has(group, *rank))
            return false;
    return true;
}

/* By group: the calls of its average rank on its communicators, if it has the first late rank. */
static double *calls_by_group(const Summary *summary, int32_t late) {
    const Profile *profile = summary->profile;
    double *calls = allocate(profile->groups.count, sizeof *calls);
    for (Id id = 0; id < profile->comms.count; id++) {
        Id group = profile->comms.items[id].group;
        if (group != NO_ID && group_has(&profile->groups.items[group], late))
            calls[group] +=
                ratio((double)summary->comms.items[id].calls, profile->groups.items[group].size);
    }
    return calls;
}

/* Any other group of that rank's may reach beyond this one, unless it is smaller. */
static bool keeps_to_itself(const Profile *profile, const double *calls, Id own) {
    double beyond = 0;
    for (Id id = 0; id < profile->groups.count; id++)
        if (id != own && profile->groups.items[id].size >= profile->groups.items[own].size)
            beyond += calls[id];
    return beyond < FEW_CALLS * calls[own] + fmin(SET_UP_CALLS, calls[own] / 2);
}

RankSet member_of(const Summary *summary, const Case *one) {
    const Profile *profile = summary->profile;
    const RankSet *late = &one->blame.late;
    RankSet member = {0};
    if (!late->count)
        return member;
    double *calls = calls_by_group(summary, late->items[0]);
    const Group *best = NULL;
    for (Id id = 0, tried = 0; id < profile->groups.count && tried < MOST_CANDIDATES; id++) {
        const Group *group = &profile->groups.items[id];
        if (!calls[id] || group->size <= late->count || group->size >= one->role->ranks.count)
            continue;
        tried++;
        if ((!best || group->size > best->size) && keeps_to_itself(profile, calls, id) &&
            has_all_late(group, late))
            best = group;
    }
    VEC_EACH (rank, one->role->ranks)
        if (best && group_has(best, *rank))
            *VEC_ADD(member) = *rank;
    member.count *= member.count > late->count;
    free(calls);
    return member;
}
