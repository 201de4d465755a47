/* An appendix is its content in pieces, a member to each, and then a member with a Footer. */
#include "report/formats/appendix.h"

#include <endian.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 65000, FOOTER_LETTER = '.', MOST_APPENDICES = 8 };

/* Of RFC 1952: a member's header, with one extra field. All numbers are little-endian. */
typedef struct {
    unsigned char magic[2], method, flags, time[4], effort, system;
    uint16_t extra_bytes;
    char field_name[2];
    uint16_t field_bytes;
} Opening;

/* A last deflate block that is empty, and the checksum and length of no text. */
static const unsigned char closing[10] = {3};

typedef struct {
    uint64_t start, content_bytes; /* `start` is its place in the file */
    uint64_t of_start, of_all;     /* the checksums of a Sink, at that place */
    uint32_t checksum, letter;
} Footer;

enum { FRAMING_BYTES = sizeof(Opening) + sizeof closing };

static Opening opening_of(char letter, size_t bytes) {
    enum { DEFLATED = 8, HAS_EXTRA = 4, UNIX = 3, FIELD_HEADER_BYTES = 4 };
    return (Opening){.magic = {0x1f, 0x8b},
                     .method = DEFLATED,
                     .flags = HAS_EXTRA,
                     .system = UNIX,
                     .extra_bytes = htole16((uint16_t)(bytes + FIELD_HEADER_BYTES)),
                     .field_name = {'M', letter},
                     .field_bytes = htole16((uint16_t)bytes)};
}

static size_t piece_at(uint64_t done, uint64_t content_bytes) {
    return content_bytes - done < PIECE_BYTES ? content_bytes - done : PIECE_BYTES;
}

static void write_member(Sink *sink, char letter, const void *data, size_t bytes) {
    Opening opening = opening_of(letter, bytes);
    sink_put(sink, &opening, sizeof opening);
    sink_put(sink, data, bytes);
    sink_put(sink, closing, sizeof closing);
}

void appendix_write(Sink *sink, char letter, const Bytes *content) {
    sink_switch(sink, AS_IT_IS);
    uint64_t start = sink->given_bytes;
    uint64_t of_start = checksum_value(&sink->of_start), of_all = checksum_value(&sink->of_all);
    Checksum checksum = {0};
    for (size_t done = 0, bytes; (bytes = piece_at(done, content->count)); done += bytes) {
        write_member(sink, letter, content->items + done, bytes);
        checksum_add(&checksum, content->items + done, bytes);
    }
    Footer footer = {htole64(start),
                     htole64(content->count),
                     htole64(of_start),
                     htole64(of_all),
                     htole32((uint32_t)checksum_value(&checksum)),
                     htole32((uint32_t)letter)};
    write_member(sink, FOOTER_LETTER, &footer, sizeof footer);
    sink_drain(sink);
}

static bool read_member(int descriptor, uint64_t at, char letter, void *data, size_t bytes) {
    Opening expected = opening_of(letter, bytes);
    char member[FRAMING_BYTES + PIECE_BYTES];
    size_t length = FRAMING_BYTES + bytes;
    if (pread(descriptor, member, length, (off_t)at) != (ssize_t)length)
        return false;
    memcpy(data, member + sizeof expected, bytes);
    return !memcmp(member, &expected, sizeof expected) &&
           !memcmp(member + length - sizeof closing, closing, sizeof closing);
}

/* Of an appendix that ends at `end`, and is still where it was written. */
static bool read_footer(int descriptor, uint64_t end, Footer *footer) {
    uint64_t at = end - FRAMING_BYTES - sizeof *footer;
    if (at > end || !read_member(descriptor, at, FOOTER_LETTER, footer, sizeof *footer))
        return false;
    *footer =
        (Footer){le64toh(footer->start),  le64toh(footer->content_bytes), le64toh(footer->of_start),
                 le64toh(footer->of_all), le32toh(footer->checksum),      le32toh(footer->letter)};
    uint64_t pieces = (footer->content_bytes + PIECE_BYTES - 1) / PIECE_BYTES;
    return footer->start <= at && footer->content_bytes <= at &&
           at - footer->start == footer->content_bytes + pieces * FRAMING_BYTES;
}

static bool read_content(int descriptor, const Footer *footer, Bytes *content) {
    Checksum checksum = {0};
    uint64_t at = footer->start;
    for (size_t done = 0, bytes; (bytes = piece_at(done, footer->content_bytes)); done += bytes) {
        char *piece = bytes_room(content, bytes);
        if (!read_member(descriptor, at, (char)footer->letter, piece, bytes))
            return false;
        checksum_add(&checksum, piece, bytes);
        content->count += bytes;
        at += FRAMING_BYTES + bytes;
    }
    return (uint32_t)checksum_value(&checksum) == footer->checksum;
}

static bool find_footer(int descriptor, char letter, Footer *footer) {
    struct stat file;
    if (fstat(descriptor, &file) != 0)
        return false;
    footer->start = (uint64_t)file.st_size;
    for (int i = 0; i < MOST_APPENDICES && read_footer(descriptor, footer->start, footer); i++)
        if (footer->letter == (uint32_t)letter)
            return true;
    return false;
}

static uint64_t checksum_of_file(int descriptor, uint64_t bytes) {
    Checksum checksum = {0};
    checksum_add_file(&checksum, descriptor, bytes);
    return checksum_value(&checksum);
}

bool appendix_read(int descriptor, char letter, Bytes *content) {
    Footer footer;
    if (!find_footer(descriptor, letter, &footer))
        return false;
    uint64_t checked = footer.start < SINK_CHECKED_BYTES ? footer.start : SINK_CHECKED_BYTES;
    return checksum_of_file(descriptor, checked) == footer.of_start &&
           read_content(descriptor, &footer, content);
}

bool appendix_follows_whole_file(int descriptor, char letter) {
    Footer footer;
    return find_footer(descriptor, letter, &footer) &&
           checksum_of_file(descriptor, footer.start) == footer.of_all;
}
