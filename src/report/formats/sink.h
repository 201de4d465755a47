/* Where a profile's text goes: to a stream or to memory, as it is or as gzip members. Members that
 * were made apart can be joined end to end, and are then one gzip file. */
#ifndef MPIPROF_SINK_H
#define MPIPROF_SINK_H

#include "report/formats/checksum.h"
#include "report/model/parcel.h"

#include <stdio.h>

#define GZIP_SUFFIX ".gz"

bool is_gzip_name(const char *path);

enum { SINK_ROOM = 8 << 10, SINK_CHECKED_BYTES = 4 << 20 };

/* How to compress what follows. */
typedef enum { AS_IT_IS, AS_TAGS, AS_ROWS } Packing;

typedef struct {
    FILE *out;     /* which keeps any error; or NULL */
    Bytes *memory; /* otherwise; with neither, the text is dropped */
    uint64_t given_bytes;
    Checksum of_start, of_all; /* that was given to `out`; the start is SINK_CHECKED_BYTES */
    /* Text goes at `next`, which has SINK_ROOM bytes after each sink_advance(). */
    char *next, *buffer, *limit;
    struct z_stream_s *member; /* that is under way, or NULL */
} Sink;

Sink sink_new(FILE *out, Bytes *memory);
void sink_free(Sink *sink); /* it does not flush */

/* Flushes all before it, and ends any member. Unless AS_IT_IS, it starts a new one, for which
 * compressor.h must have no trouble. */
void sink_switch(Sink *sink, Packing packing);

void sink_put(Sink *sink, const void *data, size_t bytes);

void sink_drain(Sink *sink);

/* Takes the text from sink->next to `end`. */
static inline void sink_advance(Sink *sink, char *end) {
    sink->next = end;
    if (end > sink->limit)
        sink_drain(sink);
}

#endif
