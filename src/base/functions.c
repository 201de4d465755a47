#include "base/functions.h"

#define AS_INFO(name, kind, traits, parameters) {"P" #name, kind, traits},
const FunctionInfo function_info[FUNCTION_COUNT] = {MPI_FUNCTIONS(AS_INFO)};
