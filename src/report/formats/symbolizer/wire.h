/* What passes between symbolizer_ask() and the symbolizer, through one anonymous file. The number
 * of requests comes first, and then the requests. The symbolizer adds WIRE_GREETING, and then each
 * answer once it is whole. Whatever lies before the greeting was said by the dynamic loader.
 *
 *   request   path, build ID, started_at, patience_s, effort, count, that many addresses
 *   answer    for each symbol: place, depth, line, function, file; WIRE_END; the trouble, or "" */
#ifndef MPIPROF_SYMBOLIZER_WIRE_H
#define MPIPROF_SYMBOLIZER_WIRE_H

#include "base/containers.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WIRE_GREETING "\1symbolizer " MPIPROF_VERSION
#define WIRE_END UINT64_MAX

typedef VEC(char) Message;

static inline void put_bytes(Message *message, const void *data, size_t bytes) {
    VEC_GROW(*message, message->count + bytes);
    memcpy(message->items + message->count - bytes, data, bytes);
}

static inline void put_word(Message *message, uint64_t word) {
    put_bytes(message, &word, sizeof word);
}

static inline void put_string(Message *message, const char *text) {
    put_bytes(message, text, strlen(text) + 1);
}

/* Reading past the end gives WIRE_END and empty strings, and sets `is_short`. */
typedef struct {
    char *start, *next, *end;
    bool is_short;
} Received;

/* The file from `offset` on. Free `start` afterwards. */
static inline Received receive(int file, size_t offset) {
    struct stat status;
    bool any = fstat(file, &status) == 0 && (size_t)status.st_size > offset;
    size_t bytes = any ? (size_t)status.st_size - offset : 0;
    char *start = allocate(bytes + 1, 1);
    ssize_t got = pread(file, start, bytes, (off_t)offset);
    return (Received){start, start, start + (got > 0 ? got : 0), false};
}

static inline const char *take_bytes(Received *in, size_t bytes) {
    in->is_short |= bytes > (size_t)(in->end - in->next);
    in->next = in->is_short ? in->end : in->next + bytes;
    return in->is_short ? NULL : in->next - bytes;
}

static inline uint64_t take_word(Received *in) {
    uint64_t word = WIRE_END;
    const char *bytes = take_bytes(in, sizeof word);
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return word;
}

static inline const char *take_string(Received *in) {
    const char *text = take_bytes(in, strlen(in->next) + 1);
    return text ? text : "";
}

#endif
