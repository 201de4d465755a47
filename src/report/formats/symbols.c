#include "report/formats/symbols.h"

#include "report/formats/symbolizer/symbolizer.h"
#include "report/model/layers.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* The plug-in lies beside the back ends, and in ../lib/mpiprof from the tool. */
static char *plug_in_path(void) {
    static const char inside_this_object = 0;
    Dl_info info;
    struct link_map *map = NULL;
    dladdr1(&inside_this_object, &info, (void **)&map, RTLD_DL_LINKMAP);
    bool is_library = map && *map->l_name;
    char *own = realpath(is_library ? map->l_name : "/proc/self/exe", NULL);
    char *path = format_text("%.*s%ssymbolizer.so", own ? (int)(basename(own) - own) : 0,
                             own ? own : "", is_library ? "" : "../lib/mpiprof/");
    free(own);
    return path;
}

static Symbolize *load_plug_in(Profile *profile) {
    char *path = plug_in_path();
    void *plug_in = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    Symbolize *symbolize = plug_in ? (Symbolize *)dlsym(plug_in, "mpiprof_symbolize") : NULL;
    if (!symbolize)
        profile_note(profile, profile_format(profile,
                                             NO_NAMES_NOTE " (%s); "
                                                           "`mpiprof symbols` adds them.",
                                             dlerror()));
    return symbolize;
}

typedef struct {
    Profile *profile;
    Frame **frames; /* of one module, in ascending order */
} Batch;

static void add_symbol(void *context, size_t place, uint32_t depth, FoundSymbol found) {
    Profile *profile = ((Batch *)context)->profile;
    Frame *frame = ((Batch *)context)->frames[place];
    if (!depth)
        frame->first_symbol = (Id)profile->symbols.count;
    frame->symbol_count = depth + 1;
    *VEC_ADD(profile->symbols) = (Symbol){profile_text(profile, found.function),
                                          profile_text(profile, found.file), found.line};
}

static uint64_t job_start(const Profile *profile) {
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            return rank->started_at;
    return UINT64_MAX;
}

static void resolve_module(Symbolize *symbolize, SymbolRequest request, Layer layer) {
    const Batch *batch = request.context;
    Profile *profile = batch->profile;
    const Module *module = &profile->modules.items[batch->frames[0]->module];
    uint64_t *addresses = allocate(request.count, sizeof *addresses);
    /* A return address belongs to the next statement, or even to the next function. */
    for (size_t i = 0; i < request.count; i++)
        addresses[i] = batch->frames[i]->offset - 1;
    request.addresses = addresses;
    request.path = module->path;
    request.build_id = module->build_id;
    /* Views leave these frames out, and unpacking libc's debug file would slow every run. */
    request.names_only = layer <= LAYER_MPI;
    const char *trouble = symbolize(&request);
    if (trouble && layer == LAYER_USER && !request.debug_paths)
        profile_note(profile,
                     profile_format(profile, NO_NAMES_NOTE " in %s: %s.", module->path, trouble));
    free(addresses);
}

static int by_address(const void *left, const void *right) {
    const Frame *a = *(Frame *const *)left, *b = *(Frame *const *)right;
    if (a->module != b->module)
        return a->module < b->module ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool lacks_line(const Profile *profile, const Frame *frame) {
    return !frame->symbol_count || !profile->symbols.items[frame->first_symbol].line;
}

void profile_resolve_symbols(Profile *profile, const char *const *debug_paths) {
    Frame **frames = allocate(profile->frames.count, sizeof(Frame *));
    size_t count = 0;
    VEC_EACH (frame, profile->frames)
        if (frame->module != NO_ID && frame->offset && lacks_line(profile, frame))
            frames[count++] = frame;
    qsort(frames, count, sizeof(Frame *), by_address);

    Symbolize *symbolize = count ? load_plug_in(profile) : NULL;
    Layers *layers = layers_new(profile);
    SymbolRequest request = {
        .debug_paths = debug_paths, .started_at = job_start(profile), .found = add_symbol};
    for (size_t first = 0; symbolize && first < count; first += request.count) {
        for (request.count = 1; first + request.count < count; request.count++)
            if (frames[first + request.count]->module != frames[first]->module)
                break;
        Batch batch = {profile, frames + first};
        request.context = &batch;
        resolve_module(symbolize, request, layer_of(layers, frames[first], NULL));
    }
    layers_free(layers);
    free(frames);
}
