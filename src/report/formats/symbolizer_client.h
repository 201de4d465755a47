/* Runs the symbolizer. It is a process of its own, so that damaged debug information, on which
 * libdw can crash or hang, costs only names. */
#ifndef MPIPROF_SYMBOLIZER_CLIENT_H
#define MPIPROF_SYMBOLIZER_CLIENT_H

#include "report/formats/symbolizer/request.h"

typedef enum { ALL_ANSWERED, NEVER_STARTED, CRASHED, TIMED_OUT } SymbolizerEnd;

typedef struct {
    SymbolizerEnd end;
    size_t answered;  /* the requests before the one at which it ended */
    char reason[256]; /* why it never started */
} SymbolizerRun;

/* Calls the `found` and `failed` of each request that is answered, in order. */
SymbolizerRun symbolizer_ask(const SymbolRequest *requests, size_t count,
                             const char *const *debug_paths);

#endif
