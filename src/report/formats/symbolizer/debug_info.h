/* Reads DWARF. Only the units that hold an address are walked, and each of them once. */
#ifndef MPIPROF_DEBUG_INFO_H
#define MPIPROF_DEBUG_INFO_H

#include "base/containers.h"
#include "report/formats/symbolizer/request.h"

#include <elfutils/libdw.h>

/* What the debug information says of one address. */
typedef struct {
    bool has_unit;
    Dwarf_Die unit;
    VEC(Dwarf_Die) functions; /* the real function, then those inlined into it */
} Scopes;

/* Fills one zeroed Scopes for each of the request's addresses. */
void find_scopes(Dwarf *dwarf, const SymbolRequest *request, Scopes *scopes);

/* With its module, namespace or class; NULL if it has none. The caller frees it. */
char *function_name(Dwarf_Die *function);

typedef struct {
    char *file; /* absolute where possible, or empty; the caller frees it */
    uint32_t line;
} SourceLine;

SourceLine line_of_address(Dwarf_Die *unit, uint64_t address);
SourceLine line_of_call(Dwarf_Die *inlined_function);

#endif
