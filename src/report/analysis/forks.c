#include "report/analysis/forks.h"

#include <stdlib.h>

/* A body is a function of the user's that a runtime calls. */
typedef struct {
    Id body;          /* NO_ID if the path has none that a worker runs */
    Id fork;          /* NO_ID for a worker's path */
    uint32_t callers; /* the number of names outside the body */
} PathInBody;

/* One way to a body. */
typedef struct {
    Id path; /* one of those that take it */
    Id next; /* of the same body, or NO_ID */
} Fork;

struct Forks {
    Profile *profile;
    PathInBody *paths;
    Index bodies, ways, fork_ids;
    VEC(Id) first_forks; /* by body */
    VEC(Fork) forks;
    Tally by_fork, by_body; /* the time of the rank's forking threads */
    SampleParts parts;
};

/* Bodies go by their addresses, since all those of a routine have its name. */
static bool is_body(const Profile *profile, const Places *places, size_t at, uint64_t *key) {
    const Place *place = &profile->places.items[places->items[at]];
    const Place *caller = &profile->places.items[places->items[at + 1]];
    const Frame *frame = &profile->frames.items[place->frame];
    key[0] = frame->module;
    key[1] = frame->offset - frame->into_function;
    return place->layer == LAYER_USER && caller->layer == LAYER_RUNTIME &&
           place->frame != caller->frame && frame->into_function && frame->kind == FRAME_NATIVE;
}

static void note_worker(Forks *forks, Id path, const Places *places) {
    size_t own = places->count;
    while (own && forks->profile->places.items[places->items[own - 1]].layer != LAYER_USER)
        own--;
    uint64_t key[2];
    if (!own || own == places->count || !is_body(forks->profile, places, own - 1, key))
        return;
    Id body = index_add(&forks->bodies, key, sizeof key);
    if (body == forks->first_forks.count)
        *VEC_ADD(forks->first_forks) = NO_ID;
    forks->paths[path] = (PathInBody){body, NO_ID, (uint32_t)(places->count - own)};
}

static void note_fork(Forks *forks, Id path, const Places *places) {
    uint64_t key[2];
    for (size_t callers = 1; callers < places->count; callers++) {
        size_t at = places->count - 1 - callers;
        Id body = is_body(forks->profile, places, at, key)
                      ? index_find(&forks->bodies, key, sizeof key)
                      : NO_ID;
        if (body == NO_ID)
            continue;
        Id way[] = {body, index_add(&forks->ways, places->items + at + 1, callers * sizeof(Id))};
        Id fork = index_add(&forks->fork_ids, way, sizeof way);
        if (fork == forks->forks.count) {
            *VEC_ADD(forks->forks) = (Fork){path, forks->first_forks.items[body]};
            forks->first_forks.items[body] = fork;
        }
        forks->paths[path] = (PathInBody){body, fork, (uint32_t)callers};
        return;
    }
}

static void note_each(Forks *forks, void (*note)(Forks *forks, Id path, const Places *places)) {
    Places places = {0};
    for (Id path = 0; path < forks->profile->paths.count; path++) {
        if (forks->paths[path].body != NO_ID ||
            path_leaf(forks->profile, path)->kind != KIND_OUTSIDE)
            continue;
        path_places(forks->profile, path, &places);
        note(forks, path, &places);
    }
    free(places.items);
}

Forks *forks_new(Profile *profile) {
    Forks *forks = allocate(1, sizeof *forks);
    *forks = (Forks){profile, .paths = allocate(profile->paths.count, sizeof *forks->paths)};
    for (Id path = 0; path < profile->paths.count; path++)
        forks->paths[path] = (PathInBody){NO_ID, NO_ID, 0};
    note_each(forks, note_worker);
    if (forks->first_forks.count)
        note_each(forks, note_fork);
    return forks;
}

void forks_free(Forks *forks) {
    free(forks->paths);
    index_free(&forks->bodies);
    index_free(&forks->ways);
    index_free(&forks->fork_ids);
    free(forks->first_forks.items);
    free(forks->forks.items);
    tally_free(&forks->by_fork);
    tally_free(&forks->by_body);
    free(forks->parts.items);
    free(forks);
}

void forks_survey_rank(Forks *forks, const RankDetail *detail) {
    tally_clear(&forks->by_fork);
    tally_clear(&forks->by_body);
    VEC_EACH (sample, detail->samples) {
        const PathInBody *in = &forks->paths[sample->path];
        if (in->fork == NO_ID || !sample->time_ns)
            continue;
        tally_add(&forks->by_fork, in->fork, &(Cell){.time_ns = sample->time_ns});
        tally_add(&forks->by_body, in->body, &(Cell){.time_ns = sample->time_ns});
    }
}

static uint64_t take_share(uint64_t *left, double share) {
    uint64_t part = whole_number(share * (double)*left + 0.5);
    part = share < 1 && part < *left ? part : *left;
    *left -= part;
    return part;
}

const SampleParts *forks_split(Forks *forks, const Cell *sample) {
    const PathInBody *in = &forks->paths[sample->key.path];
    const Cell *all = in->fork == NO_ID ? tally_of(&forks->by_body, in->body) : NULL;
    forks->parts.count = 0;
    if (!all) {
        *VEC_ADD(forks->parts) = (RankSum){NO_ID, .sum = *sample};
        return &forks->parts;
    }
    Cell left = *sample;
    uint64_t others_ns = all->time_ns;
    for (Id id = forks->first_forks.items[in->body]; id != NO_ID;
         id = forks->forks.items[id].next) {
        const Cell *own = tally_of(&forks->by_fork, id);
        if (!own)
            continue;
        double share = ratio((double)own->time_ns, (double)others_ns);
        others_ns -= own->time_ns;
        *VEC_ADD(forks->parts) =
            (RankSum){id, .sum = {.time_ns = take_share(&left.time_ns, share),
                                  .samples = take_share(&left.samples, share)}};
    }
    return &forks->parts;
}

void forks_join_names(const Forks *forks, Id fork, Id path, Names *names) {
    Id forking_path = forks->forks.items[fork].path;
    Names joined = {0};
    path_names(forks->profile, forking_path, &joined);
    joined.count = forks->paths[forking_path].callers + path_is_cut(forks->profile, forking_path);
    for (size_t i = forks->paths[path].callers + path_is_cut(forks->profile, path);
         i < names->count; i++)
        *VEC_ADD(joined) = names->items[i];
    free(names->items);
    *names = joined;
}
