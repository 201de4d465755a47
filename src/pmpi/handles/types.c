#include "pmpi/handles/types.h"

uint64_t type_size_from_mpi(Recorder *own, int64_t count, MPI_Datatype type) {
    KEEP_ERRNO;
    MPI_Count size;
    /* Asking about a null type would raise an error that the program's own call may not. */
    if (count <= 0 || !HANDLE(type) || type == MPI_DATATYPE_NULL ||
        REAL(MPI_Type_size_x)(type, &size) != MPI_SUCCESS || size < 0)
        return 0;
    CachedType *cached = type_slot(own, type);
    cached->size = (uint64_t)size;
    __atomic_store_n(&cached->handle, HANDLE(type), __ATOMIC_RELAXED);
    return cached->size;
}

void type_forget(MPI_Datatype type) {
    for (Recorder *each = recorders_first(); each; each = each->next) {
        CachedType *cached = type_slot(each, type);
        if (__atomic_load_n(&cached->handle, __ATOMIC_RELAXED) == HANDLE(type))
            __atomic_store_n(&cached->handle, NO_HANDLE, __ATOMIC_RELAXED);
    }
}
