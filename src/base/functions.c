#include "base/functions.h"

#include <string.h>

#define AS_INFO(name, kind, traits, parameters) {"P" #name, kind, traits},
const FunctionInfo function_info[FUNCTION_COUNT] = {MPI_FUNCTIONS(AS_INFO)};

const FunctionInfo *function_named(const char *name) {
    for (FunctionId id = 0; id < FUNCTION_COUNT; id++)
        if (!strcmp(function_name(id), name))
            return &function_info[id];
    return NULL;
}
