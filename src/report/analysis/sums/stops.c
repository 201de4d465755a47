/* A family is one MPI function called from one line. Each of its paths is a stop if it has few.
 * Otherwise they are told apart only as far in as their callers have enough work to be a cause. */
#include "report/analysis/sums/stops.h"

#include <stdlib.h>

enum { MOST_PER_FAMILY = 16 };
/* Of the work on all paths. */
static const double HEAVY = 0.04;

/* Which stack stands for a path. A family takes the first that gives it few enough stops. */
typedef enum { BY_PATH, BY_LINE_OF_HEAVY, BY_HEAVY } Grain;

typedef struct {
    uint32_t stops[BY_HEAVY]; /* that each grain would give; counted no further than needed */
} Family;

typedef struct {
    Id same;       /* the first stack that goes through the same lines */
    Id branch;     /* the outermost at or above it that is not heavy; itself if it is heavy */
    float work_ns; /* on the way to the calls below it */
    bool has_twin, is_heavy;
} StackNote;

typedef struct {
    const Profile *profile;
    StackNote *stacks;
    VEC(Family) families;
    Index family_ids, pieces;
} Grouping;

/* By frame: a number that those on the same lines share; or NO_ID if it has no such twin. */
static Id *find_twin_frames(const Profile *profile) {
    Id *twins = allocate(profile->frames.count, sizeof *twins);
    Index lines = {0};
    VEC(uint32_t) counts = {0};
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.items[id];
        twins[id] = NO_ID;
        if (!frame->symbol_count || !profile->symbols.items[frame->first_symbol].line)
            continue;
        for (Id depth = 0; depth < frame->symbol_count; depth++) {
            LineKey line = line_key(profile, frame->first_place + depth);
            uint64_t key[] = {twins[id], (uintptr_t)line.routine, line.line};
            twins[id] = index_add(&lines, key, sizeof key);
        }
        VEC_GROW(counts, index_count(&lines));
        counts.items[twins[id]]++;
    }
    for (Id id = 0; id < profile->frames.count; id++)
        twins[id] = twins[id] != NO_ID && counts.items[twins[id]] > 1 ? twins[id] : NO_ID;
    index_free(&lines);
    free(counts.items);
    return twins;
}

static void find_same_stacks(Grouping *grouping) {
    const Profile *profile = grouping->profile;
    Id *twins = find_twin_frames(profile);
    Index known = {0};
    VEC(Id) first_plus_one = {0};
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.items[id];
        const StackNote *caller = stack->caller == NO_ID ? NULL : &grouping->stacks[stack->caller];
        Id twin = twins[stack->frame];
        StackNote *own = &grouping->stacks[id];
        *own = (StackNote){id, .has_twin = twin != NO_ID || (caller && caller->has_twin)};
        if (!own->has_twin)
            continue;
        Id key[] = {caller ? caller->same : NO_ID, twin, twin == NO_ID ? stack->frame : NO_ID};
        Id *first = VEC_FOR_KEY(first_plus_one, known, key);
        *first = *first ? *first : id + 1;
        own->same = *first - 1;
    }
    index_free(&known);
    free(first_plus_one.items);
    free(twins);
}

static Id same_stack(const Grouping *grouping, Id stack) {
    return stack == NO_ID ? NO_ID : grouping->stacks[stack].same;
}

static Id caller_of(const Grouping *grouping, Id stack) {
    return same_stack(grouping, grouping->profile->stacks.items[stack].caller);
}

static void find_heavy_stacks(Grouping *grouping) {
    const Profile *profile = grouping->profile;
    StackNote *stacks = grouping->stacks;
    double all_ns = 0;
    VEC_EACH (path, profile->paths) {
        all_ns += (double)path->most_work_ns;
        if (path->stack != NO_ID)
            stacks[same_stack(grouping, path->stack)].work_ns += (float)path->most_work_ns;
    }
    for (Id id = (Id)profile->stacks.count; id--;)
        if (caller_of(grouping, id) != NO_ID)
            stacks[caller_of(grouping, id)].work_ns += stacks[id].work_ns;
    for (Id id = 0; id < profile->stacks.count; id++) {
        Id caller = caller_of(grouping, id);
        stacks[id].is_heavy = stacks[id].work_ns > HEAVY * all_ns;
        stacks[id].branch = caller == NO_ID || stacks[caller].is_heavy ? id : stacks[caller].branch;
    }
}

/* The path's stack without MPI's own frames; NO_ID if it has no others, or is a sample's. */
static Id calling_stack(const Grouping *grouping, const Path *path) {
    const Profile *profile = grouping->profile;
    Id id = profile->leaves.items[path->leaf].kind == KIND_OUTSIDE ? NO_ID : path->stack;
    while (
        id != NO_ID &&
        outermost_place(profile, &profile->frames.items[profile->stacks.items[id].frame])->layer ==
            LAYER_MPI)
        id = profile->stacks.items[id].caller;
    return same_stack(grouping, id);
}

static Id family_of(Grouping *grouping, Id leaf, Id stack) {
    const Profile *profile = grouping->profile;
    struct {
        LineKey line;
        uint64_t leaf;
    } key = {.leaf = leaf};
    if (stack != NO_ID) {
        Id place = profile->frames.items[profile->stacks.items[stack].frame].first_place;
        while (profile->places.items[place].layer == LAYER_MPI)
            place++;
        key.line = line_key(profile, place);
    }
    const Family *family = VEC_FOR_KEY(grouping->families, grouping->family_ids, key);
    return (Id)(family - grouping->families.items);
}

static Id stack_at_grain(const Grouping *grouping, Id stack, Grain grain) {
    if (grain == BY_PATH || stack == NO_ID || grouping->stacks[stack].is_heavy)
        return stack;
    Id branch = grouping->stacks[stack].branch;
    return grain == BY_LINE_OF_HEAVY ? branch : caller_of(grouping, branch);
}

static void count_stops(Grouping *grouping, Id id, Id stack) {
    Family *family = &grouping->families.items[id];
    for (Grain grain = BY_PATH; grain < BY_HEAVY; grain++) {
        if (family->stops[grain] > MOST_PER_FAMILY)
            continue;
        Id key[] = {id, grain, stack_at_grain(grouping, stack, grain)};
        size_t known = index_count(&grouping->pieces);
        family->stops[grain] += index_add(&grouping->pieces, key, sizeof key) == known;
    }
}

static Grain grain_of(const Family *family) {
    Grain grain = BY_PATH;
    while (grain < BY_HEAVY && family->stops[grain] > MOST_PER_FAMILY)
        grain++;
    return grain;
}

/* Replaces each path's family by its stop. */
static void divide_families(const Grouping *grouping, StopMap *map) {
    const Profile *profile = grouping->profile;
    Index stops = {0};
    for (Id path = 0; path < profile->paths.count; path++) {
        Id family = map->of_path[path];
        Id key[] = {family,
                    stack_at_grain(grouping, calling_stack(grouping, &profile->paths.items[path]),
                                   grain_of(&grouping->families.items[family]))};
        map->of_path[path] = index_add(&stops, key, sizeof key);
        if (map->of_path[path] == map->families.count)
            *VEC_ADD(map->families) = family;
    }
    index_free(&stops);
}

StopMap map_stops(const Profile *profile) {
    Grouping grouping = {profile, .stacks = allocate(profile->stacks.count, sizeof(StackNote))};
    find_same_stacks(&grouping);
    find_heavy_stacks(&grouping);
    StopMap map = {.of_path = allocate(profile->paths.count, sizeof(Id))};
    for (Id id = 0; id < profile->paths.count; id++) {
        const Path *path = &profile->paths.items[id];
        Id stack = calling_stack(&grouping, path);
        map.of_path[id] = family_of(&grouping, path->leaf, stack);
        count_stops(&grouping, map.of_path[id], stack);
    }
    divide_families(&grouping, &map);
    free(grouping.stacks);
    free(grouping.families.items);
    index_free(&grouping.family_ids);
    index_free(&grouping.pieces);
    return map;
}
