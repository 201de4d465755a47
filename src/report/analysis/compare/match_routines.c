/* A sample counts for the innermost of the user's own routines on its stack. Routines match by
 * name, and stripped ones by their address if all runs had one build. Where the builds tell more
 * or less of their code, all are read as the one that tells least, lest a routine seem to vanish.
 */
#include "report/analysis/compare/match_routines.h"

#include "report/model/files.h"
#include "report/model/sites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { TELLS_NOTHING, TELLS_NAMES, TELLS_LINES } Telling;

/* The program, or a library, in all its builds. */
typedef struct {
    Telling least, most;
    const char *build_id; /* empty unless all runs had the same */
} Binary;

typedef struct {
    Spread time[2];     /* as measured, and without queueing */
    double variance[2]; /* of their sums, were the samples a Poisson process */
    double samples;
} Sampled;

typedef struct {
    Id *binaries;      /* by module */
    Id *item_plus_one; /* by path */
    VEC(Sampled) sums; /* by item */
    double samples;
} RunRoutines;

struct RoutineMatcher {
    Comparison *comparison;
    RunRoutines *runs;
    Index binary_names, keys, starts;
    VEC(Binary) binaries;
    VEC(Place) start_places; /* of the functions in `starts`, from any run that has them */
    Places places;
    Tally rank;
};

typedef struct {
    uint64_t binary, address;
} Start;

static Profile *profile_of(const RoutineMatcher *matcher, size_t run) {
    return matcher->comparison->runs[run].summary->profile;
}

/* Programs get renamed, and libraries get new versions. */
static Id binary_of(RoutineMatcher *matcher, const Module *module) {
    const char *name = basename(module->path), *suffix = strstr(name, ".so");
    return index_add(&matcher->binary_names, name, suffix ? (size_t)(suffix - name) : 0);
}

static void add_build(RoutineMatcher *matcher, Id id, const char *build_id, Telling telling) {
    if (id == matcher->binaries.count)
        *VEC_ADD(matcher->binaries) = (Binary){telling, telling, build_id};
    Binary *binary = &matcher->binaries.items[id];
    binary->least = telling < binary->least ? telling : binary->least;
    binary->most = telling > binary->most ? telling : binary->most;
    if (strcmp(binary->build_id, build_id) != 0)
        binary->build_id = "";
}

static void survey_builds(RoutineMatcher *matcher, size_t run) {
    const Profile *profile = profile_of(matcher, run);
    struct {
        size_t frames, named, with_lines;
        bool is_script;
    } *counts = allocate(profile->modules.count, sizeof *counts);
    VEC_EACH (frame, profile->frames) {
        const Place *place = outermost_place(profile, frame);
        if (frame->module != NO_ID)
            counts[frame->module].is_script = frame->kind != FRAME_NATIVE;
        if (frame->module == NO_ID || place->layer == LAYER_STARTUP)
            continue;
        counts[frame->module].frames++;
        counts[frame->module].named += place_is_named(profile, place);
        counts[frame->module].with_lines +=
            place->symbol != NO_ID && profile->symbols.items[place->symbol].line;
    }
    Id *binaries = matcher->runs[run].binaries = allocate(profile->modules.count, sizeof(Id));
    for (Id id = 0; id < profile->modules.count; id++) {
        if (counts[id].is_script)
            continue;
        binaries[id] = binary_of(matcher, &profile->modules.items[id]);
        add_build(matcher, binaries[id], profile->modules.items[id].build_id,
                  counts[id].with_lines                       ? TELLS_LINES
                  : 2 * counts[id].named >= counts[id].frames ? TELLS_NAMES
                                                              : TELLS_NOTHING);
    }
    free(counts);
}

static Start start_of(const RoutineMatcher *matcher, size_t run, const Frame *frame) {
    return (Start){matcher->runs[run].binaries[frame->module],
                   frame->offset - frame->into_function};
}

/* `mpiprof symbols` may have named one profile of a build, and not the other. */
static void lend_names(RoutineMatcher *matcher, size_t run) {
    const Profile *profile = profile_of(matcher, run);
    VEC_EACH (frame, profile->frames) {
        const Place *place = outermost_place(profile, frame);
        if (frame->module == NO_ID || !frame->into_function || !place_is_named(profile, place))
            continue;
        Start start = start_of(matcher, run, frame);
        if (index_add(&matcher->starts, &start, sizeof start) == matcher->start_places.count)
            *VEC_ADD(matcher->start_places) = *place;
    }
}

/* What another run of the same build knows of a function that has no name in this one; or NULL. */
static const Place *lent_place(const RoutineMatcher *matcher, size_t run, const Place *place) {
    const Profile *profile = profile_of(matcher, run);
    const Frame *frame = &profile->frames.items[place->frame];
    if (frame->module == NO_ID || !frame->into_function || place_is_named(profile, place))
        return NULL;
    Start start = start_of(matcher, run, frame);
    Id id = index_find(&matcher->starts, &start, sizeof start);
    return id == NO_ID || !*matcher->binaries.items[start.binary].build_id
               ? NULL
               : &matcher->start_places.items[id];
}

RoutineMatcher *routine_matcher_new(Comparison *comparison) {
    RoutineMatcher *matcher = allocate(1, sizeof *matcher);
    matcher->comparison = comparison;
    matcher->runs = allocate(comparison->run_count, sizeof *matcher->runs);
    for (size_t run = 0; run < comparison->run_count; run++) {
        matcher->runs[run].item_plus_one =
            allocate(profile_of(matcher, run)->paths.count, sizeof(Id));
        survey_builds(matcher, run);
        lend_names(matcher, run);
    }
    return matcher;
}

/* Frees the key. */
static Id item_for(RoutineMatcher *matcher, char *key, const char *label) {
    Id id = index_add(&matcher->keys, key, strlen(key));
    if (id == matcher->comparison->items[BY_ROUTINE].count)
        comparison_add_item(matcher->comparison, BY_ROUTINE, format_text("%s", label));
    free(key);
    return id;
}

static Id item_named(RoutineMatcher *matcher, const char *name) {
    char *plain = format_text("%.*s", plain_length(name), name);
    return item_for(matcher, plain, plain);
}

static Id item_at(RoutineMatcher *matcher, size_t run, const Place *place) {
    Profile *profile = profile_of(matcher, run);
    const Frame *frame = &profile->frames.items[place->frame];
    if (frame->module == NO_ID || frame->kind != FRAME_NATIVE)
        return item_named(matcher, place->routine);
    Start start = start_of(matcher, run, frame);
    const Binary *binary = &matcher->binaries.items[start.binary];
    if (binary->least < TELLS_LINES)
        place = outermost_place(profile, frame);
    bool is_named = place_is_named(profile, place);
    if (is_named && (*binary->build_id || binary->least || !binary->most))
        return item_named(matcher, place->routine);
    if (!*binary->build_id || !frame->into_function)
        return item_for(matcher, format_text("\n%u", (Id)start.binary),
                        unnamed_code_label(profile, frame->module));
    const Place *lent = lent_place(matcher, run, place);
    if (lent)
        return item_named(matcher, lent->routine);
    return item_for(matcher,
                    format_text("\n%u %llx", (Id)start.binary, (unsigned long long)start.address),
                    place->routine);
}

/* Stripped code passes for the user's own, though it may be a library's template. */
static const Place *own_caller(const RoutineMatcher *matcher, size_t run, const Id *first) {
    const Place *places = profile_of(matcher, run)->places.items;
    for (const Id *each = first; each < matcher->places.items + matcher->places.count; each++) {
        const Place *lent = lent_place(matcher, run, &places[*each]);
        if ((lent ? lent : &places[*each])->layer == LAYER_USER)
            return &places[*each];
    }
    return &places[*first];
}

static Id item_of_path(RoutineMatcher *matcher, size_t run, Id path) {
    const Profile *profile = profile_of(matcher, run);
    const char *routine = profile->sites.items[profile->paths.items[path].site].routine;
    path_places(profile, path, &matcher->places);
    VEC_EACH (place, matcher->places)
        if (profile->places.items[*place].routine == routine)
            return item_at(matcher, run, own_caller(matcher, run, place));
    return item_named(matcher, routine);
}

void routine_matcher_add_rank(RoutineMatcher *matcher, size_t run, const RankDetail *detail) {
    RunRoutines *own = &matcher->runs[run];
    VEC_EACH (sample, detail->samples) {
        double ns = sample->weight * (double)sample->time_ns;
        if (sample->is_dormant || ns <= 0)
            continue;
        if (!own->item_plus_one[sample->path])
            own->item_plus_one[sample->path] = item_of_path(matcher, run, sample->path) + 1;
        bool needs_core = sample_needs_core(profile_of(matcher, run), sample);
        double own_ns = needs_core ? sample->weight * (double)sample->cpu_ns : ns;
        double count = fmax(1, (double)sample->samples);
        Cell cell = {.time_ns = whole_number(ns),
                     .cpu_ns = whole_number(own_ns),
                     .samples = sample->samples,
                     .time_squares = ns * ns / count,
                     .compute_squares = own_ns * own_ns / count};
        tally_add(&matcher->rank, own->item_plus_one[sample->path] - 1, &cell);
    }
    VEC_GROW(own->sums, matcher->comparison->items[BY_ROUTINE].count);
    VEC_EACH (row, matcher->rank.sums) {
        Sampled *sum = &own->sums.items[row->row];
        spread_add(&sum->time[0], detail->rank, row->sum.time_ns);
        spread_add(&sum->time[1], detail->rank, row->sum.cpu_ns);
        sum->variance[0] += row->sum.time_squares;
        sum->variance[1] += row->sum.compute_squares;
        sum->samples += (double)row->sum.samples;
        own->samples += (double)row->sum.samples;
    }
    tally_clear(&matcher->rank);
}

/* The time of all routines together is measured, so only a routine's share of it is left to chance.
 * Agresti and Coull's added samples keep that share uncertain where there are few. */
static Amounts amounts_of(const Run *run, const Sampled *sum, double all_samples) {
    enum { ADDED = 6 };
    const Spread *time = &sum->time[run->is_corrected];
    double variance = sum->variance[run->is_corrected];
    double others = (all_samples - sum->samples + ADDED) / (all_samples + 2 * ADDED);
    double most_ns = run->summary->ages_differ ? 0 : (double)time->most;
    return (Amounts){.ns[TIME_COMPUTE] = mean_of(run, time->sum),
                     .queued_ns = mean_of(run, sum->time[0].sum - time->sum),
                     .samples = sum->samples,
                     .variance = mean_of(run, mean_of(run, variance * others)),
                     .most_compute_ns = most_ns,
                     .most_variance = variance * ratio(most_ns, time->sum),
                     .most_compute_rank = time->most_rank};
}

void routine_matcher_finish(RoutineMatcher *matcher) {
    Comparison *comparison = matcher->comparison;
    for (size_t run = 0; run < comparison->run_count; run++) {
        RunRoutines *own = &matcher->runs[run];
        for (Id id = 0; id < own->sums.count; id++)
            comparison->items[BY_ROUTINE].items[id].runs[run] =
                amounts_of(&comparison->runs[run], &own->sums.items[id], own->samples);
        free(own->binaries);
        free(own->item_plus_one);
        free(own->sums.items);
    }
    index_free(&matcher->binary_names);
    index_free(&matcher->keys);
    index_free(&matcher->starts);
    tally_free(&matcher->rank);
    free(matcher->binaries.items);
    free(matcher->start_places.items);
    free(matcher->places.items);
    free(matcher->runs);
    free(matcher);
}
