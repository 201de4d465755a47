/* Finds the definitions that the front library hides. */
#ifndef MPIPROF_LOOKUP_H
#define MPIPROF_LOOKUP_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

typedef void *Dlsym(void *handle, const char *name);
Dlsym *real_dlsym(void); /* glibc's, for our own use */
Dlsym *next_dlsym(void); /* the program's: a later preload may have one too */

/* The next definition in the global scope. */
void *lookup_next(const char *name);

/* After HIDES(f), NEXT(f) is the function that ours hides. It is looked up at the start, as that is
 * not safe in a signal handler or after vfork(); or sooner, for another library's constructor. */
#define HIDES(function)                                                                            \
    static __typeof__(function) *next_##function;                                                  \
    __attribute__((constructor)) static void find_##function(void) {                               \
        next_##function = (__typeof__(function) *)lookup_next(#function);                          \
    }                                                                                              \
    _Static_assert(true, "takes the semicolon")
#define NEXT(function) (next_##function ? next_##function : (find_##function(), next_##function))

/* A handle for a loaded library, of any scope, that defines `name`; or NULL. */
void *lookup_library(const char *name);
void lookup_release(void *library);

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

/* How many libraries have been unloaded so far. */
uint64_t lookup_unloads(void);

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
