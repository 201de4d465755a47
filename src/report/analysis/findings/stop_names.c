#include "report/analysis/findings/stop_names.h"

#include "report/model/sites.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Of the stops' time: a name must cover this much, and may take in so much of other calls'. */
static const double NEARLY_ALL = 0.8, NEXT_TO_NONE = 0.1;
static const double FEWEST_SAMPLES = 5;

/* A line of the user's on the stops' main path, and the time of the calls that go through it. */
typedef struct {
    Id place;
    LineKey line;
    double own_ns, rivals_ns;
    double rivals_in_routine_ns; /* through any line of its routine */
} Caller;

typedef struct {
    const Summary *summary;
    const Id *stops;
    size_t stop_count;
    Id call_site;                    /* that has nearly all their time; NO_ID if none has */
    double own_ns, rivals_ns, paths; /* the rivals are the other paths of the same name */
    VEC(Caller) callers;             /* innermost first */
    Places places;
} Naming;

static bool is_own(const Naming *naming, Id path) {
    for (size_t i = 0; i < naming->stop_count; i++)
        if (naming->stops[i] == stop_of_path(naming->summary, path))
            return true;
    return false;
}

/* Whether the path would have the same name, were no caller given. */
static bool is_alike(const Naming *naming, Id path) {
    const Summary *summary = naming->summary;
    if (naming->call_site != NO_ID)
        return summary->path_call_sites[path] == naming->call_site;
    const Id *families = summary->stop_map.families.items;
    return families[stop_of_path(summary, path)] == families[naming->stops[0]];
}

static void weigh_paths(Naming *naming) {
    naming->own_ns = naming->rivals_ns = naming->paths = 0;
    for (Id path = 0; path < naming->summary->profile->paths.count; path++) {
        if (!is_alike(naming, path))
            continue;
        naming->paths++;
        *(is_own(naming, path) ? &naming->own_ns : &naming->rivals_ns) +=
            naming->summary->heaps.calls[path].spent_ns;
    }
}

static void choose_call_site(Naming *naming) {
    weigh_paths(naming);
    Naming at_site = *naming;
    at_site.call_site = stop_call_site(naming->summary, naming->stops[0]);
    weigh_paths(&at_site);
    if (at_site.own_ns >= NEARLY_ALL * naming->own_ns || !naming->places.count)
        *naming = at_site;
}

static void list_callers(Naming *naming, const char *callee) {
    const Profile *profile = naming->summary->profile;
    bool is_outside = false;
    VEC_EACH (id, naming->places) {
        const Place *place = &profile->places.items[*id];
        if (is_outside && place_is_own(place))
            *VEC_ADD(naming->callers) = (Caller){*id, .line = line_key(profile, *id)};
        is_outside |= place->routine == callee;
    }
}

static void add_path_to_callers(Naming *naming, Id path) {
    const Profile *profile = naming->summary->profile;
    double ns = naming->summary->heaps.calls[path].spent_ns;
    bool is_rival = !is_own(naming, path);
    path_places(profile, path, &naming->places);
    VEC_EACH (caller, naming->callers) {
        bool has_routine = false, has_line = false;
        VEC_EACH (id, naming->places) {
            if (profile->places.items[*id].routine != caller->line.routine)
                continue;
            LineKey line = line_key(profile, *id);
            has_routine = true;
            has_line |= !memcmp(&line, &caller->line, sizeof line);
        }
        *(is_rival ? &caller->rivals_ns : &caller->own_ns) += has_line * ns;
        caller->rivals_in_routine_ns += (is_rival && has_routine) * ns;
    }
}

/* Most paths have next to no time, and to follow them all would slow the report. */
static void weigh_callers(Naming *naming) {
    double least_ns = NEXT_TO_NONE * ratio(naming->own_ns, naming->paths);
    for (Id path = 0; path < naming->summary->profile->paths.count; path++)
        if (naming->summary->heaps.calls[path].spent_ns > least_ns && is_alike(naming, path))
            add_path_to_callers(naming, path);
}

/* The innermost that leaves out the rivals, or else many of them; or NULL. */
static const Caller *telling_caller(const Naming *naming) {
    const Caller *best = NULL;
    double left_ns = naming->rivals_ns;
    VEC_EACH (caller, naming->callers) {
        if (left_ns > NEXT_TO_NONE * naming->own_ns && caller->rivals_ns < NEARLY_ALL * left_ns &&
            caller->own_ns >= NEARLY_ALL * naming->own_ns) {
            best = caller;
            left_ns = caller->rivals_ns;
        }
    }
    return best;
}

static const Caller *usual_caller(const Naming *naming) {
    VEC_EACH (caller, naming->callers)
        if (caller->own_ns >= NEARLY_ALL * naming->own_ns)
            return strcasecmp(caller->line.routine, "main") ? caller : NULL;
    return NULL;
}

/* The routine of `caller`'s that the most samples saw on the way to the stops; or NULL. */
static const char *routine_before(const Naming *naming, const char *caller) {
    const Heaps *heaps = &naming->summary->heaps;
    Index callees = {0};
    VEC(double) samples = {0};
    const char *best = NULL;
    double most = FEWEST_SAMPLES;
    VEC_EACH (heap, heaps->heaps) {
        const char *callee = is_own(naming, heap->key.before)
                                 ? callee_towards(&heaps->code, heap->key.code, caller)
                                 : NULL;
        double count = callee ? *VEC_FOR_KEY(samples, callees, callee) += heap->samples : 0;
        if (count >= most) {
            best = callee;
            most = count;
        }
    }
    index_free(&callees);
    free(samples.items);
    return best;
}

static const char *caller_name(const Naming *naming, const Caller *caller) {
    Profile *profile = naming->summary->profile;
    const Place *place = &profile->places.items[caller->place];
    if (!caller->line.line && !place_is_named(profile, place))
        return profile_format(profile, "%s+0x%" PRIx64,
                              module_name(profile, profile->frames.items[place->frame].module),
                              profile->frames.items[place->frame].offset);
    if (caller->line.line ||
        caller->rivals_in_routine_ns - caller->rivals_ns <= NEXT_TO_NONE * naming->own_ns)
        return place_line(profile, caller->place);
    const char *before = routine_before(naming, caller->line.routine);
    if (before)
        return profile_format(profile, "%s after %s", caller->line.routine, before);
    return profile_format(profile, "%s at 0x%" PRIx64, caller->line.routine,
                          profile->frames.items[caller->line.frame].offset);
}

static StopName name_of(const Summary *summary, const Id *stops, size_t count, bool wants_caller) {
    Profile *profile = summary->profile;
    Naming naming = {summary, stops, count, .call_site = NO_ID};
    path_places(profile, summary->main_paths[stops[0]], &naming.places);
    choose_call_site(&naming);
    bool has_site = naming.call_site != NO_ID;
    StopName name = {.place = has_site ? place_at(summary, naming.call_site)
                                       : place_line(profile, naming.places.items[0])};
    if (wants_caller || naming.rivals_ns > NEXT_TO_NONE * naming.own_ns) {
        list_callers(&naming, has_site ? site_at(summary, naming.call_site)->routine
                                       : profile->places.items[naming.places.items[0]].routine);
        weigh_callers(&naming);
        const Caller *caller = telling_caller(&naming);
        caller = caller || !wants_caller ? caller : usual_caller(&naming);
        name.caller = caller ? caller_name(&naming, caller) : NULL;
        name.is_caller_named =
            caller && place_is_named(profile, &profile->places.items[caller->place]);
    }
    free(naming.callers.items);
    free(naming.places.items);
    return name;
}

StopName name_stops(const Summary *summary, const Id *stops, size_t count) {
    return name_of(summary, stops, count, false);
}

StopName name_with_caller(const Summary *summary, Id stop) {
    return name_of(summary, &stop, 1, true);
}
