/* What a thread does about a file. Snapshots and profiles store these values: add to the end. */
#ifndef MPIPROF_FILE_WORK_H
#define MPIPROF_FILE_WORK_H

#include <stdbool.h>

typedef enum {
    WORK_NONE,
    /* In the kernel. */
    WORK_READ,
    WORK_WRITE,    /* or waiting until what was written is stored */
    WORK_METADATA, /* opening, closing, stat, seeking, locking, and all about directories */
    /* In a library. */
    WORK_FORMATTING, /* turning numbers into text, or text into numbers */
    WORK_COMPRESSION,
    WORK_LIBRARY, /* anything else, such as converting, copying and looking up */
    WORK_COUNT
} FileWork;

static inline bool work_is_in_kernel(FileWork work) {
    return work != WORK_NONE && work < WORK_FORMATTING;
}

#endif
