#include "report/analysis/status/whereabouts.h"

#include "report/analysis/status/system_calls.h"
#include "report/model/files.h"
#include "report/model/sites.h"
#include "report/model/spread.h"

#include <stdlib.h>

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

static Spread durations(const Whereabouts *group, bool of_activity) {
    Spread times = {0};
    VEC_EACH (thread, group->threads)
        spread_add(&times, thread->rank,
                   of_activity ? thread->seen->for_ns : thread->position.for_ns);
    return times;
}

static Brief duration_label(Spread times) {
    if (times.most - times.least <= times.most / 20)
        return human_time((double)times.most);
    return brief("%s to %s", human_time((double)times.least).text,
                 human_time((double)times.most).text);
}

static const Site *site_of(const Profile *profile, Id path) {
    return &profile->sites.items[profile->paths.items[path].site];
}

/* The routine, with the line if there is one. */
static const char *routine_label(Profile *profile, const Sighting *seen) {
    Places places = {0};
    path_places(profile, seen->path, &places);
    const char *label = NULL;
    VEC_EACH (place, places)
        if (!label && profile->places.items[*place].routine == seen->routine)
            label = place_label(profile, *place);
    free(places.items);
    return label ? label : seen->routine;
}

static const char *describe_place(Profile *profile, const Whereabouts *group) {
    const Sighting *first = group->threads.items->seen;
    const char *label = routine_label(profile, first);
    const char *callee = site_of(profile, first->path)->routine;
    VEC_EACH (thread, group->threads) {
        if (label != first->routine && thread->seen->path != first->path &&
            routine_label(profile, thread->seen) != label)
            label = first->routine;
        if (site_of(profile, thread->seen->path)->routine != callee)
            callee = first->routine;
    }
    return callee == first->routine ? label
                                    : profile_format(profile, "%s, lately in %s", label, callee);
}

/* " on /data/a.nc". Threads on files of one family share a pattern. */
static const char *describe_files(Profile *profile, const Whereabouts *group) {
    const char *name = "";
    bool has_others = false;
    VEC_EACH (thread, group->threads) {
        const char *own = profile->files.items[thread->seen->file].name;
        if (!*name)
            name = own;
        else if (file_name_family(own) == file_name_family(name))
            name = files_pattern(profile, name, own);
        else
            has_others |= *own != '\0';
    }
    return *name ? profile_format(profile, " on %s%s", name, has_others ? " and other files" : "")
                 : "";
}

static const char *describe_doing(Profile *profile, const Whereabouts *group) {
    static const char *const verbs[] = {[HAS_CRASHED] = "crashed",
                                        [IS_COMPUTING] = "computing",
                                        [IS_ALTERNATING] = "computing and blocking by turns",
                                        [IS_IDLE] = "waiting for other OpenMP threads"};
    const Sighting *seen = group->threads.items->seen;
    const char *place = describe_place(profile, group);
    if (seen->doing != IS_BLOCKED)
        return profile_format(profile, "%s in %s", verbs[seen->doing], place);
    if (seen->system_call < 0 && seen->file != NO_FILE)
        return profile_format(profile, "blocked in a page fault%s, in %s",
                              describe_files(profile, group), place);
    return profile_format(profile, "blocked in the system call %s%s, in %s",
                          system_call_label(profile, seen->system_call).text,
                          describe_files(profile, group), place);
}

bool share_last_call(const Profile *profile, const Whereabouts *group) {
    const Path *first = &profile->paths.items[group->threads.items->position.path];
    VEC_EACH (thread, group->threads) {
        const Path *path = &profile->paths.items[thread->position.path];
        if (path->leaf != first->leaf || path->site != first->site)
            return false;
    }
    return true;
}

/* How long they have been blocked or computing, unless their time outside MPI tells it. */
static const char *describe_spell(Profile *profile, const Whereabouts *group) {
    Doing doing = group->threads.items->seen->doing;
    Spread spells = durations(group, true);
    bool is_news = group->are_workers
                       ? doing == IS_BLOCKED || doing == IS_COMPUTING
                       : doing == IS_BLOCKED && spells.sum < 0.9 * durations(group, false).sum;
    return is_news ? profile_format(profile, ", for the last %s", duration_label(spells).text) : "";
}

static const char *describe_seen(Profile *profile, const Whereabouts *group, bool has_failed) {
    const ThreadAt *first = group->threads.items;
    bool has_crashed = first->seen->doing == HAS_CRASHED;
    const char *doing =
        profile_format(profile, "%s%s%s", has_failed && !has_crashed ? "last seen " : "",
                       group->doing, describe_spell(profile, group));
    if (group->are_workers)
        return group->threads.count == 1
                   ? profile_format(profile, "another thread, %s", doing)
                   : profile_format(profile, "%zu other threads, %s", group->threads.count, doing);
    const char *call = call_label(profile, first->position.path);
    if (first->position.state == THREAD_IN_CALL)
        return profile_format(profile, "%s, within %s", doing, call);
    if (!has_crashed)
        doing = profile_format(profile, "outside MPI for %s, %s",
                               duration_label(durations(group, false)).text, doing);
    return share_last_call(profile, group)
               ? profile_format(profile, "%s; last call %s", doing, call)
               : doing;
}

static const char *describe(Profile *profile, const Whereabouts *group, const Rank *rank) {
    const Position *position = &group->threads.items->position;
    if (group->doing)
        return describe_seen(profile, group, rank_has_failed(rank));
    if (position->path == NO_ID)
        return rank->state == RANK_FINALIZED ? "reached MPI_Finalize" : "no thread is using MPI";
    const char *call = call_label(profile, position->path);
    Brief time = duration_label(durations(group, false));
    if (position->state == THREAD_OUTSIDE)
        return profile_format(profile, "outside MPI for %s, last call %s", time.text, call);
    return profile_format(profile, "%s%s for %s",
                          position->state == THREAD_POLLING ? "polling with " : "", call,
                          time.text);
}

typedef struct {
    const Standstill *job;
    WhereaboutsList list;
    Index places;
} Sorter;

static void join_group(Sorter *sorter, ThreadAt thread) {
    Profile *profile = sorter->job->profile;
    const Rank *rank = &profile->ranks.items[thread.rank];
    const Sighting *seen = thread.seen;
    Id call = thread.position.path;
    struct {
        uint64_t fate, is_finalized, state, is_worker, function, site, doing, routine, detail;
    } key = {(uintptr_t)fate_label(profile, rank), rank->state == RANK_FINALIZED,
             thread.position.state, .is_worker = call == NO_ID};
    if (call != NO_ID && (!seen || thread.position.state == THREAD_IN_CALL)) {
        key.function = profile->paths.items[call].leaf;
        key.site = profile->paths.items[call].site;
    }
    if (seen) {
        key.doing = seen->doing;
        key.routine = (uintptr_t)seen->routine;
        /* A thread that stands still is at a line, and one that runs only in a routine. */
        if (seen->doing != IS_COMPUTING && seen->doing != IS_ALTERNATING)
            key.detail = (uint64_t)profile->paths.items[seen->path].site << 32 |
                         (seen->doing == IS_BLOCKED ? (uint32_t)seen->system_call : 0);
    }
    Id id = index_add(&sorter->places, &key, sizeof key);
    VEC_GROW(sorter->list, id + 1);
    Whereabouts *group = &sorter->list.items[id];
    group->are_workers = seen && call == NO_ID;
    if (!group->ranks.count || group->ranks.items[group->ranks.count - 1] != thread.rank)
        *VEC_ADD(group->ranks) = thread.rank;
    *VEC_ADD(group->threads) = thread;
}

static void sort_rank(Sorter *sorter, int32_t rank) {
    const Standstill *job = sorter->job;
    const RankSlices *own = &job->ranks.items[rank];
    bool is_finalized = job->profile->ranks.items[rank].state == RANK_FINALIZED;
    if (is_finalized || !own->positions.count)
        join_group(sorter, (ThreadAt){rank, {.path = NO_ID}, NULL});
    if (is_finalized)
        return;
    bool *is_caller = allocate(own->sightings.count, sizeof *is_caller);
    SLICE_EACH (position, job->positions, own->positions) {
        const Sighting *seen = sighting_of(job, rank, position->thread);
        join_group(sorter, (ThreadAt){rank, *position, seen});
        if (seen)
            is_caller[seen - (job->sightings.items + own->sightings.first)] = true;
    }
    for (size_t i = 0; i < own->sightings.count; i++) {
        const Sighting *seen = &job->sightings.items[own->sightings.first + i];
        if (!is_caller[i] && seen->doing != IS_SPARE)
            join_group(sorter, (ThreadAt){rank, {.path = NO_ID, .thread = seen->thread}, seen});
    }
    free(is_caller);
}

WhereaboutsList whereabouts_find(const Standstill *job) {
    Profile *profile = job->profile;
    Sorter sorter = {.job = job};
    for (int32_t rank = 0; (size_t)rank < job->ranks.count; rank++)
        if (profile->ranks.items[rank].state != RANK_MISSING)
            sort_rank(&sorter, rank);
    index_free(&sorter.places);
    VEC_EACH (group, sorter.list) {
        const Rank *rank = &profile->ranks.items[group->threads.items->rank];
        group->doing = group->threads.items->seen ? describe_doing(profile, group) : NULL;
        group->description = profile_format(profile, "%s%s", fate_label(profile, rank),
                                            describe(profile, group, rank));
    }
    return sorter.list;
}

void whereabouts_free(WhereaboutsList *list) {
    VEC_EACH (group, *list) {
        free(group->ranks.items);
        free(group->threads.items);
    }
    free(list->items);
}
