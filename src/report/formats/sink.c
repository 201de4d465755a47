#include "report/formats/sink.h"

#include "report/formats/compressor.h"

#include <stdlib.h>
#include <string.h>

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
    compressor_free(sink->member);
    sink->member = NULL;
}

void sink_free(Sink *sink) {
    drop_member(sink);
    free(sink->buffer);
    *sink = (Sink){0};
}

static void add_to_checksums(Sink *sink, const char *data, size_t bytes) {
    size_t room = less_by(SINK_CHECKED_BYTES, sink->given_bytes);
    size_t in_start = bytes < room ? bytes : room;
    checksum_add(&sink->of_all, data, in_start);
    if (in_start)
        sink->of_start = sink->of_all;
    checksum_add(&sink->of_all, data + in_start, bytes - in_start);
}

static void give(Sink *sink, const void *data, size_t bytes) {
    if (sink->out) {
        add_to_checksums(sink, data, bytes);
        fwrite(data, 1, bytes, sink->out);
    } else if (sink->memory) {
        bytes_append(sink->memory, data, bytes);
    }
    sink->given_bytes += bytes;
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
        compressor_run(member, ends_member ? Z_FINISH : Z_NO_FLUSH);
        give(sink, zipped, ZIPPED_BYTES - member->avail_out);
    } while (!member->avail_out);
}

void sink_drain(Sink *sink) { flush(sink, false); }

/* The next level would take much longer, to save a few per cent. In rows, short matches among the
 * random digits of times cost more than they save, and Z_FILTERED passes over them. */
void sink_switch(Sink *sink, Packing packing) {
    enum { TAG_LEVEL = 4, ROW_LEVEL = 5 };
    flush(sink, true);
    drop_member(sink);
    if (packing == AS_IT_IS)
        return;
    sink->member = packing == AS_ROWS ? compressor_new(ROW_LEVEL, Z_FILTERED)
                                      : compressor_new(TAG_LEVEL, Z_DEFAULT_STRATEGY);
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
