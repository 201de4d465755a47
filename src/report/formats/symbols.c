#include "report/formats/symbols.h"

#include "report/formats/symbolizer_client.h"
#include "report/model/layers.h"

#include <stdlib.h>

/* For each module. A job's nodes are waiting; `mpiprof symbols` is how a user tries for longer. */
enum { USUAL_PATIENCE_S = 10, LONG_PATIENCE_S = 120 };

typedef struct {
    Profile *profile;
    Frame **frames; /* of one module, in ascending order */
    bool is_missed; /* whether to note it if they get no names */
} Batch;

static const Module *module_of(const Batch *batch) {
    return &batch->profile->modules.items[batch->frames[0]->module];
}

static void add_symbol(void *context, size_t place, uint32_t depth, FoundSymbol found) {
    Profile *profile = ((Batch *)context)->profile;
    Frame *frame = ((Batch *)context)->frames[place];
    if (!depth)
        frame->first_symbol = (Id)profile->symbols.count;
    frame->symbol_count = depth + 1;
    *VEC_ADD(profile->symbols) = (Symbol){profile_text(profile, found.function),
                                          profile_text(profile, found.file), found.line};
}

static void note_module(const Batch *batch, const char *trouble) {
    profile_note(batch->profile, profile_format(batch->profile, NO_NAMES_NOTE " in %s: %s.",
                                                module_of(batch)->path, trouble));
}

static void note_if_missed(void *context, const char *trouble) {
    if (((Batch *)context)->is_missed)
        note_module(context, trouble);
}

static uint64_t job_start(const Profile *profile) {
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            return rank->started_at;
    return UINT64_MAX;
}

static void note_no_names(Profile *profile, const char *reason) {
    profile_note(
        profile,
        profile_format(profile, NO_NAMES_NOTE " (%s); `mpiprof symbols` adds them.", reason));
}

/* A module on which the symbolizer ends is tried again without its debug information. After a
 * time-out so are all the rest, and a second one is the last, which bounds the whole wait. */
static void ask_until_answered(Profile *profile, SymbolRequest *requests, size_t count,
                               const char *const *debug_paths) {
    bool has_timed_out = false;
    for (SymbolRequest *next = requests, *end = requests + count; next < end;) {
        SymbolizerRun run = symbolizer_ask(next, (size_t)(end - next), debug_paths);
        next += run.answered;
        if (run.end == ALL_ANSWERED)
            return;
        if (run.end == NEVER_STARTED || (run.end == TIMED_OUT && has_timed_out)) {
            note_no_names(profile, run.end == TIMED_OUT ? "it took too long" : run.reason);
            return;
        }
        has_timed_out |= run.end == TIMED_OUT;
        if (run.end == TIMED_OUT)
            note_no_names(profile, "reading debug information took too long, so lines are missing");
        else
            note_module(next->context,
                        next->effort == OWN_NAMES
                            ? "the file could not be understood"
                            : "libdw failed on its debug information, so lines are missing");
        for (SymbolRequest *later = next + 1; has_timed_out && later < end; later++)
            later->effort = OWN_NAMES;
        if (next->effort == OWN_NAMES)
            next++;
        else
            next->effort = OWN_NAMES;
    }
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

/* Views leave MPI's and libc's frames out. A runtime's lines tell its user nothing, and unpacking
 * the debug information of libm alone would add 10 ms to the job. */
static Effort effort_for(Layer layer, bool is_on_demand) {
    if (layer <= LAYER_MPI)
        return OWN_NAMES;
    return layer == LAYER_RUNTIME && !is_on_demand ? ALL_NAMES : LINES;
}

static SymbolRequest request_for(Batch *batch, Layer layer, bool is_on_demand) {
    batch->is_missed = layer == LAYER_USER && !is_on_demand;
    return (SymbolRequest){.path = module_of(batch)->path,
                           .build_id = module_of(batch)->build_id,
                           .started_at = job_start(batch->profile),
                           .patience_s = is_on_demand ? LONG_PATIENCE_S : USUAL_PATIENCE_S,
                           .effort = effort_for(layer, is_on_demand),
                           .found = add_symbol,
                           .failed = note_if_missed,
                           .context = batch};
}

static void resolve(Profile *profile, Frame **frames, size_t count,
                    const char *const *debug_paths) {
    uint64_t *addresses = allocate(count, sizeof *addresses);
    Batch *batches = allocate(profile->modules.count, sizeof *batches);
    SymbolRequest *requests = allocate(profile->modules.count, sizeof *requests);
    Layers *layers = layers_new(profile);
    size_t modules = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || frames[i]->module != frames[i - 1]->module) {
            batches[modules] = (Batch){.profile = profile, .frames = frames + i};
            requests[modules] =
                request_for(&batches[modules], layer_of(layers, frames[i], NULL), debug_paths);
            requests[modules++].addresses = addresses + i;
        }
        /* A return address belongs to the next statement, or even to the next function. */
        addresses[i] = frames[i]->offset - 1;
        requests[modules - 1].count++;
    }
    ask_until_answered(profile, requests, modules, debug_paths);
    layers_free(layers);
    free(requests);
    free(batches);
    free(addresses);
}

void profile_resolve_symbols(Profile *profile, const char *const *debug_paths) {
    Frame **frames = allocate(profile->frames.count, sizeof(Frame *));
    size_t count = 0;
    VEC_EACH (frame, profile->frames)
        if (frame->kind == FRAME_NATIVE && frame->module != NO_ID && frame->offset &&
            lacks_line(profile, frame))
            frames[count++] = frame;
    qsort(frames, count, sizeof(Frame *), by_address);
    resolve(profile, frames, count, debug_paths);
    free(frames);
}
