/* The files that are mapped into this process. Safe in a signal handler that has 9 KB of stack. */
#ifndef MPIPROF_MAPPINGS_H
#define MPIPROF_MAPPINGS_H

#include "base/base.h"

typedef struct {
    uintptr_t start, end;
    bool is_code;
    const char *path; /* shorter than PATH_MAX */
} Mapping;

/* Visits them in the order of their addresses, for as long as `visit` returns true. */
void mappings_visit(bool (*visit)(void *context, const Mapping *mapping), void *context);

#endif
