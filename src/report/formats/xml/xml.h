/* The profile's XML, as docs/format.md and docs/mpiprof.xsd describe it. */
#ifndef MPIPROF_XML_H
#define MPIPROF_XML_H

#include "report/model/profile.h"

#include <stdio.h>

#define XML_ROOT "mpiprof"
enum { XML_FORMAT_VERSION = 3 };

/* Writing needs the C library alone, and leaves errors in the stream. */
typedef struct XmlWriter XmlWriter;

XmlWriter *xml_writer_start(const Profile *profile, FILE *out);
/* A RankVisitor, whose context is the writer. */
void xml_write_rank(void *context, RankDetail *detail);
/* Ends the document if `whole`, and frees the writer. */
void xml_writer_finish(XmlWriter *writer, bool whole);

/* All three steps, in one scan. */
bool xml_write(Profile *profile, FILE *out);

/* Reads the tables, and leaves the stream to the profile, as its source of detail. */
struct XmlStream;
bool xml_read(Profile *profile, struct XmlStream *stream);

#endif
