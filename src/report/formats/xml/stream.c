#include "report/formats/xml/stream.h"

#include <ctype.h>
#include <expat.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 256 << 10, SHORT_TAG_BYTES = 1024, MOST_TAG_MIB = 8, MOST_DEPTH = 80 };
enum { BLOCK_BYTES = 64 };

struct XmlStream {
    Profile *profile;
    Input *input;
    XML_Parser parser;
    const XmlHandlers *handlers;
    void *context;
    XmlFilter *filter;
    void *filter_context;
    /* Of the pass under way. */
    struct {
        int depth;
        bool has_root, failed;
        const char *next, *end;               /* what is left of the chunk */
        XML_Index given_bytes, start_tag_end; /* of the input that expat has seen */
        unsigned long bypassed_lines;         /* that it has not */
        size_t unparsed_bytes;                /* given to expat since it last reported anything */
    } pass;
    char chunk[CHUNK_BYTES + 1]; /* ends with a zero byte */
};

XmlStream *xml_stream_new(Profile *profile, int descriptor) {
    XmlStream *stream = allocate(1, sizeof *stream);
    stream->profile = profile;
    stream->input = input_new(descriptor);
    return stream;
}

void xml_stream_free(XmlStream *stream) {
    XML_ParserFree(stream->parser);
    input_free(stream->input);
    free(stream);
}

void xml_stream_filter(XmlStream *stream, XmlFilter *filter, void *context) {
    stream->filter = filter;
    stream->filter_context = context;
}

void xml_stream_pause(XmlStream *stream) { XML_StopParser(stream->parser, XML_TRUE); }

bool xml_stream_fail(XmlStream *stream, const char *format, ...) {
    if (stream->pass.failed)
        return false;
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    stream->pass.failed = true;
    XML_StopParser(stream->parser, XML_FALSE);
    return profile_fail(stream->profile, "%s: line %lu: %s", stream->profile->location,
                        XML_GetCurrentLineNumber(stream->parser) + stream->pass.bypassed_lines,
                        reason);
}

static bool fail_as_a_whole(XmlStream *stream, const char *reason) {
    stream->pass.failed = true;
    return profile_fail(stream->profile, "%s: %s", stream->profile->location, reason);
}

/* Expat may report a little more after it is told to stop. */
static bool is_wanted(XmlStream *stream) {
    stream->pass.unparsed_bytes = 0;
    return !stream->pass.failed;
}

static void on_start(void *data, const char *element, const char **attributes) {
    XmlStream *stream = data;
    stream->pass.has_root = true;
    stream->pass.start_tag_end =
        XML_GetCurrentByteIndex(stream->parser) + XML_GetCurrentByteCount(stream->parser);
    if (++stream->pass.depth > MOST_DEPTH)
        xml_stream_fail(stream, "elements are nested more than %d deep", MOST_DEPTH);
    if (is_wanted(stream) && stream->handlers->start)
        stream->handlers->start(stream->context, element, attributes);
}

static void on_end(void *data, const char *element) {
    XmlStream *stream = data;
    stream->pass.depth--;
    if (is_wanted(stream) && stream->handlers->end)
        stream->handlers->end(stream->context, element);
}

static void on_text(void *data, const char *text, int length) {
    XmlStream *stream = data;
    if (is_wanted(stream) && stream->handlers->text)
        stream->handlers->text(stream->context, text, (size_t)length);
}

static void on_doctype(void *stream, const char *name, const char *system, const char *public,
                       int has_subset) {
    (void)system, (void)public, (void)has_subset;
    xml_stream_fail(stream, "not a profile: it has a document type declaration, for <%s>", name);
}

bool xml_stream_is_truncated(const XmlStream *stream) {
    enum XML_Error error = XML_GetErrorCode(stream->parser);
    return error == XML_ERROR_UNCLOSED_TOKEN || error == XML_ERROR_PARTIAL_CHAR ||
           error == XML_ERROR_NO_ELEMENTS;
}

static bool explain_error(XmlStream *stream) {
    enum XML_Error error = XML_GetErrorCode(stream->parser);
    if (stream->pass.failed)
        return false;
    if (error == XML_ERROR_NO_MEMORY)
        out_of_memory();
    if (!stream->pass.given_bytes)
        return fail_as_a_whole(stream, "the file is empty");
    if (xml_stream_is_truncated(stream))
        return xml_stream_fail(stream, "the file is truncated");
    if (!stream->pass.has_root)
        return xml_stream_fail(stream, "not a profile: it is not XML (%s)", XML_ErrorString(error));
    return xml_stream_fail(stream, "the XML is damaged: %s", XML_ErrorString(error));
}

/* Rows of numbers are nearly all of a large profile, and expat would take as long over them as
 * everything else together. So where it has just reported a start tag and holds no more input, a
 * run of these characters, which can only be text, goes straight to the handler. */
#define IS_IN_ROWS(c) ((((c) >= ' ') & ((c) <= ';') & ((c) != '&')) | ((c) == '~') | ((c) == '\n'))

/* The compiler makes vector instructions of this. */
static bool pass_block(XmlStream *stream, const char *text) {
    unsigned char fitting = 0, lines = 0;
    for (int i = 0; i < BLOCK_BYTES; i++) {
        fitting += IS_IN_ROWS(text[i]);
        lines += text[i] == '\n';
    }
    stream->pass.bypassed_lines += fitting == BLOCK_BYTES ? lines : 0;
    return fitting == BLOCK_BYTES;
}

static void pass_on_rows(XmlStream *stream) {
    const char *text = stream->pass.next, *end = text;
    while (stream->pass.end - end >= BLOCK_BYTES && pass_block(stream, end))
        end += BLOCK_BYTES;
    for (; IS_IN_ROWS(*end); end++)
        stream->pass.bypassed_lines += *end == '\n';
    stream->pass.next = end;
    on_text(stream, text, (int)(end - text));
}

/* Gives the end of the next tag that rows seem to follow, or else the end of the chunk. */
static const char *end_of_markup(const XmlStream *stream) {
    /* Expat starts over on an unfinished tag or comment with each piece that it is given. */
    if (stream->pass.unparsed_bytes > SHORT_TAG_BYTES)
        return stream->pass.end;
    for (const char *at = stream->pass.next; (at = strchr(at, '>')); at++)
        if (at[1] == '\n' && isdigit((unsigned char)at[2]))
            return at + 1;
    return stream->pass.end;
}

static bool read_chunk(XmlStream *stream) {
    if (stream->pass.unparsed_bytes > (size_t)MOST_TAG_MIB << 20)
        return xml_stream_fail(stream, "a tag or comment is longer than %d MiB", MOST_TAG_MIB);
    ssize_t got = stream->filter ? stream->filter(stream->filter_context, stream->input,
                                                  stream->chunk, CHUNK_BYTES)
                                 : input_read(stream->input, stream->chunk, CHUNK_BYTES);
    if (got < 0)
        return fail_as_a_whole(stream, input_error(stream->input));
    stream->chunk[got] = 0;
    stream->pass.next = stream->chunk;
    stream->pass.end = stream->chunk + got;
    return true;
}

static enum XML_Status parse_piece(XmlStream *stream) {
    if (stream->pass.next == stream->pass.end && !read_chunk(stream))
        return XML_STATUS_ERROR;
    bool is_last = stream->pass.next == stream->pass.end;
    if (stream->pass.depth && stream->pass.start_tag_end == stream->pass.given_bytes)
        pass_on_rows(stream);
    if (stream->pass.failed)
        return XML_STATUS_ERROR;
    const char *piece = stream->pass.next;
    stream->pass.next = end_of_markup(stream);
    int bytes = (int)(stream->pass.next - piece);
    stream->pass.given_bytes += bytes;
    stream->pass.unparsed_bytes += (size_t)bytes;
    return XML_Parse(stream->parser, piece, bytes, is_last);
}

static bool keep_parsing(XmlStream *stream, enum XML_Status status) {
    for (; status == XML_STATUS_OK; status = parse_piece(stream)) {
        XML_ParsingStatus progress;
        XML_GetParsingStatus(stream->parser, &progress);
        if (progress.parsing == XML_FINISHED)
            break;
    }
    return status == XML_STATUS_ERROR ? explain_error(stream) : !stream->pass.failed;
}

bool xml_stream_parse(XmlStream *stream, const XmlHandlers *handlers, void *context) {
    if (stream->parser && !input_rewind(stream->input))
        return fail_as_a_whole(stream, input_error(stream->input));
    XML_ParserFree(stream->parser);
    stream->parser = XML_ParserCreate(stream->filter ? "UTF-8" : NULL);
    stream->handlers = handlers;
    stream->context = context;
    memset(&stream->pass, 0, sizeof stream->pass);
    if (!stream->parser)
        out_of_memory();
    XML_SetUserData(stream->parser, stream);
    XML_SetElementHandler(stream->parser, on_start, on_end);
    XML_SetCharacterDataHandler(stream->parser, on_text);
    XML_SetStartDoctypeDeclHandler(stream->parser, on_doctype);
    return keep_parsing(stream, XML_STATUS_OK);
}

bool xml_stream_resume(XmlStream *stream, const XmlHandlers *handlers, void *context) {
    stream->handlers = handlers;
    stream->context = context;
    return keep_parsing(stream, XML_ResumeParser(stream->parser));
}

typedef struct {
    XmlStream *stream;
    const char *name;
} Root;

static void note_root(void *context, const char *element, const char **attributes) {
    (void)attributes;
    Root *root = context;
    root->name = profile_text(root->stream->profile, element);
    xml_stream_pause(root->stream);
}

const char *xml_stream_root(XmlStream *stream) {
    static const XmlHandlers handlers = {.start = note_root};
    Root root = {stream, NULL};
    return xml_stream_parse(stream, &handlers, &root) ? root.name : NULL;
}
