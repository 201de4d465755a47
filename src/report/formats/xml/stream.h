/* An XML document from a file or a pipe, gzipped or not, parsed in bounded memory. Document type
 * declarations, and so entities, are refused, as are deep nesting and huge tags. */
#ifndef MPIPROF_XML_STREAM_H
#define MPIPROF_XML_STREAM_H

#include "report/formats/input.h"
#include "report/model/profile.h"

typedef struct XmlStream XmlStream;

/* Any of them may be NULL. `attributes` holds names and values in turn, and ends with NULL. */
typedef struct {
    void (*start)(void *context, const char *element, const char **attributes);
    void (*end)(void *context, const char *element);
    void (*text)(void *context, const char *text, size_t length);
} XmlHandlers;

/* Takes over the descriptor. Errors go to the profile, and start with its location. */
XmlStream *xml_stream_new(Profile *profile, int descriptor);
void xml_stream_free(XmlStream *stream);

/* For a document that needs mending: later passes take their bytes, as UTF-8, from `filter`. It
 * behaves as input_read() does, and gets its own bytes from that. */
typedef ssize_t XmlFilter(void *context, Input *input, void *buffer, size_t size);
void xml_stream_filter(XmlStream *stream, XmlFilter *filter, void *context);

/* The name of the root element, as a profile_text() string; NULL on failure. */
const char *xml_stream_root(XmlStream *stream);

/* Parses from the start of the document until its end or a pause. Returns false on failure. */
bool xml_stream_parse(XmlStream *stream, const XmlHandlers *handlers, void *context);
/* Goes on after a pause, with other handlers. */
bool xml_stream_resume(XmlStream *stream, const XmlHandlers *handlers, void *context);

/* Whether the last pass failed only because the document stops short. */
bool xml_stream_is_truncated(const XmlStream *stream);

/* For handlers. After a failure, which names the line and returns false, none is called again. */
void xml_stream_pause(XmlStream *stream);
bool xml_stream_fail(XmlStream *stream, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
