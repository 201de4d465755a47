/* zlib's deflate, loaded on first use into a namespace of the loader's that is its own. A program
 * may have another version of zlib, or a function of its own with a name such as crc32. If zlib
 * were linked, or opened in the usual way, those would take our calls and zlib's calls of itself.
 */
#ifndef MPIPROF_COMPRESSOR_H
#define MPIPROF_COMPRESSOR_H

#define ZLIB_CONST
#include <zlib.h>

/* NULL if zlib is loaded, and otherwise why it cannot be. The answer never changes. */
const char *compressor_trouble(void);

/* Starts a gzip member. There must be no trouble. */
z_stream *compressor_new(int level, int strategy);
void compressor_run(z_stream *member, int flush);
void compressor_free(z_stream *member); /* which may be NULL */

#endif
