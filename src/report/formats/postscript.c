/* <?mpiprof-digest CONTENT START CHECKSUM?>, all in hex. START is its own place in the file. */
#include "report/formats/postscript.h"

#include "report/formats/input.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPENING "<?mpiprof-digest "
#define CLOSING " %016" PRIx64 " %08" PRIx32 "?>\n"

enum {
    MOST_CONTENT = 256 << 10,
    OPENING_BYTES = sizeof OPENING - 1,
    CLOSING_BYTES = sizeof " 0123456789abcdef 01234567?>\n" - 1,
    MOST_BYTES = OPENING_BYTES + 2 * MOST_CONTENT + CLOSING_BYTES
};

static const char digits[] = "0123456789abcdef";

static uint32_t checksum_with(Checksum checksum, const Bytes *content) {
    checksum_add(&checksum, content->items, content->count);
    return (uint32_t)checksum_value(&checksum);
}

void postscript_write(Sink *sink, const Bytes *content) {
    if (content->count > MOST_CONTENT)
        return;
    sink_drain(sink);
    char closing[CLOSING_BYTES + 1];
    snprintf(closing, sizeof closing, CLOSING, sink->given_bytes,
             checksum_with(sink->of_start, content));
    sink_put(sink, OPENING, OPENING_BYTES);
    VEC_EACH (byte, *content)
        sink_put(sink, (char[]){digits[*byte >> 4 & 15], digits[*byte & 15]}, 2);
    sink_put(sink, closing, CLOSING_BYTES);
    sink_drain(sink);
}

/* A file's text, with as much left out of its middle as may be. */
typedef struct {
    Bytes text;
    uint64_t length;
} Ends;

static void read_piece(int descriptor, Ends *ends, uint64_t from, size_t bytes) {
    ssize_t got = pread(descriptor, bytes_room(&ends->text, bytes), bytes, (off_t)from);
    ends->text.count += got > 0 ? (size_t)got : 0;
}

static void read_plain_ends(int descriptor, Ends *ends) {
    bool has_middle = ends->length > SINK_CHECKED_BYTES + MOST_BYTES;
    read_piece(descriptor, ends, 0, has_middle ? SINK_CHECKED_BYTES : ends->length);
    if (has_middle)
        read_piece(descriptor, ends, ends->length - MOST_BYTES, MOST_BYTES);
}

static bool unzip_ends(int descriptor, Ends *ends) {
    enum { PIECE_BYTES = 128 << 10, MOST_KEPT = SINK_CHECKED_BYTES + 4 * MOST_BYTES };
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return false;
    Input *input = input_new(copy);
    Bytes *text = &ends->text;
    ssize_t got;
    input_rewind(input);
    ends->length = 0;
    while ((got = input_read(input, bytes_room(text, PIECE_BYTES), PIECE_BYTES)) > 0) {
        ends->length += (size_t)got;
        if ((text->count += (size_t)got) < MOST_KEPT)
            continue;
        memcpy(text->items + SINK_CHECKED_BYTES, text->items + text->count - MOST_BYTES,
               MOST_BYTES);
        text->count = SINK_CHECKED_BYTES + MOST_BYTES;
    }
    input_free(input);
    return got == 0;
}

static bool read_ends(int descriptor, Ends *ends) {
    struct stat file;
    char start[2], end[sizeof "?>\n"] = "";
    if (fstat(descriptor, &file) != 0 || pread(descriptor, start, sizeof start, 0) != sizeof start)
        return false;
    if (!memcmp(start, "\x1f\x8b", sizeof start))
        return unzip_ends(descriptor, ends);
    if (pread(descriptor, end, sizeof end - 1, file.st_size - (off_t)sizeof end + 1) < 0 ||
        strcmp(end, "?>\n") != 0)
        return false;
    ends->length = (uint64_t)file.st_size;
    read_plain_ends(descriptor, ends);
    return true;
}

static int digit_value(char digit) { return (digit <= '9' ? digit - '0' : digit - 'a' + 10) & 15; }

static bool take_content(const Ends *ends, Bytes *content) {
    if (ends->text.count < OPENING_BYTES + CLOSING_BYTES)
        return false;
    char found[CLOSING_BYTES + 1] = "", expected[sizeof found];
    const char *closing = ends->text.items + ends->text.count - CLOSING_BYTES;
    uint64_t start = strtoull(memcpy(found, closing, CLOSING_BYTES), NULL, 16);
    uint64_t bytes = ends->length - start;
    size_t checked = start < SINK_CHECKED_BYTES ? start : SINK_CHECKED_BYTES;
    if (start > ends->length || bytes > MOST_BYTES || checked + bytes > ends->text.count ||
        bytes < OPENING_BYTES + CLOSING_BYTES)
        return false;
    const char *opening = closing + CLOSING_BYTES - bytes;
    content->count = 0;
    for (const char *pair = opening + OPENING_BYTES; pair + 1 < closing; pair += 2)
        bytes_append(content, &(char){(char)(digit_value(pair[0]) << 4 | digit_value(pair[1]))}, 1);
    Checksum checksum = {0};
    checksum_add(&checksum, ends->text.items, checked);
    snprintf(expected, sizeof expected, CLOSING, start, checksum_with(checksum, content));
    return content->count && !memcmp(opening, OPENING, OPENING_BYTES) && !strcmp(found, expected);
}

bool postscript_read(int descriptor, Bytes *content) {
    Ends ends = {0};
    bool is_there = read_ends(descriptor, &ends) && take_content(&ends, content);
    free(ends.text.items);
    return is_there;
}
