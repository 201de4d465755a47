/* Finds the definitions that the front library hides. */
#ifndef MPIPROF_LOOKUP_H
#define MPIPROF_LOOKUP_H

#include <stdbool.h>
#include <stdint.h>

typedef void *Dlsym(void *handle, const char *name);
Dlsym *real_dlsym(void);

/* The next definition in the global scope. */
void *lookup_next(const char *name);

/* A handle for a loaded library, of any scope, that defines `name`; or NULL. */
void *lookup_library(const char *name);

/* The next definition, or else one in any loaded library. */
void *lookup_anywhere(const char *name);

/* The definition in the library that holds `address`, or in one that it needs. */
void *lookup_from(const void *address, const char *name);

/* Calls nothing: a sanitizer uses dlsym() to set up the very string functions that it replaces. */
static inline bool starts_with(const char *text, const char *start) {
    while (*start && *text == *start)
        text++, start++;
    return !*start;
}

bool same_object(const void *address, const void *other);

typedef struct {
    uintptr_t start, bytes;
} Extent;

static inline bool extent_holds(Extent extent, const void *address) {
    return (uintptr_t)address - extent.start < extent.bytes;
}

/* The segment of a loaded object that holds `address`; empty if there is none. */
Extent segment_around(const void *address);

#endif
