/* The entry points in entries.S, and where they lead. */
#ifndef MPIPROF_ENTRIES_H
#define MPIPROF_ENTRIES_H

#include "base/base.h"
#include "preload/backend.h"

/* Function f has entry 2f under its own name, and 2f + 1 under its PMPI name. */
enum {
    ENTRY_HOOKS = 2 * FUNCTION_COUNT,
    ENTRY_MARK = ENTRY_HOOKS + HOOK_COUNT,
    ENTRY_DLSYM,
    ENTRY_OPEN_MPI_ABORT, /* MPI's own ways out of an error, which we only watch */
    ENTRY_MPICH_ERROR,
    ENTRY_BYTES = 16
};

extern HIDDEN void *entry_slots[];
extern HIDDEN const char entries_start[], entry_unbound[];

static inline void *set_slot(size_t entry, void *target) {
    __atomic_store_n(&entry_slots[entry], target, __ATOMIC_RELEASE);
    return target;
}

static inline const char *entry_name(size_t entry) {
    return function_info[entry / 2].name + !(entry % 2);
}

/* Whether `address` is an entry that stands in for a function which the process may lack. */
static inline bool is_entry(const void *address) {
    return (uintptr_t)address - (uintptr_t)entries_start < (uintptr_t)ENTRY_MARK * ENTRY_BYTES;
}

/* Where a call through a slot that is not bound should go. */
void *entry_resolve(size_t entry, void *const *arguments, void *caller);

/* NULL until a program has called an MPI that has one. */
const Backend *loaded_backend(void);

/* Whether we have found an MPI, and loaded its back end or said why not. */
bool mpi_was_found(void);

/* As loaded_backend(), but loads it first if the process has an MPI. */
const Backend *load_backend(void);

#endif
