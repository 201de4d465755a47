/* A file that appears under its name only once it is whole. */
#ifndef MPIPROF_OUTPUT_H
#define MPIPROF_OUTPUT_H

#include "base/privacy.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    char *temporary; /* its name until it is whole; NULL when writing in place */
    /* The rest is private. */
    int descriptor, error;
    char *path, *buffer;
    unsigned long long room; /* under the limit on file size */
} Output;

/* Like the umask, it holds for every later output. Under any but PRIVACY_NONE, only a file or a
 * link of our own is replaced or followed, and no mode is passed on. */
extern Privacy output_privacy;

/* Writes go to a hidden file beside `path`, or beside what it links to; a file that it replaces
 * must be writable, and passes on its mode. A device, a FIFO or standard output is written in
 * place, and a FIFO that nobody reads is an error, not a wait. Going past the limit on file size or
 * writing to a closed pipe raises no signal. `output` must not move until it is closed.
 * Returns false and sets errno on failure. */
bool output_open(Output *output, const char *path);

/* Gives the file its name. If any write failed, it removes the file, sets errno and returns false.
 * Either way the output is closed. */
bool output_commit(Output *output);

/* Closes the output and leaves what was at its path as it was. */
void output_abandon(Output *output);

#endif
