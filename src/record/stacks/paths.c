#include "record/stacks/paths.h"

#include "base/containers.h"
#include "record/table.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Table paths = EMPTY_TABLE;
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
        ImagePath path = {.function = function_record(id), .flags = PATH_OVERFLOW};
        overflow_paths[id] =
            ref_of(store_add(RECORD_PATH, &path, sizeof path, sizeof path, ESSENTIAL));
    }
    return overflow_paths[id];
}

static size_t path_bytes(const ImagePath *path) {
    return sizeof *path + path->frame_count * sizeof(ImageFrame);
}

static bool is_same_path(const void *item, const void *key) {
    const ImagePath *known = item, *wanted = key;
    return known->frame_count == wanted->frame_count &&
           !memcmp(&known->function, &wanted->function, path_bytes(known) - sizeof(Record));
}

Ref paths_intern(FunctionId function, Backtrace *backtrace) {
    ImagePath *wanted = &backtrace->path;
    size_t bytes = path_bytes(wanted);
    pthread_mutex_lock(&lock);
    wanted->function = function_record(function);
    uint64_t hash = hash_bytes(&wanted->function, bytes - sizeof(Record));
    ImagePath *path = table_find(&paths, hash, is_same_path, wanted);
    if (!path && table_reserve(&paths)) {
        path = store_add(RECORD_PATH, wanted, bytes, bytes, DETAIL);
        if (path)
            table_add(&paths, hash, path);
    }
    Ref ref = path ? ref_of(path) : overflow_path(function);
    pthread_mutex_unlock(&lock);
    return ref;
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
