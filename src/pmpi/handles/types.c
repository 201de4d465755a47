#include "pmpi/handles/types.h"

#include "base/clock.h"

#include <pthread.h>

/* A call's types are looked up once it has succeeded, so that a faulty one raises only the
 * program's own error. Another thread may have freed them by then: these are the latest such. */
static struct {
    Handle handle;
    uint64_t size;
    Ticks when;
} freed[256];
static size_t freed_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool ask_mpi(MPI_Datatype type, uint64_t *size) {
    MPI_Count answer;
    /* Asking about a null type would raise an error that the program's own call may not. */
    if (!HANDLE(type) || type == MPI_DATATYPE_NULL ||
        REAL(MPI_Type_size_x)(type, &answer) != MPI_SUCCESS || answer < 0)
        return false;
    *size = (uint64_t)answer;
    return true;
}

/* Goes back to the first type that was freed under this handle since `since`. */
static bool find_freed(Handle handle, Ticks since, uint64_t *size) {
    bool found = false;
    for (size_t back = 1; back <= freed_count && back <= LENGTH(freed); back++) {
        size_t i = (freed_count - back) % LENGTH(freed);
        if (freed[i].when < since)
            break;
        if (freed[i].handle == handle) {
            *size = freed[i].size;
            found = true;
        }
    }
    return found;
}

uint64_t type_size_from_mpi(Recorder *own, int64_t count, MPI_Datatype type) {
    if (count <= 0)
        return 0;
    KEEP_ERRNO;
    uint64_t size = 0;
    pthread_mutex_lock(&lock);
    if (!find_freed(HANDLE(type), own->thread.entered, &size) && ask_mpi(type, &size)) {
        CachedType *cached = type_slot(own, type);
        cached->size = size;
        __atomic_store_n(&cached->handle, HANDLE(type), __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&lock);
    return size;
}

static bool others_are_in_calls(void) {
    for (const Recorder *each = recorders_first(); each; each = each->next)
        if (each != recorder && __atomic_load_n(&each->open_call, __ATOMIC_RELAXED))
            return true;
    return false;
}

static void drop_from_caches(MPI_Datatype type) {
    for (Recorder *each = recorders_first(); each; each = each->next) {
        CachedType *cached = type_slot(each, type);
        if (__atomic_load_n(&cached->handle, __ATOMIC_RELAXED) == HANDLE(type))
            __atomic_store_n(&cached->handle, NO_HANDLE, __ATOMIC_RELAXED);
    }
}

void type_forget(MPI_Datatype type) {
    KEEP_ERRNO;
    uint64_t size;
    if (others_are_in_calls() && ask_mpi(type, &size)) {
        pthread_mutex_lock(&lock);
        size_t i = freed_count++ % LENGTH(freed);
        freed[i].handle = HANDLE(type);
        freed[i].size = size;
        freed[i].when = clock_now();
        pthread_mutex_unlock(&lock);
    }
    drop_from_caches(type);
}

void types_forget_all(void) {
    for (Recorder *each = recorders_first(); each; each = each->next)
        for (size_t i = 0; i < LENGTH(each->types); i++)
            __atomic_store_n(&each->types[i].handle, NO_HANDLE, __ATOMIC_RELAXED);
}
