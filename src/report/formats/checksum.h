/* Tells whether bytes have been damaged or edited. Every job needs one, so it is not zlib's, which
 * only a job that compresses loads. It is also several times as fast. */
#ifndef MPIPROF_CHECKSUM_H
#define MPIPROF_CHECKSUM_H

#include "base/base.h"

enum { CHECKSUM_LANES = 4 };

/* All zeros is that of no bytes. */
typedef struct {
    uint64_t lanes[CHECKSUM_LANES], bytes;
    uint64_t rest[CHECKSUM_LANES]; /* the bytes that do not yet fill a word of each lane */
} Checksum;

/* It makes no difference in what pieces the bytes come. */
void checksum_add(Checksum *checksum, const void *data, size_t bytes);

/* Adds a file's first bytes, or as many as can be read. The descriptor's position stays. */
void checksum_add_file(Checksum *checksum, int descriptor, uint64_t bytes);

uint64_t checksum_value(const Checksum *checksum);

#endif
