#include "report/model/poll_work.h"

#include "base/libraries.h"
#include "report/model/layers.h"

#include <stdlib.h>
#include <string.h>

typedef enum { CODE_UNJUDGED, CODE_USERS, CODE_SYSTEMS, CODE_OTHER } Origin;

typedef struct {
    Id path;
    uint32_t thread;
} PollKey;

/* One rank's polls. */
typedef struct {
    const Profile *profile;
    Index stacks;   /* theirs, with all their callers */
    Index wrappers; /* the stacks that call a routine which polls, and does little else */
    Origin *of_module;
} Polls;

static Origin judge_module(const char *path) {
    if (is_c_library(path) || strstr(basename(path), "vdso"))
        return CODE_SYSTEMS;
    return is_users_library(path) ? CODE_USERS : CODE_OTHER;
}

static Origin origin_at(Polls *polls, Id stack) {
    const Profile *profile = polls->profile;
    Id module = profile->frames.items[profile->stacks.items[stack].frame].module;
    if (module == NO_ID)
        return CODE_OTHER;
    if (!polls->of_module[module])
        polls->of_module[module] = judge_module(profile->modules.items[module].path);
    return polls->of_module[module];
}

static Id caller_of(const Polls *polls, Id stack) {
    return polls->profile->stacks.items[stack].caller;
}

static void add_poll(Polls *polls, Id path, bool is_quick) {
    Id stack = polls->profile->paths.items[path].stack;
    for (Id id = stack; id != NO_ID; id = caller_of(polls, id))
        index_add(&polls->stacks, &id, sizeof id);
    if (!is_quick)
        return;
    while (stack != NO_ID && origin_at(polls, stack) != CODE_USERS)
        stack = caller_of(polls, stack);
    if (stack != NO_ID)
        index_add(&polls->wrappers, &(Id){caller_of(polls, stack)}, sizeof(Id));
}

static bool has_id(const Index *ids, Id id) { return index_find(ids, &id, sizeof id) != NO_ID; }

/* The first frame that no poll shares is in a routine that leads to one. The next is its callee's.
 */
static Id callee_beside(const Polls *polls, Id stack) {
    Id first = NO_ID, second = NO_ID;
    for (; stack != NO_ID && !has_id(&polls->stacks, stack); stack = caller_of(polls, stack)) {
        second = first;
        first = stack;
    }
    return stack == NO_ID || has_id(&polls->wrappers, stack) ? NO_ID : second;
}

/* A loop that only waits may still ask the system for the time, or yield. */
static bool is_work(Polls *polls, Id stack) {
    Id callee = callee_beside(polls, stack);
    return callee != NO_ID && origin_at(polls, callee) == CODE_USERS &&
           origin_at(polls, stack) != CODE_SYSTEMS;
}

static bool is_poll(const Profile *profile, Id path) {
    return path != NO_ID && path_leaf(profile, path)->kind == KIND_POLL;
}

static void mark_working_samples(const Profile *profile, RankDetail *detail,
                                 const Index *quick_polls) {
    Polls polls = {profile, .of_module = allocate(profile->modules.count, sizeof(Origin))};
    VEC_EACH (cell, detail->cells)
        if (is_poll(profile, cell->key.path))
            add_poll(&polls, cell->key.path, has_id(quick_polls, cell->key.path));
    VEC_EACH (sample, detail->samples)
        sample->works_before_poll = is_poll(profile, sample->before) &&
                                    is_work(&polls, profile->paths.items[sample->path].stack);
    index_free(&polls.stacks);
    index_free(&polls.wrappers);
    free(polls.of_module);
}

PollWork poll_work_find(const Profile *profile, RankDetail *detail, const Index *quick_polls) {
    mark_working_samples(profile, detail, quick_polls);
    PollWork work = {0};
    VEC_EACH (sample, detail->samples) {
        if (!is_poll(profile, sample->before) || !is_between_polls(sample->span, sample->waited))
            continue;
        Id id = index_add(&work.polls, &(PollKey){sample->before, sample->thread}, sizeof(PollKey));
        VEC_GROW(work.samples, id + 1);
        work.samples.items[id].all_ns += (double)sample->time_ns;
        work.samples.items[id].work_ns += sample->works_before_poll ? (double)sample->time_ns : 0;
    }
    return work;
}

PollSamples poll_work_at(const PollWork *work, const Cell *cell) {
    Id id = index_find(&work->polls, &(PollKey){cell->key.path, cell->key.thread}, sizeof(PollKey));
    return id == NO_ID ? (PollSamples){0} : work->samples.items[id];
}

void poll_work_free(PollWork *work) {
    index_free(&work->polls);
    free(work->samples.items);
}
