/* Reads the ELF structures of a module as it lies in memory. */
#ifndef MPIPROF_OBJECT_FILE_H
#define MPIPROF_OBJECT_FILE_H

#include "base/peek.h"
#include "record/image.h"

#include <link.h>

typedef enum { NOT_EXAMINED, HOLDS_NO_PYTHON, HOLDS_SOME_PYTHON, HOLDS_ONLY_PYTHON } PythonContent;

typedef struct LoadedModule {
    uintptr_t bias;
    Ref record;
    bool loaded, trusted; /* the fields that change while the module is in use; see spans.h */
    bool permanent;       /* it came with the program, so it is never unloaded */
    bool is_mpi;
    uint8_t python; /* PythonContent */
    uint16_t segment_count;
    uintptr_t start, end; /* with holes between the segments */
    uintptr_t code_start, code_end;
    uintptr_t segments, name, dynamic, unwind_index; /* where these are in memory */
    uint64_t fingerprint;
    struct LoadedModule *next;
} LoadedModule;

INLINE bool object_spans(const LoadedModule *module, uintptr_t address) {
    return address >= module->start && address < module->end;
}

bool object_is_own(const LoadedModule *module); /* whether it is this recorder */

/* Each prepares `memory`. Unless the module is permanent, another thread may be unloading it. */
INLINE void object_read_tables(const LoadedModule *module, Memory *memory) {
    memory_trust(memory, module->start, module->permanent ? module->end : 0);
}

INLINE void object_read_code(const LoadedModule *module, Memory *memory) {
    memory_trust(memory, module->code_start, module->permanent ? module->code_end : 0);
}

/* Fills in what the segments tell. Returns false if they cannot be read. */
bool object_measure(LoadedModule *module, Memory *memory);

/* Leaves `hex` as it is if there is none. */
void object_build_id(const LoadedModule *module, Memory *memory, char *hex, size_t size);

/* One entry of the index of the unwind tables. Both are offsets from the start of the index. */
typedef struct {
    int32_t function, description;
} UnwindEntry;

/* Where the entry of the function that may hold `address` is; or 0. */
uintptr_t object_unwind_entry(const LoadedModule *module, Memory *memory, uintptr_t address);

/* These two read directly, so the module must stay loaded meanwhile. */
const void *object_table(uintptr_t bias, const ElfW(Dyn) * dynamic, ElfW(Sxword) tag);
const char *object_symbol_at(const LoadedModule *module,
                             uintptr_t address); /* "" if none is exported */

#endif
