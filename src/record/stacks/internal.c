#include "record/stacks/internal.h"

#include "record/store.h"

/* Searching a library's symbols takes microseconds, so the span keeps the answer. */
const char *frame_symbol(const WalkedFrame *frame) {
    const char **kept = (const char **)&frame->span->symbol;
    const char *symbol = __atomic_load_n(kept, __ATOMIC_RELAXED);
    if (!symbol) {
        symbol = object_symbol_at(frame->span->module, frame->address - 1);
        __atomic_store_n(kept, symbol, __ATOMIC_RELAXED);
    }
    return symbol;
}

/* If one of MPI's functions ends by jumping to another, the frame left is that of our wrapper. */
static const WalkedFrame *caller_of(const Walk *walk) {
    uintptr_t own_code = (uintptr_t)caller_of;
    bool is_ours = walk->count > 1 && own_code >= walk->frames->span->module->code_start &&
                   own_code < walk->frames->span->module->code_end;
    return walk->frames + is_ours;
}

/* A binding that passes the program's call on has the function's name in its own. MPICH's helpers
 * for mpi_f08 have no names: they pass on calls with buffers, and make types for array sections. */
bool call_is_internal(FunctionId function, const Walk *walk) {
    const WalkedFrame *caller = caller_of(walk);
    if (function_info[function].kind != KIND_LOCAL || !walk->count || !caller->span->module->is_mpi)
        return false;
    const ImageModule *module = record_at(caller->span->module->record);
    const char *library = basename(module->path), *symbol = frame_symbol(caller);
    if (strstr(library, "cxx"))
        return false;
    if (!*symbol)
        return !strstr(library, "fort") || strstr(function_name(function), "Type_");
    char stem[sizeof function_info->name];
    char *end = stpcpy(stem, strchr(function_name(function), '_') + 1);
    if (!strcmp(end - 2, "_c"))
        end[-2] = '\0';
    return !strcasestr(symbol, stem);
}
