/* What the symbolizer is asked about one module, and what it finds. */
#ifndef MPIPROF_SYMBOLIZER_REQUEST_H
#define MPIPROF_SYMBOLIZER_REQUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *function, *file; /* empty if unknown */
    uint32_t line;
} FoundSymbol;

/* How far the symbolizer goes. */
typedef enum {
    OWN_NAMES, /* of the module's symbol tables */
    ALL_NAMES, /* and of its debug file's */
    LINES      /* and what the debug information says */
} Effort;

typedef struct {
    const char *path, *build_id;
    const char *const *debug_paths; /* see symbols.h */
    uint64_t started_at; /* a file with no build ID is not trusted if it is newer than this */
    unsigned patience_s; /* before it gives up; large files add to this */
    Effort effort;
    const uint64_t *addresses; /* ascending ELF virtual addresses */
    size_t count;
    /* Called for each function at addresses[place], from the innermost, whose depth is 0. */
    void (*found)(void *context, size_t place, uint32_t depth, FoundSymbol symbol);
    void (*failed)(void *context, const char *trouble);
    void *context;
} SymbolRequest;

/* The place of the first address that is not below `address`. */
static inline size_t first_address_from(const SymbolRequest *request, uint64_t address) {
    size_t low = 0, high = request->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (request->addresses[middle] < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
