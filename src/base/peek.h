/* Reads memory that may not be there, without a fault. Safe in a signal handler; keeps errno. */
#ifndef MPIPROF_PEEK_H
#define MPIPROF_PEEK_H

#include "base/base.h"

#include <string.h>

enum { SMALLEST_PAGE = 4096, WINDOW_BYTES = 1024 };

/* Copies as many of the bytes as can be read, and returns how many. It makes system calls. */
size_t peek(void *to, uintptr_t from, size_t bytes);

/* For many reads close together. All zeros is valid. */
typedef struct {
    uintptr_t start, end; /* what the caller knows to be readable */
    uintptr_t window_end; /* of the latest copy from elsewhere; 0 for none */
    char window[WINDOW_BYTES];
} Memory;

INLINE void memory_trust(Memory *memory, uintptr_t start, uintptr_t end) {
    memory->start = start;
    memory->end = end;
    memory->window_end = 0;
}

size_t memory_peek(Memory *memory, void *to, uintptr_t from, size_t bytes);

/* AddressSanitizer stands in for memcpy(), and would object to the gaps in the program's frames. */
static inline __attribute__((no_sanitize_address)) void copy_foreign(char *to, uintptr_t from,
                                                                     size_t bytes) {
    typedef uintptr_t __attribute__((may_alias, aligned(1))) Word;
    size_t at = 0;
    for (; at + sizeof(Word) <= bytes; at += sizeof(Word))
        memcpy(to + at, &(uintptr_t){*(const volatile Word *)(from + at)}, sizeof(Word));
    for (; at < bytes; at++)
        memcpy(to + at, &(char){*(const volatile char *)(from + at)}, 1);
}

static inline __attribute__((no_sanitize_address)) uintptr_t read_foreign(uintptr_t address) {
    return *(const uintptr_t *)address;
}

INLINE bool memory_read(Memory *memory, void *to, uintptr_t from, size_t bytes) {
    if (UNLIKELY(from < memory->start || from >= memory->end || memory->end - from < bytes))
        return memory_peek(memory, to, from, bytes) == bytes;
    copy_foreign(to, from, bytes);
    return true;
}

#endif
