#include "report/formats/xml_stream.h"

#include "report/formats/input.h"

#include <expat.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 256 << 10, MOST_TAG_MIB = 8, MOST_DEPTH = 32 };

struct XmlStream {
    Profile *profile;
    Input *input;
    XML_Parser parser;
    const XmlHandlers *handlers;
    void *context;
    /* Of the pass under way. */
    struct {
        int depth;
        bool has_bytes, has_root, failed;
        size_t unparsed_bytes; /* given to expat since it last reported anything */
    } pass;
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
                        (unsigned long)XML_GetCurrentLineNumber(stream->parser), reason);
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

static bool explain_error(XmlStream *stream) {
    enum XML_Error error = XML_GetErrorCode(stream->parser);
    if (stream->pass.failed)
        return false;
    if (error == XML_ERROR_NO_MEMORY)
        out_of_memory();
    if (!stream->pass.has_bytes)
        return fail_as_a_whole(stream, "the file is empty");
    if (error == XML_ERROR_UNCLOSED_TOKEN || error == XML_ERROR_PARTIAL_CHAR ||
        error == XML_ERROR_NO_ELEMENTS)
        return xml_stream_fail(stream, "the file is truncated");
    if (!stream->pass.has_root)
        return xml_stream_fail(stream, "not a profile: it is not XML (%s)", XML_ErrorString(error));
    return xml_stream_fail(stream, "the XML is damaged: %s", XML_ErrorString(error));
}

static enum XML_Status parse_chunk(XmlStream *stream) {
    if (stream->pass.unparsed_bytes > (size_t)MOST_TAG_MIB << 20) {
        xml_stream_fail(stream, "a tag or comment is longer than %d MiB", MOST_TAG_MIB);
        return XML_STATUS_ERROR;
    }
    void *buffer = XML_GetBuffer(stream->parser, CHUNK_BYTES);
    if (!buffer)
        return XML_STATUS_ERROR;
    ssize_t got = input_read(stream->input, buffer, CHUNK_BYTES);
    if (got < 0) {
        fail_as_a_whole(stream, input_error(stream->input));
        return XML_STATUS_ERROR;
    }
    stream->pass.has_bytes |= got > 0;
    stream->pass.unparsed_bytes += (size_t)got;
    return XML_ParseBuffer(stream->parser, (int)got, got == 0);
}

static bool keep_parsing(XmlStream *stream, enum XML_Status status) {
    for (; status == XML_STATUS_OK; status = parse_chunk(stream)) {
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
    *stream = (XmlStream){.profile = stream->profile,
                          .input = stream->input,
                          .parser = XML_ParserCreate(NULL),
                          .handlers = handlers,
                          .context = context};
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
