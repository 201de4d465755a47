/* A routine is thin if all its communication starts from one line near its beginning, and no sample
 * saw it do other work. To pass over it can therefore only tell calls apart, and never merges any.
 * That is worth doing if it is called from several lines.
 *
 * Samples in the routine's own instructions are no evidence: in a long run every wrapper gets some.
 */
#include "report/model/thin_wrappers.h"

#include <stdlib.h>

enum { LONGEST_PREAMBLE_BYTES = 384, LONGEST_PREAMBLE_LINES = 6, MOST_LAYERS = 8 };

/* What was seen at or below a frame. */
enum { COMMUNICATES = 1, IS_SAMPLED = 2, WORKS = 4 };

typedef struct {
    bool communicates, is_thick, has_several_callers;
    Id place, caller; /* the first of each on the way to a call; `caller` may be NO_ID */
} Routine;

typedef struct {
    const Profile *profile;
    VEC(Routine) routines;
    Id *routine_of_place;
    uint8_t *seen; /* by stack */
} Survey;

static Routine *routine_at(const Survey *survey, Id place) {
    return &survey->routines.items[survey->routine_of_place[place]];
}

static void list_routines(Survey *survey) {
    Index names = {0};
    for (Id id = 0; id < survey->profile->places.count; id++) {
        const char *name = survey->profile->places.items[id].routine;
        survey->routine_of_place[id] = index_add(&names, &name, sizeof name);
    }
    VEC_GROW(survey->routines, index_count(&names) + 1);
    index_free(&names);
}

static uint8_t seen_at_end(const Profile *profile, Id path) {
    FunctionKind kind = path_leaf(profile, path)->kind;
    if (kind == KIND_OUTSIDE)
        return path_activity(profile, path) == ACTIVITY_COMPUTE ? IS_SAMPLED : WORKS;
    return kind == KIND_LOCAL ? 0 : COMMUNICATES;
}

static void follow_paths_outwards(Survey *survey) {
    const Profile *profile = survey->profile;
    for (Id id = 0; id < profile->paths.count; id++)
        if (profile->paths.items[id].stack != NO_ID)
            survey->seen[profile->paths.items[id].stack] |= seen_at_end(profile, id);
    for (Id id = (Id)profile->stacks.count; id--;) {
        const Stack *stack = &profile->stacks.items[id];
        const Frame *frame = &profile->frames.items[stack->frame];
        uint8_t seen = survey->seen[id];
        for (Id at = frame->first_place; at < frame->first_place + frame_place_count(frame); at++) {
            if (profile->places.items[at].layer != LAYER_USER)
                continue;
            routine_at(survey, at)->is_thick |= (seen & WORKS) != 0;
            seen |= seen & IS_SAMPLED ? WORKS : 0;
        }
        if (stack->caller != NO_ID)
            survey->seen[stack->caller] |= seen;
    }
}

static uint32_t line_at(const Profile *profile, const Place *place) {
    return place->symbol == NO_ID ? 0 : profile->symbols.items[place->symbol].line;
}

/* A compiler may give one line several addresses. */
static bool is_same_line(const Profile *profile, Id first, Id second) {
    const Place *a = &profile->places.items[first], *b = &profile->places.items[second];
    return first == second || (a->routine == b->routine && line_at(profile, a) &&
                               line_at(profile, a) == line_at(profile, b));
}

/* Only small routines are inlined in several places. */
static bool is_near_start(const Profile *profile, const Place *place) {
    const Frame *frame = &profile->frames.items[place->frame];
    uint32_t longest =
        frame->kind == FRAME_PYTHON ? LONGEST_PREAMBLE_LINES : LONGEST_PREAMBLE_BYTES;
    return frame->into_function &&
           (frame->into_function <= longest || place != outermost_place(profile, frame));
}

static void note_call(Survey *survey, Id place, Id caller) {
    const Profile *profile = survey->profile;
    Routine *routine = routine_at(survey, place);
    if (!routine->communicates)
        *routine = (Routine){true, routine->is_thick, false, place, NO_ID};
    routine->is_thick |= !is_same_line(profile, routine->place, place) ||
                         !is_near_start(profile, &profile->places.items[place]);
    if (routine->caller == NO_ID)
        routine->caller = caller;
    else if (caller != NO_ID)
        routine->has_several_callers |= !is_same_line(profile, routine->caller, caller);
}

static void follow_calls_inwards(Survey *survey) {
    const Profile *profile = survey->profile;
    Id *innermost = allocate(profile->stacks.count, sizeof *innermost);
    for (Id id = 0; id < profile->stacks.count; id++) {
        if (!(survey->seen[id] & COMMUNICATES))
            continue;
        const Stack *stack = &profile->stacks.items[id];
        const Frame *frame = &profile->frames.items[stack->frame];
        innermost[id] = stack->caller == NO_ID ? NO_ID : innermost[stack->caller];
        for (Id at = frame->first_place + frame_place_count(frame); at-- > frame->first_place;) {
            if (profile->places.items[at].layer != LAYER_USER)
                continue;
            note_call(survey, at, innermost[id]);
            innermost[id] = at;
        }
    }
    free(innermost);
}

/* It may be one of several layers, of which only the outermost has many callers. */
static bool hides_callers(const Survey *survey, Id place) {
    for (int layer = 0; layer < MOST_LAYERS && place != NO_ID; layer++) {
        const Routine *routine = routine_at(survey, place);
        if (!routine->communicates || routine->is_thick)
            return false;
        if (routine->has_several_callers)
            return true;
        place = routine->caller;
    }
    return false;
}

bool *find_thin_wrappers(const Profile *profile) {
    Survey survey = {profile, .routine_of_place = allocate(profile->places.count, sizeof(Id)),
                     .seen = allocate(profile->stacks.count, sizeof(uint8_t))};
    list_routines(&survey);
    follow_paths_outwards(&survey);
    follow_calls_inwards(&survey);
    bool *is_wrapper = allocate(profile->places.count, sizeof *is_wrapper);
    for (Id id = 0; id < profile->places.count; id++)
        is_wrapper[id] = hides_callers(&survey, id);
    free(survey.routines.items);
    free(survey.routine_of_place);
    free(survey.seen);
    return is_wrapper;
}
