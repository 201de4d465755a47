#include "report/model/sites.h"

#include "report/model/layers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The best site that a stack offers. */
typedef struct {
    const Frame *frame; /* NULL for none */
    const Symbol *symbol;
    Layer layer;
} Choice;

static const char *frame_address(Profile *profile, const Frame *frame) {
    if (frame->module == NO_ID)
        return profile_format(profile, "0x%" PRIx64, frame->offset);
    const char *module = basename(profile->modules.items[frame->module].path);
    return profile_format(profile, "%s+0x%" PRIx64, module, frame->offset);
}

/* A frame with no symbol still stands for one function. */
static uint32_t function_count(const Frame *frame) {
    return frame->symbol_count ? frame->symbol_count : 1;
}

static const Symbol *frame_symbol(const Profile *profile, const Frame *frame, uint32_t depth) {
    return frame->symbol_count ? &profile->symbols.items[frame->first_symbol + depth] : NULL;
}

/* Fills the frame's derived fields, and gives its best function as a site. */
static Choice judge_frame(Profile *profile, Layers *layers, Frame *frame) {
    Choice best = {0};
    frame->address = frame_address(profile, frame);
    frame->mpi_functions = 0;
    for (uint32_t depth = 0; depth < function_count(frame); depth++) {
        const Symbol *symbol = frame_symbol(profile, frame, depth);
        Layer layer = layer_of(layers, frame, symbol);
        if (layer == LAYER_MPI && frame->mpi_functions == depth)
            frame->mpi_functions++;
        frame->is_startup = layer == LAYER_STARTUP;
        if (!best.frame || (best.layer != LAYER_USER && layer >= best.layer))
            best = (Choice){frame, symbol, layer};
    }
    return best;
}

/* Whether the stack is a program's _start, which has no name once stripped, and its callee. */
static bool enters_libc_start(const Profile *profile, const Stack *stack) {
    if (stack->caller == NO_ID || profile->stacks.items[stack->caller].caller != NO_ID)
        return false;
    const Frame *frame = &profile->frames.items[stack->frame];
    const Symbol *symbol = frame_symbol(profile, frame, function_count(frame) - 1);
    return symbol && strstr(symbol->function, "__libc_start_main");
}

/* The innermost user's function wins. With none, as under Python, the outermost function of the
 * best layer does: it is the one that the user's code called. */
static Choice *choose_for_stacks(Profile *profile) {
    Layers *layers = layers_new(profile);
    Choice *of_frame = allocate(profile->frames.count, sizeof *of_frame);
    for (Id id = 0; id < profile->frames.count; id++)
        of_frame[id] = judge_frame(profile, layers, &profile->frames.items[id]);
    layers_free(layers);

    Choice *of_stack = allocate(profile->stacks.count, sizeof *of_stack);
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.items[id];
        Choice own = of_frame[stack->frame];
        bool is_outermost = stack->caller == NO_ID;
        if (enters_libc_start(profile, stack)) {
            profile->frames.items[profile->stacks.items[stack->caller].frame].is_startup = true;
            is_outermost = true;
        }
        bool wins =
            is_outermost || own.layer == LAYER_USER || own.layer > of_stack[stack->caller].layer;
        of_stack[id] = wins ? own : of_stack[stack->caller];
    }
    free(of_frame);
    return of_stack;
}

static Site describe_site(Profile *profile, const Path *path, const Choice *of_stack) {
    const char *empty = profile_text(profile, "");
    Site site = {.function = empty, .file = empty};
    if (path->stack == NO_ID) {
        site.place =
            profile_text(profile, path->flags & PATH_OVERFLOW ? "(overflow)" : "(unknown)");
    } else {
        const Choice *choice = &of_stack[path->stack];
        const Symbol *symbol = choice->symbol;
        if (symbol)
            site = (Site){.function = symbol->function, .file = symbol->file, .line = symbol->line};
        site.place = *site.file && site.line
                         ? profile_format(profile, "%s:%u", basename(site.file), site.line)
                         : choice->frame->address;
    }
    site.label =
        *site.function ? profile_format(profile, "%s (%s)", site.function, site.place) : site.place;
    return site;
}

void profile_find_sites(Profile *profile) {
    Choice *of_stack = choose_for_stacks(profile);
    Index known = {0};
    profile->sites.count = 0;
    VEC_EACH (path, profile->paths) {
        Site site = describe_site(profile, path, of_stack);
        const char *key[] = {site.label, site.file};
        path->site = index_add(&known, key, sizeof key);
        if (path->site == profile->sites.count)
            *VEC_ADD(profile->sites) = site;
    }
    index_free(&known);
    free(of_stack);
}

void path_names(Profile *profile, Id path, Names *names) {
    size_t shown = names->count = 0;
    for (Id id = profile->paths.items[path].stack; id != NO_ID;) {
        const Stack *stack = &profile->stacks.items[id];
        const Frame *frame = &profile->frames.items[stack->frame];
        for (uint32_t depth = frame->mpi_functions; depth < function_count(frame); depth++) {
            const Symbol *symbol = frame_symbol(profile, frame, depth);
            *VEC_ADD(*names) = symbol && *symbol->function ? symbol->function : frame->address;
        }
        if (!frame->is_startup)
            shown = names->count;
        id = stack->caller;
    }
    names->count = shown;
    for (size_t inner = 0; inner < shown / 2; inner++) {
        const char *outer = names->items[shown - 1 - inner];
        names->items[shown - 1 - inner] = names->items[inner];
        names->items[inner] = outer;
    }
}
