#include "report/analysis/sums/team_parts.h"

#include "report/model/openmp.h"
#include "report/model/sites.h"

#include <stdlib.h>

typedef struct {
    const Profile *profile;
    TeamParts result;
    Index part_ids;
    Index starters;     /* the routines that lead to a region */
    Index body_ids;     /* by function */
    VEC(Id) body_parts; /* plus one; NO_ID if several regions run it */
    Places places;
} Division;

static Id part_at(Division *division, bool is_serial, Id id) {
    const Profile *profile = division->profile;
    const Place *place = id == NO_ID ? NULL : &profile->places.items[id];
    uintptr_t key[] = {place ? (uintptr_t)place->routine : 0, is_serial, 0, 0};
    if (!is_serial) {
        key[2] = place->symbol == NO_ID ? 0 : profile->symbols.items[place->symbol].line;
        key[3] = key[2] ? 0 : place->frame;
    }
    Id part = index_add(&division->part_ids, key, sizeof key);
    if (part == division->result.parts.count)
        *VEC_ADD(division->result.parts) = (TeamPart){is_serial, .place = id, .body = NO_ID};
    return part;
}

static void add_starter(Division *division, Id place) {
    index_add(&division->starters, &division->profile->places.items[place].routine, sizeof(char *));
}

/* A library's region goes by the user's line that calls the library. */
static Id region_started_at(Division *division, Id start) {
    const Profile *profile = division->profile;
    const Stack *stacks = profile->stacks.items;
    Id own = own_place_under(profile, start);
    for (Id id = start; id != NO_ID; id = stacks[id].caller) {
        const Frame *frame = &profile->frames.items[stacks[id].frame];
        for (Id at = frame->first_place; at < frame->first_place + frame_place_count(frame); at++)
            add_starter(division, at);
    }
    return part_at(division, false,
                   own == NO_ID ? profile->frames.items[stacks[start].frame].first_place : own);
}

static Id *part_of_body(Division *division, Id body) {
    const Frame *frame = &division->profile->frames.items[body];
    uint64_t key[] = {frame->module, frame->offset - frame->into_function};
    return VEC_FOR_KEY(division->body_parts, division->body_ids, key);
}

/* A routine that ends by jumping into the runtime leaves no frame, but its body has its name. */
static void name_after_bodies(Division *division) {
    const Profile *profile = division->profile;
    bool *is_named = allocate(division->result.parts.count, sizeof *is_named);
    for (Id id = 0; id < profile->paths.count; id++) {
        Id body = profile->paths.items[id].team.body, number = division->result.of_path[id];
        const Place *place =
            body == NO_ID ? NULL : outermost_place(profile, &profile->frames.items[body]);
        if (number == NO_ID || !place || !place_is_own(place) || !place_is_named(profile, place))
            continue;
        TeamPart *part = &division->result.parts.items[number];
        is_named[number] |= place->routine == profile->places.items[part->place].routine;
        part->body = is_named[number] ? NO_ID : (Id)(place - profile->places.items);
    }
    VEC_EACH (part, division->result.parts)
        add_starter(division, part_place(part));
    free(is_named);
}

static void find_regions(Division *division) {
    const Profile *profile = division->profile;
    Id *of_start = allocate(profile->stacks.count, sizeof *of_start); /* plus one */
    for (Id id = 0; id < profile->paths.count; id++) {
        PathInTeam team = profile->paths.items[id].team;
        division->result.of_path[id] = NO_ID;
        if (team.start == NO_ID)
            continue;
        if (!of_start[team.start])
            of_start[team.start] = region_started_at(division, team.start) + 1;
        division->result.of_path[id] = of_start[team.start] - 1;
        Id *known = team.body == NO_ID ? NULL : part_of_body(division, team.body);
        if (known)
            *known = !*known || *known == of_start[team.start] ? of_start[team.start] : NO_ID;
    }
    free(of_start);
}

static Id serial_routine_of(Division *division, Id path) {
    const Profile *profile = division->profile;
    path_places(profile, path, &division->places);
    Id found = NO_ID;
    for (size_t i = division->places.count; i--;) {
        const Place *place = &profile->places.items[division->places.items[i]];
        if (!place_is_own(place))
            continue;
        bool is_main = found == NO_ID;
        found = division->places.items[i];
        if (!is_main && index_find(&division->starters, &place->routine, sizeof(char *)) == NO_ID)
            break;
    }
    return part_at(division, true, found);
}

static Id region_of_body(Division *division, Id body) {
    const Frame *frame = &division->profile->frames.items[body];
    Id *plus_one = part_of_body(division, body);
    size_t known = division->result.parts.count;
    if (!*plus_one)
        *plus_one = part_at(division, false, frame->first_place + frame_place_count(frame) - 1) + 1;
    if (division->result.parts.count > known)
        division->result.parts.items[known].is_body_only = true;
    return *plus_one == NO_ID ? NO_ID : *plus_one - 1;
}

static Id part_without_start(Division *division, Id id) {
    const Path *path = &division->profile->paths.items[id];
    if (path->team.body != NO_ID)
        return region_of_body(division, path->team.body);
    bool is_serial = path_leaf(division->profile, id)->kind == KIND_OUTSIDE &&
                     path->stack != NO_ID && !(path->flags & PATH_CUT) && !path->team.is_workers;
    return is_serial ? serial_routine_of(division, id) : NO_ID;
}

TeamParts team_parts_new(const Profile *profile) {
    bool has_regions = false;
    VEC_EACH (path, profile->paths)
        has_regions |= is_in_parallel_region(path);
    if (!has_regions)
        return (TeamParts){0};
    Division division = {profile, .result.of_path = allocate(profile->paths.count, sizeof(Id))};
    find_regions(&division);
    name_after_bodies(&division);
    for (Id id = 0; id < profile->paths.count; id++)
        if (division.result.of_path[id] == NO_ID)
            division.result.of_path[id] = part_without_start(&division, id);
    index_free(&division.part_ids);
    index_free(&division.starters);
    index_free(&division.body_ids);
    free(division.body_parts.items);
    free(division.places.items);
    return division.result;
}

void team_parts_free(TeamParts *parts) {
    free(parts->parts.items);
    free(parts->of_path);
}

const char *part_routine(const Profile *profile, const TeamPart *part) {
    return part->place == NO_ID ? "(libraries)" : profile->places.items[part_place(part)].routine;
}

const char *part_label(Profile *profile, const TeamPart *part) {
    if (part->is_serial)
        return part_routine(profile, part);
    if (part->body == NO_ID)
        return place_label(profile, part->place);
    return profile_format(profile, "%s (from %s)", part_routine(profile, part),
                          place_line(profile, part->place));
}
