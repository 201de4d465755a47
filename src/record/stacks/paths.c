#include "record/stacks/paths.h"

#include "record/table.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Table stacks = EMPTY_TABLE, paths = EMPTY_TABLE;
static Ref function_records[FUNCTION_COUNT], overflow_paths[FUNCTION_COUNT];

/* The reader ignores what follows a name, so a function's record also carries its id. */
typedef struct {
    ImageFunction function;
    char name[sizeof function_info->name];
    FunctionId id;
} FunctionRecord;

static Ref function_record(FunctionId id) {
    if (!function_records[id]) {
        FunctionRecord record = {
            {.kind = function_info[id].kind, function_info[id].traits}, "", id};
        memcpy(record.name, function_name(id), sizeof record.name - 1);
        function_records[id] =
            ref_of(store_add(RECORD_FUNCTION, &record, sizeof record, sizeof record, ESSENTIAL));
    }
    return function_records[id];
}

static Ref overflow_path(FunctionId id) {
    if (!overflow_paths[id]) {
        ImagePath path = {.function = function_record(id)};
        overflow_paths[id] =
            ref_of(store_add(RECORD_PATH, &path, sizeof path, sizeof path, ESSENTIAL));
    }
    return overflow_paths[id];
}

static bool is_same_stack(const void *item, const void *key) {
    const ImageStack *a = item, *b = key;
    return a->frame.offset == b->frame.offset && a->frame.module == b->frame.module &&
           a->caller == b->caller && a->cut == b->cut;
}

static bool is_same_path(const void *item, const void *key) {
    const ImagePath *a = item, *b = key;
    return a->function == b->function && a->stack == b->stack;
}

/* 0 past the memory cap. */
static Ref intern(Table *table, uint64_t hash, TableMatch *matches, const Record *wanted) {
    void *found = table_find(table, hash, matches, wanted);
    if (!found && table_reserve(table) &&
        (found = store_add(wanted->type, wanted, wanted->bytes, wanted->bytes, DETAIL)))
        table_add(table, hash, found);
    return ref_of(found);
}

static Ref intern_stack(const Backtrace *backtrace) {
    Ref caller = 0;
    for (size_t i = backtrace->path.frame_count; i--;) {
        ImageStack stack = {{RECORD_STACK, sizeof stack},
                            backtrace->frames[i],
                            caller,
                            FRAME_NATIVE,
                            !caller && backtrace->path.flags & PATH_CUT};
        uint64_t hash = scatter(stack.frame.offset + ((uint64_t)caller << 28) + stack.frame.module);
        if (!(caller = intern(&stacks, hash, is_same_stack, &stack.record)))
            break;
    }
    return caller;
}

Ref paths_intern(FunctionId function, Backtrace *backtrace) {
    pthread_mutex_lock(&lock);
    ImagePath path = {{RECORD_PATH, sizeof path}, function_record(function), 0};
    path.stack = intern_stack(backtrace);
    uint64_t hash = scatter((uint64_t)path.function << 32 | path.stack);
    Ref ref = path.stack ? intern(&paths, hash, is_same_path, &path.record) : 0;
    ref = ref ? ref : overflow_path(function);
    pthread_mutex_unlock(&lock);
    return ref;
}

bool paths_has_backtrace(Ref path, const Backtrace *backtrace) {
    Ref next = ((const ImagePath *)record_at(path))->stack;
    const ImageStack *stack = NULL;
    size_t depth = 0;
    for (; next && depth < backtrace->path.frame_count; next = stack->caller, depth++) {
        stack = record_at(next);
        if (stack->frame.offset != backtrace->frames[depth].offset ||
            stack->frame.module != backtrace->frames[depth].module)
            return false;
    }
    return !stack || (!next && depth == backtrace->path.frame_count &&
                      stack->cut == (backtrace->path.flags == PATH_CUT));
}

Ref paths_overflow(FunctionId function) {
    pthread_mutex_lock(&lock);
    Ref ref = overflow_path(function);
    pthread_mutex_unlock(&lock);
    return ref;
}

FunctionId paths_function(Ref path) {
    return ((const FunctionRecord *)record_at(((const ImagePath *)record_at(path))->function))->id;
}

static bool is_mpi_library(const char *path) {
    static const char *const prefixes[] = {
        "libmpi.", "libmpi_mpifh", "libmpi_usempi", "libmpifort", "libmpich", "libmpi_abi", "mca_"};
    const char *name = basename(path);
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

/* A binding that passes the program's call on has the function's name in its own. MPICH's helpers
 * for mpi_f08 have no names: they pass on calls with buffers, and make types for array sections. */
bool paths_is_internal(FunctionId function, uintptr_t caller) {
    Dl_info info;
    if (function_info[function].kind != KIND_LOCAL || !dladdr((void *)(caller - 1), &info) ||
        !is_mpi_library(info.dli_fname) || strstr(basename(info.dli_fname), "cxx"))
        return false;
    if (!info.dli_sname)
        return !strstr(basename(info.dli_fname), "fort") ||
               strstr(function_name(function), "Type_");
    char stem[sizeof function_info->name];
    char *end = stpcpy(stem, strchr(function_name(function), '_') + 1);
    if (!strcmp(end - 2, "_c"))
        end[-2] = '\0';
    return !strcasestr(info.dli_sname, stem);
}
