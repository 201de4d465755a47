/* The standard output and error that the process started with: the job's log. What the program
 * later puts in their place is one of its own files, even after freopen() or dup2(), and nothing of
 * ours goes there. */
#ifndef MPIPROF_STREAMS_H
#define MPIPROF_STREAMS_H

#include "base/descriptor.h"

#include <limits.h>

typedef enum { BANNER_TO_STDERR, BANNER_TO_STDOUT, BANNER_TO_FILE, BANNER_TO_NOWHERE } BannerPlace;

typedef struct {
    Descriptor original, copy;
} Stream;

typedef struct {
    bool noted;
    Stream output, error;
    BannerPlace banner;
    bool is_silent; /* not even a failure goes to the log */
    char banner_file[PATH_MAX];
} Streams;

/* Each of our libraries has its own copy of this code, so a back end points this at the front's. */
extern Streams *streams;

/* Notes what descriptors 1 and 2 stand for. Only the first call counts. */
void streams_note(void);

/* Reads MPIPROF_BANNER, and copies the streams that we may write to, so that they outlast what the
 * program does with 1 and 2. The reader of a pipe waits for every copy to be closed, so this is
 * only for processes that use MPI, and the child of a fork() must release them. */
void streams_keep(void);
void streams_release(void);

/* A descriptor for the stream, or -1 if it is gone. Safe in a signal handler. */
int job_output(void);
int job_error(void);

#endif
