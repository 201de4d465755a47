#include "pmpi/real.h"

#include <dlfcn.h>
#include <string.h>

void *real_functions[FUNCTION_COUNT];

#if defined(OPEN_MPI)
struct Predefined predefined;

/* A program may hold its own copy of a library's variable, and that copy then counts. */
static bool find_object(void **object, const char *name) {
    *object = dlsym(RTLD_DEFAULT, name);
    if (!*object)
        *object = front->find(name);
    return *object;
}

#define FIND(object) &&find_object(&predefined.object, #object)
static bool find_predefined(void) { return true PREDEFINED_OBJECTS(FIND); }
#else
static bool find_predefined(void) { return true; }
#endif

bool real_open(const Front *given) {
    front = given;
    memcpy(real_functions, front->real_functions, sizeof real_functions);
    /* A library with no MPI 3 is too old, or only looks like an MPI. */
    return REAL(MPI_Ibarrier) && find_predefined();
}
