/* What the two halves of the XML reader share: tables.c reads the part before <details> once,
 * and details.c the rest at each scan. Views trust every Id, so both check them all. */
#ifndef MPIPROF_XML_READER_H
#define MPIPROF_XML_READER_H

#include "report/formats/xml/schema.h"
#include "report/formats/xml/stream.h"

/* Limits on what a file may make the reader hold. docs/format.md states them. */
enum {
    MOST_ENTRIES = 1 << 24, /* in all tables together, and rows in one element */
    MOST_EVENTS = 1 << 27,  /* of one rank: all that an image can hold */
};

const char *find_attribute(const char **attributes, const char *name);

/* Reads a whole number of at most `most` from an attribute that must be there. */
bool read_count(XmlStream *stream, const char **attributes, const char *name, uint32_t most,
                uint32_t *count);

/* Fills a zeroed record. An attribute that is neither a field nor named `extra` is an error, but
 * that a rank may have newer quantities. */
bool read_record(XmlStream *stream, Profile *profile, const Element *element,
                 const char **attributes, const char *extra, void *record);

/* Fails unless the text between elements is white space. */
void expect_no_text(XmlStream *stream, const char *text, size_t length);

void note_newer_quantities(Profile *profile);

/* How one file lays out its rows. */
typedef struct {
    uint32_t version;
    Columns columns[ROW_TABLE_COUNT]; /* none for a table that the file does not have */
    Index newer_tables;               /* the names of those that a later release added */
} RowLayout;

/* NULL if today's format has no such table. */
const RowTable *row_table_named(const RowLayout *layout, const char *name);

/* Reads from the start of the document, and pauses the stream at <details>. */
bool read_tables(XmlStream *stream, Profile *profile, RowLayout *layout);

#endif
