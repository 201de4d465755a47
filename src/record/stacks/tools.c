#include "record/stacks/tools.h"

#include "record/front.h"
#include "record/stacks/internal.h"
#include "record/stacks/modules.h"
#include "record/store.h"

#include <stdlib.h>
#include <strings.h>

/* A module that defines MPI functions. The program, or one of its libraries, may define a few. */
typedef struct {
    const LoadedModule *module;
    bool is_preloaded;
    size_t wrapper_count;
    bool wraps[FUNCTION_COUNT];
} Tool;

static Tool tools[4];
static size_t tool_count;

static Tool *tool_of(const LoadedModule *module) {
    for (Tool *tool = tools; tool < tools + tool_count; tool++)
        if (tool->module == module)
            return tool;
    return NULL;
}

static const char *file_name(const LoadedModule *module) {
    return module->record ? basename(((const ImageModule *)record_at(module->record))->path) : "";
}

static void note_wrapper(FunctionId function, const void *wrapper) {
    const LoadedModule *module = wrapper ? modules_find((uintptr_t)wrapper) : NULL;
    if (!module || !module->record || module->is_mpi)
        return;
    Tool *tool = tool_of(module);
    if (!tool && tool_count < LENGTH(tools)) {
        const char *preloads = getenv("LD_PRELOAD");
        tool = &tools[tool_count++];
        tool->module = module;
        tool->is_preloaded = preloads && strstr(preloads, file_name(module));
    }
    if (tool) {
        tool->wraps[function] = true;
        tool->wrapper_count++;
    }
}

void tools_open(void) {
    for (FunctionId function = 0; function < FUNCTION_COUNT; function++) {
        note_wrapper(function, front->other_wrappers[function].before_us);
        note_wrapper(function, front->other_wrappers[function].after_us);
    }
}

bool tools_are_loaded(void) { return tool_count; }

static bool is_nothing_but_tool(const Tool *tool) {
    enum { MANY_WRAPPERS = 20 };
    bool is_program = !*(const char *)tool->module->name;
    return !is_program && (tool->is_preloaded || tool->wrapper_count >= MANY_WRAPPERS);
}

/* By its name in C or in Fortran; FUNCTION_COUNT for any other function. */
static FunctionId wrapped_by(const WalkedFrame *frame) {
    const char *symbol = frame_symbol(frame);
    if (strncasecmp(symbol, "MPI_", strlen("MPI_")) != 0)
        return FUNCTION_COUNT;
    const char *binding = strcasestr(symbol, "_f08");
    size_t length = binding ? (size_t)(binding - symbol) : strlen(symbol);
    while (symbol[length - 1] == '_')
        length--;
    FunctionId id = 0;
    while (id < FUNCTION_COUNT &&
           (strncasecmp(function_name(id), symbol, length) != 0 || function_name(id)[length]))
        id++;
    return id;
}

static bool completes_requests(FunctionId function) {
    const FunctionInfo *info = &function_info[function];
    return (info->kind == KIND_WAIT || info->kind == KIND_POLL) && !(info->traits & TRAIT_PROBES);
}

static bool moves_messages(FunctionId function) {
    const FunctionInfo *info = &function_info[function];
    return completes_requests(function) ||
           ((info->kind == KIND_SEND || info->kind == KIND_RECEIVE || info->kind == KIND_POST) &&
            !(info->traits & TRAIT_PROBES));
}

/* A tool may do the program's work with other functions, such as MPI_Isend and MPI_Wait for
 * MPI_Send. Leaving those out would lose the program's own traffic. */
static bool carries_out(FunctionId function, FunctionId wanted) {
    const FunctionInfo *own = &function_info[function], *asked = &function_info[wanted];
    if (function == wanted)
        return true;
    switch (asked->kind) {
    case KIND_LOCAL:
    case KIND_INIT:
    case KIND_FINALIZE:
    case KIND_MANAGE:
        return false;
    case KIND_BARRIER:
    case KIND_COLLECTIVE:
    case KIND_REDUCTION:
        return completes_requests(function) ||
               (own->kind == asked->kind && own->traits & TRAIT_NONBLOCKING);
    case KIND_RMA:
    case KIND_RMA_SYNC:
    case KIND_IO:
        return own->kind == asked->kind;
    default:
        return moves_messages(function);
    }
}

/* Exit handlers, constructors and threads are called by the C library. */
static bool is_called_by_system(const Walk *walk, size_t frame) {
    static const char *const prefixes[] = {"libc.so", "libc-", "libpthread", "ld-"};
    if (frame == walk->count)
        return !walk->cut;
    const char *name = file_name(walk->frames[frame].span->module);
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            return true;
    return walk->frames[frame].span->module->is_mpi;
}

/* The outermost wrapper from `frame` on. Beyond MPI or a signal, the path is not a tool's doing:
 * MPI_Finalize, for one, runs the program's callbacks. */
static FunctionId enclosing_wrapper(const Walk *walk, size_t frame) {
    FunctionId outermost = FUNCTION_COUNT;
    for (; frame < walk->count; frame++) {
        const Span *span = walk->frames[frame].span;
        if (span->module->is_mpi || object_is_own(span->module) || span->kind == SPAN_SIGNAL)
            break;
        FunctionId wrapped =
            tool_of(span->module) ? wrapped_by(&walk->frames[frame]) : FUNCTION_COUNT;
        outermost = wrapped < FUNCTION_COUNT ? wrapped : outermost;
    }
    return outermost;
}

static bool is_for_own_ends(FunctionId function, const Walk *walk) {
    size_t frame = 0;
    while (frame < walk->count && walk->frames[frame].span->module->is_mpi)
        frame++;
    FunctionId wanted = enclosing_wrapper(walk, frame);
    if (wanted < FUNCTION_COUNT)
        return !carries_out(function, wanted);
    /* A wrapper that ends by jumping to a helper has left no frame. */
    const Tool *tool = frame < walk->count ? tool_of(walk->frames[frame].span->module) : NULL;
    if (!tool || !is_nothing_but_tool(tool))
        return false;
    while (frame < walk->count && walk->frames[frame].span->module == tool->module)
        frame++;
    return is_called_by_system(walk, frame) || !tool->wraps[function];
}

bool call_is_tools_own(FunctionId function, const Walk *walk) {
    FunctionKind kind = function_info[function].kind;
    if (!tool_count || kind == KIND_INIT || kind == KIND_FINALIZE ||
        function == FUNCTION_MPI_Abort || !is_for_own_ends(function, walk))
        return false;
    NOTE_ONCE("Another PMPI tool is loaded. The calls that it makes for itself are left out, so "
              "their time counts as time outside MPI.");
    return true;
}
