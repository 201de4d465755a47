/* Bytes that ride at the end of a plain XML file, in a processing instruction, which readers of XML
 * pass over. They are found only while the file has its length, and its first SINK_CHECKED_BYTES
 * are as they were. */
#ifndef MPIPROF_POSTSCRIPT_H
#define MPIPROF_POSTSCRIPT_H

#include "report/formats/sink.h"

/* The sink must have taken the whole file. Content of over 256 KiB is left out. */
void postscript_write(Sink *sink, const Bytes *content);

/* Replaces `content`, if the file has it whole. The file may have been gzipped since. */
bool postscript_read(int descriptor, Bytes *content);

#endif
