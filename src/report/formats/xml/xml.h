/* The profile's XML, as docs/format.md and docs/mpiprof.xsd describe it. */
#ifndef MPIPROF_XML_H
#define MPIPROF_XML_H

#include "report/formats/sink.h"

#define XML_ROOT "mpiprof"
enum { XML_FORMAT_VERSION = 3 };

/* A document is its head, each rank's detail and its tail. Other writers of the same tables may
 * have made the text of some of the ranks. */
typedef struct XmlWriter XmlWriter;

/* With `abbreviates`, rows use the signs that docs/format.md gives for compressed profiles. */
XmlWriter *xml_writer_new(const Profile *profile, Sink *sink, bool abbreviates);
void xml_write_head(XmlWriter *writer);
void xml_write_rank(void *writer, RankDetail *detail); /* a RankVisitor */
void xml_join_totals(XmlWriter *writer, Parcel *parcel);
void xml_write_tail(XmlWriter *writer);
uint64_t xml_rows_written(const XmlWriter *writer); /* with those of the totals that were joined */
void xml_writer_free(XmlWriter *writer);

/* A whole document as plain text, in one scan. It leaves errors in the stream. */
bool xml_write(Profile *profile, FILE *out);

/* Reads the tables, and leaves the stream to the profile, as its source of detail. */
struct XmlStream;
bool xml_read(Profile *profile, struct XmlStream *stream);

#endif
