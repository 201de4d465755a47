/* A loop is caught at another instruction, or in another callee, on each rank and in each snapshot.
 * So a running thread is placed by its samples since its last call that could wait, under the
 * callers that the recent ones share: in the innermost routine that holds most of them and is still
 * on its stack. */
#include "report/analysis/status/sightings.h"

#include "report/analysis/ending.h"
#include "report/analysis/tally.h"
#include "report/model/files.h"
#include "report/model/sites.h"

#include <stdlib.h>
#include <string.h>

static const double MOSTLY = 0.9;
/* An activity that has lasted this long is no mere turn of a loop. */
enum { STEADY_NS = 1000000000 };
/* A thread that runs has a sample newer than this. */
enum { FRESH_NS = 250000000 };

/* A chain is one of the user's routines with its callers. Chain 0 is empty, and a caller's number
 * is lower than its callee's. */
struct Lookout {
    Profile *profile;
    Index chains;
    VEC(Id) callers;
    Names routines;
    Id *chain_plus_one; /* by path */
    Places places;
    Tally stretch; /* of one thread, by chain */
};

static Id chain_to(Lookout *lookout, Id caller, const char *routine) {
    uintptr_t key[] = {caller, (uintptr_t)routine};
    Id chain = index_add(&lookout->chains, key, sizeof key);
    if (chain == lookout->callers.count) {
        *VEC_ADD(lookout->callers) = caller;
        *VEC_ADD(lookout->routines) = routine;
    }
    return chain;
}

Lookout *lookout_new(Profile *profile) {
    Lookout *lookout = allocate(1, sizeof *lookout);
    lookout->profile = profile;
    lookout->chain_plus_one = allocate(profile->paths.count, sizeof(Id));
    chain_to(lookout, NO_ID, NULL);
    return lookout;
}

static Id chain_of(Lookout *lookout, Id path) {
    if (!lookout->chain_plus_one[path]) {
        Id chain = 0;
        path_places(lookout->profile, path, &lookout->places);
        for (size_t i = lookout->places.count; i--;) {
            const Place *place = &lookout->profile->places.items[lookout->places.items[i]];
            if (place->layer == LAYER_USER)
                chain = chain_to(lookout, chain, place->routine);
        }
        lookout->chain_plus_one[path] = chain + 1;
    }
    return lookout->chain_plus_one[path] - 1;
}

static Id common_chain(const Lookout *lookout, Id a, Id b) {
    while (a != b)
        if (a > b)
            a = lookout->callers.items[a];
        else
            b = lookout->callers.items[b];
    return a;
}

/* The latest sample of a thread that runs has this leaf, also in input and output. */
static bool was_running(const Profile *profile, Id path) {
    return !strcmp(path_leaf(profile, path)->name, activity_names[ACTIVITY_COMPUTE]);
}

static Doing doing_at(Lookout *lookout, Id path) {
    Activity activity = path_activity(lookout->profile, path);
    if (activity == ACTIVITY_IDLE)
        return IS_IDLE;
    return was_running(lookout->profile, path) ? IS_COMPUTING : IS_BLOCKED;
}

static bool is_under(const Profile *profile, Id path, Id callers) {
    Id stack = profile->paths.items[path].stack;
    Id wanted = callers == NO_ID ? NO_ID : profile->paths.items[callers].stack;
    while (wanted != NO_ID && stack != NO_ID && stack > wanted)
        stack = profile->stacks.items[stack].caller;
    return wanted == NO_ID || stack == wanted;
}

/* Sets `mostly`, and adds up the time in the user's code by what the thread was doing. */
static void survey_stretch(Lookout *lookout, const RankDetail *detail, const Thread *thread,
                           Sighting *seen, double *ns) {
    double all_ns = 0;
    VEC_EACH (sample, detail->samples) {
        bool is_open = sample->thread == seen->thread && sample->before == NO_ID &&
                       is_under(lookout->profile, sample->path, thread->common_path);
        Id chain = is_open ? chain_of(lookout, sample->path) : 0;
        if (!chain)
            continue;
        tally_add(&lookout->stretch, chain, &(Cell){.time_ns = sample->time_ns});
        bool runs = sample->work && sample_needs_core(lookout->profile, sample);
        ns[runs ? IS_COMPUTING : doing_at(lookout, sample->path)] += (double)sample->time_ns;
        all_ns += (double)sample->time_ns;
    }
    tally_nest(&lookout->stretch, lookout->callers.items);
    VEC_EACH (own, lookout->stretch.sums)
        if ((double)own->sum.time_ns >= MOSTLY * all_ns && own->row > seen->mostly)
            seen->mostly = own->row;
    tally_clear(&lookout->stretch);
}

/* One sample of a thread that has not stood still says little of what it does. */
static void place_loop(Lookout *lookout, const RankDetail *detail, const Thread *thread,
                       bool is_steady, Sighting *seen) {
    double ns[IS_IDLE + 1] = {0};
    survey_stretch(lookout, detail, thread, seen, ns);
    double working_ns = ns[IS_COMPUTING] + ns[IS_BLOCKED];
    bool stands_still =
        seen->doing != IS_COMPUTING && ns[seen->doing] >= MOSTLY * (working_ns + ns[IS_IDLE]);
    if (stands_still) {
        seen->mostly = 0;
        return;
    }
    seen->doing =
        is_steady || ns[IS_COMPUTING] >= MOSTLY * working_ns ? IS_COMPUTING : IS_ALTERNATING;
    seen->within = common_chain(lookout, seen->mostly, chain_of(lookout, seen->path));
}

/* A loop that only asks MPI for its rank or the time is no nearer to the calls that others await.
 */
static void pass_over_local_calls(const Profile *profile, const Thread *thread,
                                  Position *position) {
    if (path_leaf(profile, position->path)->kind == KIND_LOCAL && thread->last_path != NO_ID &&
        thread->age_ns < FRESH_NS && thread->stretch_ns > position->for_ns + FRESH_NS) {
        position->state = THREAD_OUTSIDE;
        position->for_ns = thread->stretch_ns;
    }
}

/* `position` is NULL for a thread that has never called MPI. */
static void sight(Lookout *lookout, const RankDetail *detail, const Thread *thread,
                  const Position *position, Sightings *sightings) {
    if (thread->fault != NO_ID && rank_has_failed(&lookout->profile->ranks.items[detail->rank])) {
        *VEC_ADD(*sightings) = (Sighting){thread->thread, HAS_CRASHED, .path = thread->fault};
        return;
    }
    uint64_t outside_ns = position ? position->for_ns : UINT64_MAX;
    if (thread->last_path == NO_ID || thread->age_ns > outside_ns ||
        (position && position->state != THREAD_OUTSIDE))
        return;
    Sighting seen = {.thread = thread->thread,
                     .doing = doing_at(lookout, thread->last_path),
                     .path = thread->last_path,
                     .system_call = thread->system_call,
                     .file = thread->file,
                     .for_ns = thread->for_ns < outside_ns ? thread->for_ns : outside_ns};
    bool is_steady = seen.for_ns >= STEADY_NS || seen.for_ns >= outside_ns / 2;
    if (thread->thread && seen.doing != IS_COMPUTING && !chain_of(lookout, seen.path))
        seen.doing = IS_SPARE;
    else if (!is_steady || seen.doing == IS_COMPUTING)
        place_loop(lookout, detail, thread, is_steady, &seen);
    *VEC_ADD(*sightings) = seen;
}

static int by_thread(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    return (a->thread > b->thread) - (a->thread < b->thread);
}

void lookout_add_rank(Lookout *lookout, RankDetail *detail, Sightings *sightings) {
    size_t first = sightings->count;
    Index callers = {0};
    VEC(Position *) positions = {0};
    VEC_EACH (position, detail->positions)
        if (position->path != NO_ID &&
            index_add(&callers, &position->thread, sizeof position->thread) == positions.count)
            *VEC_ADD(positions) = position;
    VEC_EACH (thread, detail->threads) {
        Id id = index_find(&callers, &thread->thread, sizeof thread->thread);
        Position *position = id < positions.count ? positions.items[id] : NULL;
        if (position)
            pass_over_local_calls(lookout->profile, thread, position);
        sight(lookout, detail, thread, position, sightings);
    }
    if (sightings->count > first)
        qsort(sightings->items + first, sightings->count - first, sizeof(Sighting), by_thread);
    index_free(&callers);
    free(positions.items);
}

/* Threads that spend most of their time in one routine are in one loop, though chance has caught
 * some of them in a lesser part of it. They are all put in the routine that holds both. */
static void join_loops(const Lookout *lookout, Sightings *sightings) {
    Id *holders = allocate(lookout->callers.count, sizeof(Id)); /* by chain */
    VEC_EACH (seen, *sightings)
        if (seen->within && (!holders[seen->mostly] || seen->within < holders[seen->mostly]))
            holders[seen->mostly] = seen->within;
    VEC_EACH (seen, *sightings)
        if (seen->within)
            seen->within = holders[seen->mostly];
    free(holders);
}

void lookout_finish(Lookout *lookout, Sightings *sightings) {
    const Profile *profile = lookout->profile;
    join_loops(lookout, sightings);
    VEC_EACH (seen, *sightings)
        seen->routine = seen->within
                            ? lookout->routines.items[seen->within]
                            : profile->sites.items[profile->paths.items[seen->path].site].routine;
    index_free(&lookout->chains);
    tally_free(&lookout->stretch);
    free(lookout->callers.items);
    free(lookout->routines.items);
    free(lookout->chain_plus_one);
    free(lookout->places.items);
    free(lookout);
}
