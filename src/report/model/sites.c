#include "report/model/sites.h"

#include "report/model/file_code.h"
#include "report/model/layers.h"
#include "report/model/openmp.h"
#include "report/model/scripts.h"
#include "report/model/thin_wrappers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_own(const Profile *profile, Id module) {
    return module != NO_ID && is_own_library(profile->modules.items[module].path);
}

/* Our back ends' files are named after MPI libraries, and would be taken for those. */
const char *module_name(const Profile *profile, Id module) {
    if (is_own(profile, module))
        return "mpiprof";
    return module == NO_ID ? "" : basename(profile->modules.items[module].path);
}

static const char *address_in(Profile *profile, Id module, uint64_t offset) {
    if (module == NO_ID)
        return profile_format(profile, "0x%" PRIx64, offset);
    return profile_format(profile, "%s+0x%" PRIx64, module_name(profile, module), offset);
}

const char *unnamed_code_label(Profile *profile, Id module) {
    return module == NO_ID
               ? profile_text(profile, "(code in no file)")
               : profile_format(profile, "%s (unnamed code)", module_name(profile, module));
}

static const Symbol *symbol_at(const Profile *profile, const Place *place) {
    return place->symbol == NO_ID ? NULL : &profile->symbols.items[place->symbol];
}

static bool has_line(const Profile *profile, Id place) {
    const Symbol *symbol = symbol_at(profile, &profile->places.items[place]);
    return symbol && *symbol->file && symbol->line;
}

static const char *line_or_address(Profile *profile, Id id) {
    const Place *place = &profile->places.items[id];
    const Symbol *symbol = symbol_at(profile, place);
    const Frame *frame = &profile->frames.items[place->frame];
    if (has_line(profile, id))
        return profile_format(profile, "%s:%u", basename(symbol->file), symbol->line);
    return frame_is_script(frame) ? place->routine
                                  : address_in(profile, frame->module, frame->offset);
}

const char *place_line(Profile *profile, Id id) {
    return has_line(profile, id) ? line_or_address(profile, id) : profile->places.items[id].routine;
}

const char *place_label(Profile *profile, Id id) {
    const Place *place = &profile->places.items[id];
    const char *line = line_or_address(profile, id);
    if (line == place->routine)
        return line;
    if (place_is_named(profile, place) || has_line(profile, id))
        return profile_format(profile, "%s (%s)", place->routine, line);
    return profile_format(profile, "%s (at 0x%" PRIx64 ")", place->routine,
                          profile->frames.items[place->frame].offset);
}

/* Past the '>' that closes the '<' at `open`; NULL if that is an operator's, or none does. */
static const char *end_of_arguments(const char *name, const char *open) {
    static const char keyword[] = "operator";
    const char *sign = open - (open > name && open[-1] == '<');
    size_t length = strlen(keyword);
    if ((size_t)(sign - name) >= length && !strncmp(sign - length, keyword, length))
        return NULL;
    for (int depth = 0; *open; open++)
        if (!(depth += (*open == '<') - (*open == '>')))
            return open + 1;
    return NULL;
}

/* "std::map<...>::find". The arguments of the C++ library's templates fill lines and tell little.
 */
static const char *without_arguments(Profile *profile, const char *name) {
    for (const char *open = name, *end; (open = strchr(open, '<')); open++) {
        if (!(end = end_of_arguments(name, open)) || end - open <= (ptrdiff_t)strlen("<...>"))
            continue;
        int kept = (int)(open - name);
        name = profile_format(profile, "%.*s<...>%s", kept, name, end);
        open = name + kept;
    }
    return name;
}

static const char *routine_at(Profile *profile, const Place *place) {
    const Frame *frame = &profile->frames.items[place->frame];
    if (place->layer == LAYER_MPI && is_own(profile, frame->module))
        return profile_text(profile, "(mpiprof)");
    if (!place_is_named(profile, place))
        return address_in(profile, frame->module, frame->offset - frame->into_function);
    const char *name = symbol_at(profile, place)->function;
    return place->layer == LAYER_RUNTIME ? without_arguments(profile, name) : name;
}

static void add_places(Profile *profile, Layers *layers, Id id) {
    Frame *frame = &profile->frames.items[id];
    frame->first_place = (Id)profile->places.count;
    for (uint32_t depth = 0; depth < frame_place_count(frame); depth++) {
        Place place = {id, frame->symbol_count ? frame->first_symbol + depth : NO_ID, NULL, 0};
        const Symbol *symbol = symbol_at(profile, &place);
        place.layer = layer_of(layers, frame, symbol);
        place.routine = routine_at(profile, &place);
        *VEC_ADD(profile->places) = place;
    }
}

static Place *stack_place(const Profile *profile, const Stack *stack) {
    return outermost_place(profile, &profile->frames.items[stack->frame]);
}

/* A program's _start has no name once stripped, but its callee gives it away. */
static void find_program_starts(Profile *profile) {
    VEC_EACH (stack, profile->stacks) {
        const Stack *caller = stack->caller == NO_ID ? NULL : &profile->stacks.items[stack->caller];
        if (caller && caller->caller == NO_ID &&
            strstr(stack_place(profile, stack)->routine, "__libc_start_main"))
            stack_place(profile, caller)->layer = LAYER_STARTUP;
    }
}

/* Samples in code with neither names nor unwind tables can be told apart only by their file. Nor
 * does the address at which a stripped runtime idles tell anything. */
static void name_shapeless_code(Profile *profile) {
    VEC_EACH (path, profile->paths) {
        if (path->stack == NO_ID || profile->leaves.items[path->leaf].kind != KIND_OUTSIDE)
            continue;
        const Frame *frame = &profile->frames.items[profile->stacks.items[path->stack].frame];
        Place *place = stack_place(profile, &profile->stacks.items[path->stack]);
        if (place_is_named(profile, place))
            continue;
        if (path->team.is_idle && frame->module == path->team.runtime)
            place->routine =
                profile_format(profile, "%s (idle)", module_name(profile, frame->module));
        else if (!frame->into_function)
            place->routine = unnamed_code_label(profile, frame->module);
    }
}

/* For each stack, the place that is its site. The innermost user's function wins. With none, as
 * under an unknown Python, the outermost function of the best layer does: the user's code called
 * it. `is_passed_over` is by place, or NULL. */
static Id *choose_for_stacks(const Profile *profile, const bool *is_passed_over) {
    const Place *places = profile->places.items;
    Id *chosen = allocate(profile->stacks.count, sizeof *chosen);
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.items[id];
        const Frame *frame = &profile->frames.items[stack->frame];
        Id best = stack->caller == NO_ID ? NO_ID : chosen[stack->caller];
        for (Id place = frame->first_place + frame_place_count(frame);
             place-- > frame->first_place;)
            if (best == NO_ID || places[place].layer > places[best].layer ||
                (places[place].layer == LAYER_USER && !(is_passed_over && is_passed_over[place])))
                best = place;
        chosen[id] = best;
    }
    return chosen;
}

static const char *placeless_label(const Path *path, bool is_sampled) {
    if (is_sampled)
        return path->team.is_idle ? "(idle threads)" : NOT_SAMPLED;
    return path->flags & PATH_OVERFLOW ? "(overflow)" : "(unknown)";
}

static Site describe_site(Profile *profile, Id place, const Path *path) {
    bool is_sampled = profile->leaves.items[path->leaf].kind == KIND_OUTSIDE;
    const char *empty = profile_text(profile, "");
    Site site = {.function = empty, .file = empty};
    if (place == NO_ID) {
        site.place = site.routine = profile_text(profile, placeless_label(path, is_sampled));
    } else {
        const Symbol *symbol = symbol_at(profile, &profile->places.items[place]);
        if (symbol)
            site = (Site){.function = symbol->function, .file = symbol->file, .line = symbol->line};
        site.routine = profile->places.items[place].routine;
        site.function = *site.function ? site.routine : site.function;
        site.place = is_sampled ? place_line(profile, place) : line_or_address(profile, place);
    }
    site.label = *site.function && site.place != site.function
                     ? profile_format(profile, "%s (%s)", site.function, site.place)
                     : site.place;
    return site;
}

static Id intern_site(Profile *profile, Index *known, Id place, const Path *path) {
    Site site = describe_site(profile, place, path);
    const char *key[] = {site.label, site.file};
    Id id = index_add(known, key, sizeof key);
    if (id == profile->sites.count)
        *VEC_ADD(profile->sites) = site;
    return id;
}

void profile_find_sites(Profile *profile) {
    profile->places.count = profile->sites.count = 0;
    Layers *layers = layers_new(profile);
    for (Id id = 0; id < profile->frames.count; id++)
        add_places(profile, layers, id);
    layers_free(layers);
    scripts_finish_places(profile);
    find_program_starts(profile);
    find_file_code(profile);
    openmp_mark_paths(profile);
    name_shapeless_code(profile);

    bool *is_wrapper = find_thin_wrappers(profile);
    Id *of_calls = choose_for_stacks(profile, is_wrapper),
       *of_samples = choose_for_stacks(profile, NULL);
    Id(*site_plus_one)[2] = allocate(profile->places.count, sizeof *site_plus_one);
    Index known = {0};
    VEC_EACH (path, profile->paths) {
        bool is_sampled = profile->leaves.items[path->leaf].kind == KIND_OUTSIDE;
        const Id *chosen = is_sampled ? of_samples : of_calls;
        Id place = path->stack == NO_ID ? NO_ID : chosen[path->stack], unknown = 0;
        if (path->team.is_idle && profile->places.items[place].layer <= LAYER_RUNTIME)
            place = NO_ID;
        Id *found = place == NO_ID ? &unknown : &site_plus_one[place][is_sampled];
        if (!*found)
            *found = intern_site(profile, &known, place, path) + 1;
        path->site = *found - 1;
    }
    index_free(&known);
    free(site_plus_one);
    free(of_samples);
    free(of_calls);
    free(is_wrapper);
}

void path_places(const Profile *profile, Id path, Places *places) {
    bool is_call = path_leaf(profile, path)->kind != KIND_OUTSIDE;
    size_t shown = places->count = 0;
    for (Id id = profile->paths.items[path].stack; id != NO_ID;) {
        const Stack *stack = &profile->stacks.items[id];
        const Frame *frame = &profile->frames.items[stack->frame];
        Id place = frame->first_place, end = place + frame_place_count(frame);
        while (is_call && place < end && profile->places.items[place].layer == LAYER_MPI)
            place++;
        for (; place < end; place++)
            *VEC_ADD(*places) = place;
        if (stack_place(profile, stack)->layer != LAYER_STARTUP)
            shown = places->count;
        id = stack->caller;
    }
    /* A sample must be somewhere, even in a thread that runs only the C library. */
    places->count = is_call || shown ? shown : places->count;
}

void path_names(Profile *profile, Id path, Names *names) {
    Places places = {0};
    path_places(profile, path, &places);
    names->count = 0;
    if (path_is_cut(profile, path))
        *VEC_ADD(*names) = profile_text(profile, "...");
    while (places.count)
        *VEC_ADD(*names) = profile->places.items[places.items[--places.count]].routine;
    free(places.items);
}

/* How many places from `first` on are the same, as in a recursion. */
static size_t repeats(const Places *places, size_t first) {
    size_t end = first + 1;
    while (end < places->count && places->items[end] == places->items[first])
        end++;
    return end - first;
}

void path_backtrace(Profile *profile, Id path, size_t most, Names *lines) {
    enum { INNER_FRAMES = 2 };
    Places places = {0};
    path_places(profile, path, &places);
    size_t own = 0, shown = 0;
    while (own < places.count && profile->places.items[places.items[own]].layer != LAYER_USER)
        own++;
    bool is_in_gap = false, skips = most < SIZE_MAX && own > INNER_FRAMES + 2 && own < places.count;
    for (size_t i = 0, count; i < places.count; i += count) {
        count = repeats(&places, i);
        bool is_left_out = shown == most || (skips && i >= INNER_FRAMES && i + 1 < own);
        const char *label = is_left_out ? "..." : place_label(profile, places.items[i]);
        if (!is_left_out && count > 1)
            label = profile_format(profile, "%s %zu times", label, count);
        if (!is_left_out || !is_in_gap)
            *VEC_ADD(*lines) = label;
        shown += !is_left_out;
        is_in_gap = is_left_out;
    }
    if (!is_in_gap && profile->paths.items[path].flags & PATH_CUT)
        *VEC_ADD(*lines) = "...";
    free(places.items);
}
