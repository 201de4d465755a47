/* The sizes of datatypes, cached by handle in each thread. */
#ifndef MPIPROF_TYPES_H
#define MPIPROF_TYPES_H

#include "pmpi/real.h"

INLINE CachedType *type_slot(Recorder *own, MPI_Datatype type) {
    return &own->types[scatter(HANDLE(type)) >> (64 - TYPE_CACHE_BITS)];
}

uint64_t type_size_from_mpi(Recorder *own, int64_t count, MPI_Datatype type);

INLINE uint64_t type_bytes(Recorder *own, int64_t count, MPI_Datatype type) {
    const CachedType *cached = type_slot(own, type);
    bool known = __atomic_load_n(&cached->handle, __ATOMIC_RELAXED) == HANDLE(type);
    return (uint64_t)count * (LIKELY(known) ? cached->size : type_size_from_mpi(own, count, type));
}

/* Call before MPI frees it, since the handle may at once name another type. */
void type_forget(MPI_Datatype type);

/* For when MPI has ended, and has freed what the program left. */
void types_forget_all(void);

#endif
