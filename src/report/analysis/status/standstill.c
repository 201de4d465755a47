#include "report/analysis/status/standstill.h"

#include "report/model/scan.h"

#include <stdlib.h>

typedef struct {
    Standstill *job;
    Lookout *lookout;
} Reader;

static int by_thread(const void *thread, const void *sighting) {
    uint32_t a = *(const uint32_t *)thread, b = ((const Sighting *)sighting)->thread;
    return (a > b) - (a < b);
}

const Sighting *sighting_of(const Standstill *job, int32_t rank, uint32_t thread) {
    Range own = job->ranks.items[rank].sightings;
    return own.count ? bsearch(&thread, job->sightings.items + own.first, own.count,
                               sizeof(Sighting), by_thread)
                     : NULL;
}

/* An OpenMP thread that has no work sends nothing, whatever it has called before. */
static bool is_idle(const Standstill *job, int32_t rank, const Position *position) {
    const Sighting *seen = sighting_of(job, rank, position->thread);
    return seen && seen->doing >= IS_IDLE;
}

static void keep_rank(void *context, RankDetail *detail) {
    Standstill *job = ((Reader *)context)->job;
    RankSlices *rank = &job->ranks.items[detail->rank];
    rank->sightings.first = job->sightings.count;
    lookout_add_rank(((Reader *)context)->lookout, detail, &job->sightings);
    rank->sightings.count = job->sightings.count - rank->sightings.first;
    bool is_in_mpi = false;
    VEC_EACH (position, detail->positions)
        is_in_mpi |= position->state != THREAD_OUTSIDE;
#define KEEP(array, condition)                                                                     \
    rank->array.first = job->array.count;                                                          \
    VEC_EACH (item, detail->array)                                                                 \
        if (condition)                                                                             \
            *VEC_ADD(job->array) = *item;                                                          \
    rank->array.count = job->array.count - rank->array.first
    KEEP(positions,
         item->path != NO_ID && !((item->thread || is_in_mpi) && is_idle(job, detail->rank, item)));
    KEEP(pending, true);
    KEEP(collectives, item->last_path != NO_ID);
}

bool standstill_read(Standstill *job, Profile *profile) {
    *job = (Standstill){.profile = profile};
    VEC_GROW(job->ranks, profile->ranks.count);
    Reader reader = {job, lookout_new(profile)};
    bool is_read = profile_scan(profile, keep_rank, &reader);
    lookout_finish(reader.lookout, &job->sightings);
    return is_read;
}

void standstill_free(Standstill *job) {
    free(job->ranks.items);
    free(job->positions.items);
    free(job->pending.items);
    free(job->collectives.items);
    free(job->sightings.items);
}

const Position *main_position(const Standstill *job, int32_t rank) {
    const Position *best = NULL;
    SLICE_EACH (position, job->positions, job->ranks.items[rank].positions) {
        int rise = best ? !!position->state - !!best->state : 1;
        if (rise > 0 || (!rise && position->for_ns > best->for_ns))
            best = position;
    }
    return best;
}

bool has_finalized(const Standstill *job, int32_t rank) {
    const Position *position = main_position(job, rank);
    return job->profile->ranks.items[rank].state == RANK_FINALIZED ||
           (position && path_leaf(job->profile, position->path)->kind == KIND_FINALIZE);
}

const char *call_label(Profile *profile, Id path) {
    return profile_format(profile, "%s at %s", path_leaf(profile, path)->name,
                          profile->sites.items[profile->paths.items[path].site].place);
}
