#include "report/formats/sink.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

enum { BUFFER_BYTES = 64 << 10, ZIPPED_BYTES = 32 << 10 };

bool is_gzip_name(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && !strcmp(suffix, GZIP_SUFFIX);
}

Sink sink_new(FILE *out, Bytes *memory) {
    char *buffer = reallocate(NULL, BUFFER_BYTES + SINK_ROOM + ZIPPED_BYTES, 1);
    return (Sink){out, memory, .next = buffer, .buffer = buffer, .limit = buffer + BUFFER_BYTES};
}

static void drop_member(Sink *sink) {
    if (sink->member)
        deflateEnd(sink->member);
    free(sink->member);
    sink->member = NULL;
}

void sink_free(Sink *sink) {
    drop_member(sink);
    free(sink->buffer);
    *sink = (Sink){0};
}

static void give(Sink *sink, const void *data, size_t bytes) {
    size_t unchecked = less_by(SINK_CHECKED_BYTES, sink->given_bytes);
    if (sink->out && bytes)
        sink->checksum =
            (uint32_t)crc32(sink->checksum, data, (uInt)(bytes < unchecked ? bytes : unchecked));
    if (sink->out)
        fwrite(data, 1, bytes, sink->out);
    else if (sink->memory)
        bytes_append(sink->memory, data, bytes);
    sink->given_bytes += bytes;
}

bool starts_as_given(int descriptor, uint64_t given_bytes, uint32_t checksum) {
    size_t bytes = given_bytes < SINK_CHECKED_BYTES ? given_bytes : SINK_CHECKED_BYTES;
    Bytef *start = reallocate(NULL, bytes + 1, 1);
    bool is_same = pread(descriptor, start, bytes, 0) == (ssize_t)bytes &&
                   crc32(0, start, (uInt)bytes) == checksum;
    free(start);
    return is_same;
}

static void flush(Sink *sink, bool ends_member) {
    size_t bytes = (size_t)(sink->next - sink->buffer);
    sink->next = sink->buffer;
    z_stream *member = sink->member;
    if (!member) {
        give(sink, sink->buffer, bytes);
        return;
    }
    Bytef *zipped = (Bytef *)sink->limit + SINK_ROOM;
    member->next_in = (const Bytef *)sink->buffer;
    member->avail_in = (uInt)bytes;
    do {
        member->next_out = zipped;
        member->avail_out = ZIPPED_BYTES;
        deflate(member, ends_member ? Z_FINISH : Z_NO_FLUSH);
        give(sink, zipped, ZIPPED_BYTES - member->avail_out);
    } while (!member->avail_out);
}

void sink_drain(Sink *sink) { flush(sink, false); }

/* The next level would take much longer, to save a few per cent. In rows, short matches among the
 * random digits of times cost more than they save, and Z_FILTERED passes over them. */
void sink_switch(Sink *sink, Packing packing) {
    enum { GZIP_WINDOW = 16 + MAX_WBITS, TAG_LEVEL = 4, ROW_LEVEL = 5, MEMORY_LEVEL = 8 };
    flush(sink, true);
    drop_member(sink);
    if (packing == AS_IT_IS)
        return;
    sink->member = allocate(1, sizeof *sink->member);
    if (deflateInit2(sink->member, packing == AS_ROWS ? ROW_LEVEL : TAG_LEVEL, Z_DEFLATED,
                     GZIP_WINDOW, MEMORY_LEVEL,
                     packing == AS_ROWS ? Z_FILTERED : Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
}

void sink_put(Sink *sink, const void *data, size_t bytes) {
    if (!sink->member && bytes > SINK_ROOM) {
        sink_drain(sink);
        give(sink, data, bytes);
        return;
    }
    for (size_t done = 0, piece; done < bytes; done += piece) {
        piece = bytes - done < SINK_ROOM ? bytes - done : SINK_ROOM;
        sink_advance(sink, mempcpy(sink->next, (const char *)data + done, piece));
    }
}
