/* Finds the files that describe a module, and makes sure that they are the ones that ran. */
#ifndef MPIPROF_SYMBOLIZER_FILES_H
#define MPIPROF_SYMBOLIZER_FILES_H

#include "report/formats/symbolizer/request.h"

#include <libelf.h>

typedef struct {
    Elf *elf; /* NULL if there is no file */
    int descriptor;
} ElfFile;

/* The module itself. If there is none, `trouble` says why. */
ElfFile open_module(const SymbolRequest *request, const char **trouble);

/* A separate debug file, or an unstripped copy. `module` may be NULL. */
ElfFile open_debug_file(const SymbolRequest *request, Elf *module);

bool has_debug_information(Elf *elf);
void close_elf(ElfFile file);

#endif
