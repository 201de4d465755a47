/* Finds the definitions that the front library hides. */
#ifndef MPIPROF_LOOKUP_H
#define MPIPROF_LOOKUP_H

#include <stdbool.h>

typedef void *Dlsym(void *handle, const char *name);
Dlsym *real_dlsym(void);

/* The next definition in the global scope. */
void *lookup_next(const char *name);

/* A handle for a loaded library, of any scope, that defines `name`; or NULL. */
void *lookup_library(const char *name);

/* The next definition, or else one in any loaded library. */
void *lookup_anywhere(const char *name);

bool same_object(const void *address, const void *other);

#endif
