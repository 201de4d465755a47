/* The symbols that a loaded module exports. Unlike dlsym(), this is safe in a signal handler, and
 * while another thread unloads the module. */
#ifndef MPIPROF_PYTHON_EXPORTS_H
#define MPIPROF_PYTHON_EXPORTS_H

#include "record/stacks/object_file.h"

typedef struct {
    Memory memory;
    uintptr_t bias, symbols, names, buckets, chains;
    uint32_t bucket_count, first_hashed;
} Exports;

typedef struct {
    uintptr_t start, bytes;
} Export;

/* Returns false for a module with no table of GNU's kind. */
bool exports_open(Exports *exports, const LoadedModule *module);

Export export_named(Exports *exports, const char *name); /* all zeros if there is none */

typedef struct {
    char text[8];
} NameStart;

/* Of the function that holds `address`, twice; or else of the nearest on either side, or "". */
void exports_around(Exports *exports, uintptr_t address, NameStart *before, NameStart *after);

#endif
