#include "report/formats/ipm/mender.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* IPM cuts its texts at 4 KiB, so one of its elements always fits in the look-ahead. */
enum { CHUNK_BYTES = 128 << 10, LOOK_AHEAD = 16 << 10 };

/* How IPM starts the lines that hold raw text. A % is such text, a # is such text that may span
 * lines, and a * is markup. */
static const char *const patterns[] = {
    "<cmdline realpath=\"%\" md5sum=\"%\" >#</cmdline>",
    "<region label=\"%\" nexits=\"",
    "<host mach_name=\"%\" mach_info=\"%\" >%</host>",
    "<job *\" >%</job>",
    "<task * username=\"%\" allocationname=\"%\" flags=\"",
    "<internal * fname=\"%\" logrank=\"",
    "<env>%</env>",
};
#define HOLES "%#*"

static void append(Mender *mender, const char *text, size_t length) {
    size_t at = mender->mended.count;
    VEC_GROW(mender->mended, at + length + 1);
    memcpy(mender->mended.items + at, text, length);
    mender->mended.count--;
}

/* A log that another tool has written or tidied has these already. */
static bool starts_entity(const char *text) {
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < sizeof entities / sizeof *entities; i++)
        if (!strncmp(text, entities[i], strlen(entities[i])))
            return true;
    return false;
}

static void append_escaped(Mender *mender, const char *text, const char *end) {
    for (; text < end; text++) {
        unsigned char byte = (unsigned char)*text;
        char escape[sizeof "\\x00"];
        if (byte >= ' ' && byte <= '~' && (!strchr("<>\"&", byte) || starts_entity(text)))
            append(mender, text, 1);
        else
            append(mender, escape, (size_t)snprintf(escape, sizeof escape, "\\x%02x", byte));
    }
}

/* Appends the mended match and gives its end, or appends nothing and gives NULL. */
static const char *mend_match(Mender *mender, const char *pattern, const char *text,
                              const char *line_end, const char *limit) {
    size_t before = mender->mended.count, length = strcspn(pattern, HOLES);
    if (strncmp(text, pattern, length) != 0)
        return NULL;
    append(mender, text, length);
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): strcspn() stays in the pattern */
    for (text += length, pattern += length; *pattern; pattern += length) {
        char hole = *pattern++;
        const char *end = hole == '#' ? limit : line_end;
        length = strcspn(pattern, HOLES);
        const char *found = text < end ? memmem(text, (size_t)(end - text), pattern, length) : NULL;
        if (!found) {
            mender->mended.count = before;
            return NULL;
        }
        if (hole == '*')
            append(mender, text, (size_t)(found - text));
        else
            append_escaped(mender, text, found);
        append(mender, found, length);
        text = found + length;
    }
    return text;
}

/* Takes a line, or the start of one, and gives what follows it. */
static const char *mend_line(Mender *mender, const char *text, const char *end) {
    const char *limit = end - text > LOOK_AHEAD ? text + LOOK_AHEAD : end;
    const char *line_end = memchr(text, '\n', (size_t)(limit - text));
    line_end = line_end ? line_end + 1 : limit;
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns && line_end - text > 3; i++) {
        const char *rest = NULL;
        if (!memcmp(text, patterns[i], 3))
            rest = mend_match(mender, patterns[i], text, line_end, limit);
        if (rest)
            return rest;
    }
    append(mender, text, (size_t)(line_end - text));
    return line_end;
}

static bool mend_chunk(Mender *mender, Input *input) {
    size_t kept = mender->raw.count;
    VEC_GROW(mender->raw, kept + CHUNK_BYTES + 1);
    ssize_t got = input_read(input, mender->raw.items + kept, CHUNK_BYTES);
    if (got < 0)
        return false;
    mender->at_end = got == 0;
    mender->mended.count = mender->given = 0;
    const char *text = mender->raw.items, *end = text + kept + got;
    while (end - text > (mender->at_end ? 0 : LOOK_AHEAD))
        text = mend_line(mender, text, end);
    mender->raw.count = (size_t)(end - text);
    memmove(mender->raw.items, text, mender->raw.count);
    return true;
}

ssize_t mender_read(void *context, Input *input, void *buffer, size_t size) {
    Mender *mender = context;
    while (mender->given == mender->mended.count && !mender->at_end)
        if (!mend_chunk(mender, input))
            return -1;
    size_t left = mender->mended.count - mender->given;
    size = size < left ? size : left;
    if (size)
        memcpy(buffer, mender->mended.items + mender->given, size);
    mender->given += size;
    return (ssize_t)size;
}

void mender_free(Mender *mender) {
    free(mender->raw.items);
    free(mender->mended.items);
}
