/* A profile ends with its digest, so that a survey need not parse it. The digest is only a copy:
 * it is not used if the file has been changed, if other code made it, or under another
 * MPIPROF_SKIP. */
#ifndef MPIPROF_STORED_DIGEST_H
#define MPIPROF_STORED_DIGEST_H

#include "report/analysis/jobs/digest.h"
#include "report/formats/sink.h"

/* After the whole document, which the sink must have taken. */
void digest_store(const Summary *summary, Sink *sink, bool is_compressed);

/* Fills an empty digest, if the file has one that holds. The file may have been gzipped since. */
bool digest_load(Digest *digest, int descriptor);

#endif
