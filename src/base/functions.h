/* The wrapped functions, apart from any MPI's header. */
#ifndef MPIPROF_FUNCTIONS_H
#define MPIPROF_FUNCTIONS_H

#include "base/vocabulary.h"

#include <function_list.h>

typedef enum {
#define AS_ID(name, ...) FUNCTION_##name,
    MPI_FUNCTIONS(AS_ID) FUNCTION_COUNT
} FunctionId;

typedef struct {
    char name[40]; /* with a P in front, as the MPI library's own entry point has */
    uint8_t kind, traits;
} FunctionInfo;

extern const FunctionInfo function_info[FUNCTION_COUNT];

/* NULL for a name that wrappers.def lacks. */
const FunctionInfo *function_named(const char *name);

static inline const char *function_name(FunctionId id) { return function_info[id].name + 1; }

#endif
