/* Bytes that ride at the end of a gzip file without being part of its text. They lie in the extra
 * fields of empty members, which unzipping passes over. Whatever edits the text therefore drops
 * them, and a file that was cut short or added to has none that can be found. */
#ifndef MPIPROF_APPENDIX_H
#define MPIPROF_APPENDIX_H

#include "report/formats/sink.h"

/* A file may end with several, under different letters. The sink must have taken the whole file. */
void appendix_write(Sink *sink, char letter, const Bytes *content);

/* Appends the content, if the file has it whole and its first SINK_CHECKED_BYTES are as they were.
 * The descriptor's position stays. */
bool appendix_read(int descriptor, char letter, Bytes *content);

/* Reads all that is before the appendix, and tells whether it is as it was written. */
bool appendix_follows_whole_file(int descriptor, char letter);

#endif
